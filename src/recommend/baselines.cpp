#include "recommend/baselines.h"

#include "history/file_names.h"
#include "history/trec.h"
#include "symbols/overloads.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

/// Sums the scores of each test over all methods. Ties keep their order of insertion.
class ScoreAccumulator {
public:
    void add(const UnitRef& test, std::size_t count, std::string reason) {
        const auto [entry, is_new] = m_positions.try_emplace({test.file.get(), test.index}, m_tests.size());
        if (is_new)
            m_tests.push_back({test});
        m_tests[entry->second].score += static_cast<double>(count);
        m_tests[entry->second].reasons.push_back(std::move(reason));
    }

    std::vector<Recommendation> take_sorted() {
        std::ranges::stable_sort(
            m_tests, [](const Recommendation& one, const Recommendation& other) { return one.score > other.score; });
        return std::move(m_tests);
    }

private:
    std::map<std::pair<const FileVersion*, std::int32_t>, std::size_t> m_positions;
    std::vector<Recommendation> m_tests;
};

bool is_old_method(const ChangedUnit& changed) {
    return !changed.is_added() && changed.unit().is_function();
}

bool has_call_to(const Unit& test, const UnitRef& method, Symbol name) {
    return std::ranges::any_of(test.calls, [&](const Call& call) {
        if (call.name != name)
            return false;
        const std::vector<std::uint32_t> callees = select_overloads(call, *method.file->outline);
        return std::ranges::count(callees, static_cast<std::uint32_t>(method.index)) != 0;
    });
}

} // namespace

std::vector<Recommendation> rank_by_links(const History& history, const Snapshot& before, ChangedUnits changed_units) {
    std::vector<CountedLink> links;
    for (const ChangedUnit& changed : changed_units)
        if (is_old_method(changed))
            for (CountedLink& link : rank_by_trec(history, changed.get_ref(), before))
                links.push_back(std::move(link));
    if (changed_units.size() > 1)
        std::ranges::stable_sort(links, [&](const CountedLink& one, const CountedLink& other) {
            return history.get_time(one.commits.front()) > history.get_time(other.commits.front());
        });
    ScoreAccumulator scores;
    for (const CountedLink& link : links)
        scores.add(link.test, link.commits.size(),
                   std::format("changed with {} in {}", link.method.unit()->name,
                               format_count(link.commits.size(), "commit")));
    return scores.take_sorted();
}

std::vector<Recommendation> rank_by_calls(const TestIndex& index, ChangedUnits changed_units) {
    ScoreAccumulator scores;
    std::vector<const FileVersion*> matching_files;
    for (const ChangedUnit& changed : changed_units) {
        if (!is_old_method(changed))
            continue;
        const UnitRef& method = changed.get_ref();
        const Symbol name = get_call_name(changed.unit());
        for (const TestNumber number : index.find_tests_mentioning(name)) {
            const UnitRef test = index.get_test_ref(number);
            if (!has_call_to(*test.unit(), method, name))
                continue;
            scores.add(test, 1, "calls " + changed.unit().name);
            if (match_file_names(test.path(), method.path()) != NameMatch::none)
                matching_files.push_back(test.file.get());
        }
    }
    std::ranges::sort(matching_files);
    std::vector<Recommendation> tests = scores.take_sorted();
    std::ranges::stable_partition(tests, [&](const Recommendation& recommendation) {
        return std::ranges::binary_search(matching_files, recommendation.test.file.get());
    });
    return tests;
}

} // namespace whichtests
