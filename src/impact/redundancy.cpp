#include "impact/redundancy.h"

#include "impact/scheduling/order.h"
#include "impact/selection/test_evaluation.h"
#include "util/sorted.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace whichtests {
namespace {

/// The number of tests that execute each function.
using ExecutorCounts = std::unordered_map<Hash, std::size_t>;

/// The production functions that the test or its shared work executed, each as a fault that it is certain to reveal,
/// so that the greedy order computes a set cover.
std::vector<FaultProbability> list_executed_functions(const RunDiffs& diffs, const TestEvaluation& evaluation) {
    const Run& run = diffs.repository().run(*evaluation.run);
    const SnapshotDiff& diff = diffs.get_diff(*evaluation.run);
    std::vector<std::uint32_t> sets{evaluation.result->dependency_set.value()};
    std::set<std::uint32_t> seen(sets.begin(), sets.end());
    std::vector<UnitId> units;
    for (std::size_t next = 0; next < sets.size(); ++next) {
        const TestDependencies& dependencies = run.dependency_sets[sets[next]];
        for (const UnitId old_unit : dependencies.executed)
            if (const auto new_unit = diff.map_to_new(old_unit))
                units.push_back(*new_unit);
        std::ranges::copy_if(dependencies.uses, std::back_inserter(sets),
                             [&](std::uint32_t used) { return seen.insert(used).second; });
    }
    sort_distinct(units);
    std::vector<FaultProbability> functions;
    for (const UnitId id : units) {
        const UnitRef ref = diffs.tree().get_unit(id);
        if (ref.unit() != nullptr && ref.unit()->is_function() && ref.file->role == Role::production &&
            !ref.unit()->has(UnitFlag::test_only))
            functions.push_back({(Hash{id.file} << 32U) | id.unit, 1, true});
    }
    return functions;
}

std::size_t count_unique_functions(const TestCase& test, const ExecutorCounts& executors) {
    return std::ranges::count_if(test.faults, [&](const auto& function) { return executors.at(function.change) == 1; });
}

/// A greedy cover that starts from the indispensable tests, and finally drops those that later ones made redundant.
/// `tests` is sorted by id.
std::set<std::string> find_cheap_cover(const std::vector<TestCase>& tests, const ExecutorCounts& executors) {
    std::vector<const TestCase*> cover;
    ExecutorCounts cover_executors;
    const auto add_to_cover = [&](const TestCase& test) {
        cover.push_back(&test);
        for (const FaultProbability& function : test.faults)
            ++cover_executors[function.change];
    };
    for (const TestCase& test : tests)
        if (count_unique_functions(test, executors) > 0)
            add_to_cover(test);

    const auto is_covered = [&](const FaultProbability& function) { return cover_executors.contains(function.change); };
    std::vector<TestCase> candidates = tests;
    for (TestCase& test : candidates)
        std::erase_if(test.faults, is_covered);
    order_tests(candidates, Order::greedy);
    for (const TestCase& test : candidates)
        if (!std::ranges::all_of(test.faults, is_covered))
            add_to_cover(*std::ranges::lower_bound(tests, test.id, {}, &TestCase::id));

    std::ranges::stable_sort(cover, std::greater(), &TestCase::seconds);
    std::set<std::string> ids;
    for (const TestCase* test : cover) {
        if (count_unique_functions(*test, cover_executors) > 0)
            ids.insert(test->id);
        else
            for (const FaultProbability& function : test->faults)
                --cover_executors[function.change];
    }
    return ids;
}

} // namespace

Redundancy find_redundancy(RunRepository& repository, const TestedTree& tree) {
    const RunDiffs diffs(repository, *tree.files);
    const Resolver symbols(*tree.files);
    const ImpactAnalyzer analyzer(diffs, symbols, tree, nullptr);
    const RunList runs = list_test_runs(repository, std::nullopt);
    std::vector<TestCase> tests;
    ExecutorCounts executors;
    for (auto& evaluation :
         evaluate_tests(analyzer, runs, std::nullopt, build_test_catalog(diffs, runs, std::nullopt).tests)) {
        const TestResult* result = evaluation.result;
        if (result == nullptr || !result->dependency_set || result->outcome == Outcome::skipped)
            continue;
        evaluation.test.faults = list_executed_functions(diffs, evaluation);
        TestCase& test = tests.emplace_back(std::move(evaluation.test));
        if (test.unit_id)
            test.unit = tree.files->get_unit(*test.unit_id);
        for (const FaultProbability& function : test.faults)
            ++executors[function.change];
    }
    std::ranges::sort(tests, {}, &TestCase::id);
    const std::set<std::string> kept_ids = find_cheap_cover(tests, executors);

    Redundancy redundancy{.functions = executors.size()};
    for (const TestCase& test : tests)
        (kept_ids.contains(test.id) ? redundancy.kept : redundancy.redundant)
            .push_back({test, test.faults.size(), count_unique_functions(test, executors)});
    std::ranges::stable_sort(redundancy.redundant, std::greater(),
                             [](const auto& entry) { return entry.test.seconds; });
    return redundancy;
}

} // namespace whichtests
