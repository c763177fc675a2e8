#include "cli/gap_options.h"

#include "cli/range_options.h"
#include "gaps/ticket_ids.h"
#include "util/text.h"

namespace whichtests {

std::vector<Option> with_gap_options(std::vector<Option> options) {
    options.insert(options.begin(),
                   {{"--ticket", "ID", "Only the changes of this ticket; without --base, in the whole history"},
                    {"--stage", "NAME", "Count only the runs of this stage; may be repeated"}});
    return with_range_options(std::move(options));
}

GapResult find_gaps(Session& session, GapScope scope) {
    Workspace& workspace = session.workspace();
    const RangeRequest request = get_range_request(session.arguments);
    GapQuery query{scope, session.arguments.value("--ticket"), session.arguments.values("--stage")};
    query.counts_undone_changes = query.ticket && !request.base && !request.commit;

    GapResult answer;
    answer.range = query.counts_undone_changes ? resolve_ticket_range(workspace, request.head, *query.ticket)
                                               : resolve_range(workspace, request);
    answer.subject = format_range(answer.range);
    if (query.ticket)
        answer.subject += ", ticket " + *query.ticket;
    if (!query.stages.empty())
        answer.subject += ", stage " + join(query.stages, " or ");
    answer.analysis = analyse_gaps(workspace, answer.range, query);
    return answer;
}

void write_gap_counts(JsonWriter& json, const GapCounts& counts) {
    json.field("changed", counts.changed);
    json.field("tested", counts.tested);
    json.field("accepted", counts.accepted);
    json.field("gaps", counts.gaps);
}

TicketLookup fetch_ticket_details(Session& session, const GapAnalysis& analysis) {
    std::vector<std::string> ids;
    for (const TicketGaps& ticket : analysis.group_by_ticket())
        ids.push_back(ticket.id);
    Workspace& workspace = session.workspace();
    return look_up_tickets(ids, workspace.repository().config("remote.origin.url").value_or(""), workspace.settings(),
                           workspace.cache());
}

} // namespace whichtests
