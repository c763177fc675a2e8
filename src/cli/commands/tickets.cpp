#include "cli/gap_options.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "gaps/ticket_ids.h"
#include "report/escaping.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

struct TicketTable {
    std::vector<TicketGaps> tickets;
    GapCounts without_ticket{};
    TicketLookup answers;

    const TicketDetails* find_ticket_details(const TicketGaps& ticket) const {
        const auto found = answers.details.find(ticket.id);
        return found == answers.details.end() ? nullptr : &found->second;
    }
};

void write_tickets(JsonWriter& json, const TicketTable& table) {
    json.objects("tickets", table.tickets, [&](const TicketGaps& ticket) {
        json.field("id", ticket.id);
        write_gap_counts(json, ticket.counts);
        if (const TicketDetails* details = table.find_ticket_details(ticket))
            write_ticket_details(json, *details);
    });
    json.key("without_ticket").object([&] { write_gap_counts(json, table.without_ticket); });
}

std::vector<Span> make_ticket_row(const Span& name, const GapCounts& counts) {
    return {name,
            std::to_string(counts.changed),
            {std::to_string(counts.gaps), counts.gaps > 0 ? Style::bad : Style::good}};
}

void print_tickets(const Terminal& terminal, const TicketTable& table) {
    std::vector<std::vector<Span>> rows = {{{"Ticket", Style::dim}, {"Changed", Style::dim}, {"Gaps", Style::dim}}};
    if (!table.answers.details.empty())
        rows.front().insert(rows.front().end(),
                            {{"Status", Style::dim}, {"Assignee", Style::dim}, {"Title", Style::dim}});
    for (const TicketGaps& ticket : table.tickets) {
        rows.push_back(make_ticket_row(ticket.id, ticket.counts));
        if (const TicketDetails* details = table.find_ticket_details(ticket))
            rows.back().insert(rows.back().end(),
                               {details->status, details->assignee, truncate_text(details->title, 80)});
    }
    if (table.without_ticket.changed > 0)
        rows.push_back(make_ticket_row({"no ticket", Style::dim}, table.without_ticket));
    if (rows.size() > 1)
        terminal.table(rows);
}

int run_tickets(Session& session) {
    const GapResult answer = find_gaps(session, GapScope::tickets);
    const GapAnalysis& analysis = answer.analysis;
    TicketTable table{.tickets = analysis.group_by_ticket(), .answers = fetch_ticket_details(session, analysis)};
    if (const auto requested = session.arguments.value("--ticket"))
        std::erase_if(table.tickets,
                      [&](const TicketGaps& ticket) { return !contains_ticket({ticket.id}, *requested); });
    for (const Method& method : analysis.methods) {
        if (method.tickets.empty())
            table.without_ticket.add(method);
    }
    std::vector<std::string> notes = analysis.notes;
    notes.insert(notes.end(), table.answers.notes.begin(), table.answers.notes.end());

    if (session.arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            write_range(json, answer.range);
            write_tickets(json, table);
            json.field("notes", notes);
        });
    } else {
        session.terminal.line({{answer.subject, Style::dim}});
        session.terminal.line();
        session.terminal.line({{analysis.headline(), Style::bold}});
        print_tickets(session.terminal, table);
    }
    for (const std::string& note : notes)
        session.terminal.note(note);
    return 0;
}

Command describe_tickets() {
    return {.name = "tickets",
            .position = 42,
            .summary = "Changed and untested methods per ticket",
            .options = with_gap_options(),
            .run = run_tickets};
}

const Registered<Command> tickets_registration(describe_tickets);

} // namespace
} // namespace whichtests
