#include "history/trec.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace whichtests {

std::vector<CountedLink> count_links(const History& history, std::span<const Link> links, const Snapshot& at_head) {
    std::map<std::pair<Lineage, Lineage>, std::vector<std::uint32_t>> commits_by_pair;
    for (const Link& link : links)
        commits_by_pair[{link.method, link.test}].push_back(link.commit);
    std::vector<Lineage> ends;
    for (const auto& [pair, commits] : commits_by_pair)
        ends.insert(ends.end(), {pair.first, pair.second});
    const std::vector<UnitRef> units = history.locate_lineages(ends, at_head);

    const auto recency = [&](std::uint32_t commit) { return std::pair(history.get_time(commit), commit); };
    std::vector<CountedLink> counted;
    auto unit = units.begin();
    for (auto& [pair, commits] : commits_by_pair) {
        const UnitRef& method = *unit++;
        const UnitRef& test = *unit++;
        if (!method || !test || !is_test_case(test.file->role, *test.unit()))
            continue;
        std::ranges::sort(commits, std::ranges::greater(), recency);
        commits.erase(std::unique(commits.begin(), commits.end()), commits.end());
        counted.push_back({method, test, std::move(commits)});
    }
    const auto strength = [&](const CountedLink& link) {
        return std::pair(link.commits.size(), recency(link.commits.front()));
    };
    const auto position = [](const CountedLink& link) {
        return std::tie(link.method.path(), link.method.index, link.test.path(), link.test.index);
    };
    std::ranges::sort(counted, [&](const CountedLink& one, const CountedLink& other) {
        return strength(one) != strength(other) ? strength(one) > strength(other) : position(one) < position(other);
    });
    return counted;
}

std::vector<CountedLink> rank_by_trec(const History& history, const UnitRef& method, const Snapshot& at_head) {
    const std::optional<Lineage> lineage = history.find_lineage(method);
    if (!lineage)
        return {};
    std::vector<Link> links = history.find_links(*lineage);
    std::erase_if(links, [&](const Link& link) { return link.method != *lineage; });
    return count_links(history, links, at_head);
}

} // namespace whichtests
