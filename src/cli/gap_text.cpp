#include "cli/gap_text.h"

#include "cli/output.h"
#include "report/escaping.h"
#include "report/findings.h"
#include "util/text.h"

#include <format>

#include <map>

namespace whichtests {
namespace {

using GapRows = std::vector<std::vector<Span>>;

std::vector<Span> make_gap_row(const Method& method) {
    const std::string tickets =
        method.tickets.empty() ? "" : " (" + truncate_text(join(method.tickets, ", "), 30) + ")";
    const std::string lines = method.unexecuted_lines.empty() ? "" : ", " + format_line_ranges(method.unexecuted_lines);
    return {"  " + format_unit_name(method.location),
            {std::string(get_name(method.status)), method.status == ChangeStatus::added ? Style::bad : Style::warning},
            method.author + tickets,
            {format_location(method.location) + lines, Style::dim}};
}

} // namespace

void print_gaps(const Terminal& terminal, const GapAnalysis& analysis, std::size_t limit) {
    std::map<GapCause, GapRows> by_cause;
    for (const Method& method : analysis.methods) {
        if (method.is_gap())
            by_cause[method.cause].push_back(make_gap_row(method));
    }
    terminal.line({{analysis.headline(), Style::bold}});
    std::size_t hidden = 0;
    for (auto& [cause, rows] : by_cause) {
        const std::size_t shown = std::min(rows.size(), limit);
        hidden += rows.size() - shown;
        limit -= shown;
        rows.resize(shown);
        if (shown > 0)
            terminal.line({{std::format("  {}:", get_explanation(cause)), Style::dim}});
        terminal.table(rows);
    }
    if (hidden > 0)
        terminal.line({{std::format("  and {} more: whichtests gaps", hidden), Style::dim}});
    for (const std::string& note : analysis.notes)
        terminal.line({{"  " + note, Style::dim}});
}

void print_partial_gaps(const Terminal& terminal, const GapAnalysis& analysis) {
    GapRows partly_tested;
    GapRows accepted;
    for (const Method& method : analysis.methods) {
        const Span location = {format_location(method.location), Style::dim};
        if (method.accepted)
            accepted.push_back({format_unit_name(method.location), location, *method.accepted});
        else if (method.tested() && !method.unexecuted_lines.empty())
            partly_tested.push_back(
                {format_unit_name(method.location), location, format_line_ranges(method.unexecuted_lines)});
    }
    const auto print_section = [&](const char* heading, const GapRows& rows) {
        if (rows.empty())
            return;
        terminal.line();
        terminal.line({{heading, Style::bold}});
        terminal.table(rows);
    };
    print_section("Tested, but with changed lines that did not run", partly_tested);
    print_section("Accepted", accepted);
}

} // namespace whichtests
