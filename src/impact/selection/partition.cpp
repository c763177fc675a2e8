#include "impact/selection/partition.h"

#include "impact/scheduling/fault_probability.h"
#include "impact/selection/loading_probes.h"
#include "impact/selection/reasons.h"
#include "impact/selection/source_check.h"
#include "impact/selection/state_writers.h"
#include "util/paths.h"

#include <algorithm>
#include <format>
#include <map>

namespace whichtests {
namespace {

void apply_request(const SelectionRequest& request, TestCase& test) {
    const auto pattern = std::ranges::find_if(
        request.always, [&](const std::string& always) { return matches_wildcard(always, test.id); });
    test.is_required = pattern != request.always.end();
    if (test.is_required)
        test.reasons.push_back(std::format("always runs, as it matches {}", *pattern));
    else if (request.everything && test.exemption)
        test.reasons.emplace_back("all tests were requested");
    if (test.is_required || request.everything)
        test.exemption.reset();
}

void load_units(const Snapshot& tree, std::vector<TestEvaluation>& evaluations, bool includes_skipped) {
    auto tests =
        evaluations | std::views::transform(&TestEvaluation::test) |
        std::views::filter([&](const TestCase& test) { return test.unit_id && (includes_skipped || !test.exemption); });
    std::vector<FileId> files;
    for (const TestCase& test : tests)
        if (files.empty() || files.back() != test.unit_id.value().file)
            files.push_back(test.unit_id.value().file);
    tree.load(files);
    for (TestCase& test : tests)
        test.unit = tree.get_unit(test.unit_id.value());
}

double get_median_seconds(const std::vector<TestEvaluation>& evaluations) {
    std::vector<double> seconds;
    for (const TestEvaluation& evaluation : evaluations)
        if (evaluation.result != nullptr)
            seconds.push_back(evaluation.result->seconds);
    const auto median = seconds.begin() + std::ssize(seconds) / 2;
    std::ranges::nth_element(seconds, median);
    return seconds.empty() ? 0 : *median;
}

} // namespace

Selection partition_tests(const ImpactAnalyzer& analyzer, const RunList& runs, std::vector<TestEvaluation> evaluations,
                          std::vector<TestCase> source_tests, const SelectionRequest& request) {
    Selection selection{.notes = describe_widening(evaluations, request.suite)};
    std::set<const RunInfo*> deciding_runs;
    for (const TestEvaluation& evaluation : evaluations)
        if (evaluation.result != nullptr && evaluation.test.status != TestStatus::other_environment)
            deciding_runs.insert(evaluation.run);
    for (const RunInfo* run : deciding_runs)
        selection.exempted_changes.insert_range(analyzer.get_exempted_changes(*run));

    selection.exempted_changes.insert_range(select_loading_probes(analyzer, deciding_runs, evaluations));
    for (TestEvaluation& evaluation : evaluations)
        apply_request(request, evaluation.test);
    select_state_writers(analyzer.diffs().repository(), runs, evaluations);
    if (request.suite)
        selection.source_check = plan_source_check(analyzer.diffs(), *request.suite, evaluations);
    load_units(analyzer.diffs().tree(), evaluations, request.suite.has_value());

    const double median_seconds = get_median_seconds(evaluations);
    std::map<std::pair<const RunInfo*, TestStatus>, std::string> skip_reasons;
    for (TestEvaluation& evaluation : evaluations) {
        TestCase& test = evaluation.test;
        if (test.exemption) {
            std::string& reason = skip_reasons[{evaluation.run, test.status}];
            if (reason.empty())
                reason = describe_skipped_test(evaluation, analyzer.has_base());
            test.reasons = {reason};
            (test.status == TestStatus::passed ? selection.skipped : selection.disabled).push_back(std::move(test));
        } else {
            test.reasons.insert_range(test.reasons.begin(), describe_selected_test(evaluation, request.suite));
            test.faults = estimate_faults(analyzer.diffs(), evaluation);
            test.seconds = evaluation.result != nullptr ? test.seconds : median_seconds;
            selection.tests.push_back(std::move(test));
        }
    }
    for (TestCase& test : source_tests) {
        test.faults = {estimate_new_test_fault(test)};
        test.seconds = median_seconds;
        selection.tests.push_back(std::move(test));
    }
    return selection;
}

} // namespace whichtests
