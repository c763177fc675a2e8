#include "impact/selection/test_evaluation.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace whichtests {
namespace {

/// How many older runs are searched for content that the tree has returned to. A run of the identical tree is found
/// however old it is.
constexpr std::size_t max_lookback_runs = 16;

/// Feeds results to decide_test(), newest first.
class TestStatusResolver {
public:
    TestStatusResolver(const ImpactAnalyzer& analyzer, const std::optional<Suite>& suite,
                       std::vector<TestEvaluation>& evaluations)
        : m_analyzer(analyzer), m_diffs(analyzer.diffs()), m_suite(suite), m_untimed_count(evaluations.size()) {
        m_histories.reserve(evaluations.size());
        for (TestEvaluation& evaluation : evaluations)
            m_histories.emplace(evaluation.test.id, TestHistory{&evaluation});
        get_count(Lookback::any_result) = evaluations.size();
    }

    void add_run(const RunInfo& info) {
        if (!can_change_decisions(info))
            return;
        const Run& run = m_diffs.repository().run(info);
        std::set<std::optional<FileId>> failing_files;
        for (const TestResult& result : run.tests)
            if (result.outcome == Outcome::failed)
                failing_files.insert(result.file);
        for (const TestResult& result : run.tests) {
            const auto found = result.outcome == Outcome::unfinished ? m_histories.end() : m_histories.find(result.id);
            if (found == m_histories.end())
                continue;
            TestEvaluation& evaluation = *found->second.evaluation;
            evaluation.test.seconds = evaluation.test.seconds > 0 ? evaluation.test.seconds : result.seconds;
            evaluation.has_failed_before |= result.outcome == Outcome::failed;
            if (has_same_environment(info) ? found->second.lookback != Lookback::none : evaluation.result == nullptr)
                add_result(found->second, info, result, failing_files.contains(result.file));
        }
    }

private:
    struct TestHistory {
        TestEvaluation* evaluation = nullptr;
        std::vector<TestObservation> observations{};
        Lookback lookback = Lookback::any_result;
    };

    std::size_t& get_count(Lookback lookback) { return m_lookback_counts.at(std::to_underlying(lookback)); }
    bool has_same_environment(const RunInfo& run) const { return !m_suite || run.environment == m_suite->environment; }

    /// Whether the run has the current version of a file that the newest run had in another version.
    bool has_reverted_content(const RunInfo& run) const {
        const Snapshot& executed = m_diffs.repository().snapshot(run);
        return std::ranges::any_of(m_diffs.get_diff(*m_newest_run).file_diffs(), [&](const FileDiff& diff) {
            const auto file = executed.find(diff.path());
            return diff.new_entry == nullptr ? !file : file && executed.files()[*file] == *diff.new_entry;
        });
    }

    bool can_change_decisions(const RunInfo& run) {
        if (!has_same_environment(run))
            return m_untimed_count > 0;
        m_newest_run = m_newest_run == nullptr ? &run : m_newest_run;
        if (get_count(Lookback::any_result) > 0 ||
            (get_count(Lookback::other_origins) > 0 && (run.arrival.is_local || m_diffs.is_current(run))))
            return true;
        const bool needs_coverage = get_count(Lookback::any_coverage) > 0;
        return (needs_coverage || get_count(Lookback::reverted_content) > 0) &&
               (m_diffs.is_current(run) ||
                (m_searched_count++ < max_lookback_runs && (needs_coverage || has_reverted_content(run))));
    }

    void add_result(TestHistory& history, const RunInfo& run, const TestResult& result, bool is_beside_failure) {
        // Once a pulled result has decided, the dependencies of an older one matter only if it failed.
        const bool needs_matches = history.lookback != Lookback::other_origins || result.outcome == Outcome::failed;
        std::vector<RuleMatch> matches;
        if (has_same_environment(run) && needs_matches)
            matches = m_analyzer.match_test(run, result);
        const bool is_affected = std::ranges::any_of(
            matches, [](const RuleMatch& match) { return match.rule->kind != ImpactKind::loading; });
        history.observations.push_back({.outcome = result.outcome,
                                        .is_beside_failure = is_beside_failure,
                                        .is_affected = is_affected,
                                        .has_dependencies = result.dependency_set.has_value(),
                                        .is_current = m_diffs.is_current(run),
                                        .has_same_environment = has_same_environment(run),
                                        .is_local = run.arrival.is_local,
                                        .origin = run.origin.store});
        const TestDecision decision = decide_test(history.observations, m_analyzer.has_base());
        --get_count(std::exchange(history.lookback, decision.lookback));
        ++get_count(decision.lookback);

        TestEvaluation& evaluation = *history.evaluation;
        evaluation.test.status = decision.status;
        evaluation.test.exemption = decision.exemption;
        if (decision.observation != history.observations.size() - 1)
            return;
        m_untimed_count -= evaluation.result == nullptr ? 1 : 0;
        evaluation.run = &run;
        evaluation.result = &result;
        evaluation.matches = is_affected || decision.exemption ? std::move(matches) : std::vector<RuleMatch>();
        if (!evaluation.test.unit_id && result.unit) // A runner that only lists a test may not locate its code.
            evaluation.test.unit_id = m_diffs.get_diff(run).map_to_new(*result.unit);
    }

    const ImpactAnalyzer& m_analyzer;
    const RunDiffs& m_diffs;
    const std::optional<Suite>& m_suite;
    std::unordered_map<std::string_view, TestHistory> m_histories;
    std::array<std::size_t, std::to_underlying(Lookback::other_origins) + 1> m_lookback_counts{};
    std::size_t m_untimed_count;
    std::size_t m_searched_count = 0;
    const RunInfo* m_newest_run = nullptr;
};

/// Keeps the ids of the tool with the best result for a test: one with dependencies, and then the newest. A failure
/// stays unless the other tool's result is newer.
void remove_aliases(std::vector<TestEvaluation>& evaluations) {
    const auto get_scheme = [](const TestEvaluation& evaluation) { return get_id_scheme(*evaluation.test.listed_by); };
    if (std::ranges::adjacent_find(evaluations, std::not_equal_to(), get_scheme) == evaluations.end())
        return;
    const auto get_rank = [&](const TestEvaluation& evaluation) {
        return std::tuple(evaluation.result != nullptr && evaluation.result->dependency_set,
                          evaluation.run != nullptr ? evaluation.run->time : 0, get_scheme(evaluation));
    };
    std::map<std::pair<std::string, UnitId>, std::tuple<bool, std::int64_t, TestIdScheme>> best_ranks;
    for (const TestEvaluation& evaluation : evaluations) {
        if (const TestCase& test = evaluation.test; !test.file.empty() && test.unit_id) {
            auto& best = best_ranks.try_emplace({test.file, *test.unit_id}, get_rank(evaluation)).first->second;
            best = std::max(best, get_rank(evaluation));
        }
    }
    std::erase_if(evaluations, [&](const TestEvaluation& evaluation) {
        const TestCase& test = evaluation.test;
        if (test.file.empty() || !test.unit_id)
            return false;
        const auto& [has_dependencies, time, scheme] = best_ranks.at({test.file, *test.unit_id});
        return scheme != get_scheme(evaluation) && (test.status != TestStatus::failing || time > evaluation.run->time);
    });
}

} // namespace

std::vector<TestEvaluation> evaluate_tests(const ImpactAnalyzer& analyzer, const RunList& runs,
                                           const std::optional<Suite>& suite, std::vector<TestCase> catalog) {
    std::vector<TestEvaluation> evaluations;
    evaluations.reserve(catalog.size());
    for (TestCase& test : catalog)
        evaluations.push_back({std::move(test)});
    TestStatusResolver resolver(analyzer, suite, evaluations);
    for (const RunInfo* run : runs)
        resolver.add_run(*run);
    remove_aliases(evaluations);
    return evaluations;
}

} // namespace whichtests
