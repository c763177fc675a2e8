#include "impact/selection.h"

#include "impact/scheduling/order.h"
#include "impact/scheduling/shards.h"
#include "impact/selection/partition.h"
#include "impact/selection/reasons.h"
#include "impact/selection/skippable_files.h"
#include "impact/selection/source_tests.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Catalog, decisions and reasons: a selection without a schedule.
Selection decide_tests(const ImpactAnalyzer& analyzer, const RunList& runs, const SelectionRequest& request) {
    TestCatalog catalog = build_test_catalog(analyzer.diffs(), runs, request.suite);
    std::vector<TestEvaluation> evaluations = evaluate_tests(analyzer, runs, request.suite, std::move(catalog.tests));
    std::vector<TestCase> source_tests =
        find_source_tests(analyzer.diffs(), analyzer.symbols(), evaluations, catalog.listings, request.suite);
    Selection selection = partition_tests(analyzer, runs, std::move(evaluations), std::move(source_tests), request);

    const bool is_listed = !request.suite ? !runs.empty() : std::ranges::any_of(catalog.listings, [&](auto* listing) {
        return listing->filter == request.suite->filter && listing->environment == request.suite->environment;
    });
    selection.outcome = is_listed ? Extent::none : Extent::all; // If it stays empty.
    if (runs.empty())
        selection.notes.emplace_back("No run of these tests is recorded yet, so none can be skipped.");
    return selection;
}

/// All shards must get the same assignment, although one may have pulled another's run of this tree, or have other
/// ignored files and variables. So it is computed without those. If all runs are of this tree, the oldest one counts.
ShardAssignment assign_shards_commonly(const ImpactAnalyzer& analyzer, RunList runs, const SelectionRequest& request) {
    const auto is_current = [&](const RunInfo* run) { return analyzer.diffs().is_current(*run); };
    if (!std::ranges::all_of(runs, is_current))
        std::erase_if(runs, is_current);
    else if (!runs.empty())
        runs = {runs.back()};
    const TestedTree common_tree{.files = analyzer.tree().files, .is_committed = analyzer.tree().is_committed};
    const ImpactAnalyzer common_analyzer(analyzer.diffs(), analyzer.symbols(), common_tree, request.base);
    return assign_shards(decide_tests(common_analyzer, runs, request), request.shard.count);
}

Extent get_extent(const Selection& selection) {
    const bool is_partial = !selection.skipped.empty() || !selection.deferred.empty();
    if (selection.tests.empty() && (selection.outcome == Extent::none || !selection.runs_unknown))
        return Extent::none;
    return is_partial || !selection.runs_unknown ? Extent::some : Extent::all;
}

/// The latest manual run of each name, if the change affects what it executed.
std::vector<TestCase> find_impacted_manual_tests(const ImpactAnalyzer& analyzer) {
    std::vector<TestCase> impacted;
    std::set<std::string_view> seen;
    const auto add = [&](const RunInfo& run, const std::string& name, double seconds, std::vector<RuleMatch> matches) {
        std::erase_if(matches, [](const RuleMatch& match) { return match.rule->kind == ImpactKind::loading; });
        if (!matches.empty())
            impacted.push_back(
                {.id = name, .listed_by = &run, .reasons = describe_matches(matches), .seconds = seconds});
    };
    RunRepository& repository = analyzer.diffs().repository();
    for (const RunInfo& run : repository.runs() | std::views::filter(is_manual_run)) {
        if (run.test_count == 0 && seen.insert(run.runner).second)
            add(run, run.runner, 0, analyzer.match_run(run));
        if (run.test_count > 0)
            for (const TestResult& test : repository.run(run).tests)
                if (seen.insert(test.id).second)
                    add(run, test.id, test.seconds, analyzer.match_test(run, test));
    }
    return impacted;
}

} // namespace

std::string_view get_name(Extent extent) {
    if (extent == Extent::none)
        return "none";
    return extent == Extent::some ? "some" : "all";
}

double get_total_seconds(const std::vector<TestCase>& tests) {
    return std::ranges::fold_left(tests | std::views::transform(&TestCase::seconds), 0.0, std::plus());
}

Selection select_tests(RunRepository& repository, const TestedTree& tree, const SelectionRequest& request) {
    const RunDiffs diffs(repository, *tree.files);
    const Resolver symbols(*tree.files);
    const ImpactAnalyzer analyzer(diffs, symbols, tree, request.base);
    const RunList runs = list_test_runs(repository, request.suite);

    Selection selection = decide_tests(analyzer, runs, request);
    if (request.shard.count > 1)
        apply_shard(selection, assign_shards_commonly(analyzer, runs, request), request.shard);
    order_tests(selection.tests, request.order);
    if (request.budget)
        apply_budget(selection, *request.budget);
    schedule_state_writers(selection);

    selection.outcome = get_extent(selection);
    selection.manual = find_impacted_manual_tests(analyzer);
    if (request.suite)
        selection.skippable_files = find_skippable_test_files(diffs, runs, *request.suite, selection);
    return selection;
}

} // namespace whichtests
