#include "gaps/analysis.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <map>

namespace whichtests {

void GapCounts::add(const Method& method) {
    if (!method.changed())
        return;
    ++changed;
    if (method.tested())
        ++tested;
    else
        ++(method.accepted ? accepted : gaps);
}

GapCounts GapAnalysis::counts() const {
    GapCounts total;
    for (const Method& method : methods)
        total.add(method);
    return total;
}

std::vector<TicketGaps> GapAnalysis::group_by_ticket() const {
    std::map<std::string_view, GapCounts> by_id;
    for (const Method& method : methods) {
        for (const std::string& ticket : method.tickets)
            by_id[ticket].add(method);
    }
    std::vector<TicketGaps> tickets;
    tickets.reserve(by_id.size());
    for (const auto& [id, ticket_counts] : by_id)
        tickets.push_back({std::string(id), ticket_counts});
    std::ranges::stable_sort(
        tickets, [](const TicketGaps& one, const TicketGaps& other) { return one.counts.gaps > other.counts.gaps; });
    return tickets;
}

std::string GapAnalysis::headline() const {
    const GapCounts total = counts();
    std::vector<std::string> exclusions;
    if (total.accepted > 0)
        exclusions.push_back(format_count(total.accepted, "accepted gap"));
    if (accessors_left_out > 0)
        exclusions.push_back(format_count(accessors_left_out, "trivial accessor"));
    if (!unanalyzed.empty())
        exclusions.push_back(format_count(unanalyzed.size(), "file") + " that could not be parsed");
    const std::string suffix = exclusions.empty() ? "" : ", not counting " + join(exclusions, " and ");
    if (total.changed == 0)
        return "No production method changed" + suffix;
    const std::string gaps = total.gaps == 0 ? "No test gaps" : format_count(total.gaps, "test gap");
    return std::format("{} in {}{}", gaps, format_count(total.changed, "changed method"), suffix);
}

} // namespace whichtests
