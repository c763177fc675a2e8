#include "runners/suite_run.h"

#include "environment/environment.h"
#include "runners/execution.h"
#include "runners/planned_tests.h"
#include "util/sorted.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace whichtests {
namespace {

using TestIdSet = std::unordered_set<std::string>;

template <class Tests>
TestIdSet collect_test_ids(const Tests& tests) {
    TestIdSet ids;
    for (const auto& test : tests)
        ids.insert(test.id);
    return ids;
}

void plan_selection(Plan& plan, const Selection& selection) {
    plan.first = make_planned_tests(selection.tests);
    plan.skip = make_planned_tests(selection.skipped);
    plan.skip.append_range(make_planned_tests(selection.deferred));
    plan.runs_unknown = selection.runs_unknown;
    plan.skippable_files = selection.skippable_files;
    plan.changed_sources = selection.source_check.compiled_files;
}

std::vector<std::string> find_missing_tests(const Plan& plan, const Recording& recording) {
    const auto first = collect_test_ids(plan.first);
    const auto skip = collect_test_ids(plan.skip);
    std::vector<std::string> missing;
    for (const auto& test : recording.tests) {
        const bool expected = first.contains(test.id) || (plan.runs_unknown && !skip.contains(test.id));
        if (test.start_count > test.end_count || (expected && test.end_count < test.case_count && !test.is_filtered))
            missing.push_back(test.id);
    }
    return missing;
}

std::vector<std::string> find_vanished_tests(const Selection& selection, const Recording& recording) {
    const auto found = collect_test_ids(recording.tests);
    std::vector<std::string> vanished;
    for (const auto& test : selection.tests)
        if (test.is_recorded() && test.unit && test.unit.unit() != nullptr && !found.contains(test.id))
            vanished.push_back(test.id);
    return vanished;
}

/// Lists the tests in files that the runner did not load, so that the run names every test of its command.
void add_unloaded_tests(Run& run, const Recording& recording, const Selection& selection, const Snapshot& snapshot) {
    const auto found = collect_test_ids(recording.tests);
    std::unordered_set<FileId> loaded;
    for (const auto& test : run.tests)
        if (test.file)
            loaded.insert(*test.file);
    for (const auto* tests : {&selection.skipped, &selection.deferred}) {
        for (const auto& test : *tests) {
            const auto file = snapshot.find(test.file);
            if (test.is_recorded() && !found.contains(test.id) && !(file && loaded.contains(*file)))
                run.tests.push_back({.id = test.id, .seconds = test.seconds, .file = file});
        }
    }
}

/// Returns the tests that ran, with the runner's outcomes instead of the invalidated ones.
std::vector<TestResult> list_executed_tests(const Run& run, const Recording& recording) {
    std::unordered_map<std::string_view, const RecordedTest*> recorded;
    for (const auto& test : recording.tests)
        recorded[test.id] = &test;
    std::vector<TestResult> executed;
    for (auto test : run.tests) {
        const auto entry = recorded.find(test.id);
        if (test.outcome == Outcome::unfinished && entry != recorded.end() && entry->second->end_count > 0)
            test.outcome = entry->second->outcome;
        if (test.outcome != Outcome::unfinished)
            executed.push_back(std::move(test));
    }
    return executed;
}

std::vector<std::string> find_pending_loaders(const SourceCheck& check, const Run& run, const Snapshot& snapshot) {
    std::unordered_set<FileId> loaded;
    for (const TestDependencies& dependencies : run.dependency_sets)
        loaded.insert_range(dependencies.loaded);
    std::vector<std::string> test_ids;
    for (const ScriptLoader& loader : check.script_loaders)
        if (const auto file = snapshot.find(loader.script);
            file && loader.script != loader.test_file && !loaded.contains(*file))
            test_ids.push_back(loader.test_id);
    return test_ids;
}

void add_environment_inputs(Run& run, const Recording& recording, const TestCommand& command, Workspace& workspace) {
    Environment environment(workspace.repository().root(), workspace.cache());
    std::map<EnvironmentInput, std::uint32_t> indexes;
    for (auto [scope, dependencies] : std::views::zip(recording.scopes, run.dependency_sets)) {
        const auto add_input = [&](const EnvironmentInput& input) {
            const auto [entry, is_new] = indexes.try_emplace(input, indexes.size());
            if (is_new)
                run.environment_inputs.push_back(input);
            dependencies.environment.push_back(entry->second);
        };
        for (const std::string& name : scope.variables)
            if (!std::ranges::contains(command.assigned_variables, name))
                add_input(environment.capture_variable(name));
        for (const std::string& path : scope.packages)
            add_input(environment.capture_package(path));
        sort_distinct(dependencies.environment);
    }
}

} // namespace

SuiteResult run_suite(Workspace& workspace, const TestCommand& command, const Selection& selection,
                      const SuiteOptions& options) {
    Execution execution(workspace, command.arguments);
    Plan& plan = execution.get_plan();
    plan.fail_fast = options.fail_fast;
    plan.keeps_order = !options.prioritizes || options.audit || !command.runner->can_reorder ||
                       std::ranges::none_of(selection.tests, &TestCase::is_recorded);
    if (!options.audit)
        plan_selection(plan, selection);

    Recording recording;
    SuiteResult result{.status = command.runner->execute_plan(plan, recording),
                       .is_interrupted = was_interrupted(),
                       .is_reordered = !plan.keeps_order};
    Run run = execution.finish_run(recording, command.runner->languages, result.is_interrupted, command.inputs);
    result.notes = execution.get_notes();
    result.executed = list_executed_tests(run, recording);
    if (result.status == 0 && !result.is_interrupted) {
        const bool may_run_nothing = plan.first.empty() && plan.skips_tests();
        result.has_no_events = recording.tests.empty() && !recording.is_complete && !may_run_nothing;
        result.missing = find_missing_tests(plan, recording);
        if (command.suite.filter == 0) // A filter hides tests that still exist.
            result.vanished = find_vanished_tests(selection, recording);
        if (!options.audit)
            result.pending_loaders = find_pending_loaders(selection.source_check, run, workspace.working_tree());
    }
    constexpr int min_signal_status = 129;
    const bool is_stopped = result.is_interrupted || result.status >= min_signal_status;
    const bool has_failed_test = std::ranges::contains(run.tests, Outcome::failed, &TestResult::outcome);
    result.failed_outside_tests = result.status != 0 && !is_stopped && !has_failed_test;
    if (result.failed_outside_tests) // Any test may have caused it, so all must stay selected.
        for (TestResult& test : run.tests)
            test.outcome = Outcome::unfinished;

    run.info.stage = options.stage;
    run.info.runner = command.suite.runner;
    run.info.directory = command.suite.directory;
    run.info.environment = command.suite.environment;
    run.info.filter = command.suite.filter;
    run.info.observations = command.runner->observations;
    add_environment_inputs(run, recording, command, workspace);
    // A build that ignores failures succeeds even if a crash prevented the discovery of later tests.
    run.info.complete = ((result.status == 0 && !has_failed_test) || recording.is_complete) &&
                        recording.broken_files.empty() && !is_stopped && !result.failed_outside_tests &&
                        !result.has_no_events;
    if (run.info.complete && !options.audit)
        add_unloaded_tests(run, recording, selection, workspace.working_tree());
    // A failed build is stored to override the last success, so that the next run starts the build again.
    const bool overrides_success = result.failed_outside_tests && !selection.source_check.requires_full_load;
    if (options.stores_run && (run.info.complete || !result.executed.empty() || overrides_success))
        workspace.add_run(std::move(run), workspace.working_tree());
    return result;
}

} // namespace whichtests
