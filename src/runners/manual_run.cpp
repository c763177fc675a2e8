#include "runners/manual_run.h"

#include "runners/execution.h"
#include "runners/recorder_setup.h"
#include "runners/test_command.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <set>
#include <utility>

namespace whichtests {
namespace {

int record_application(const Plan& plan, Recording& recording) {
    auto invocation = make_recorded_invocation(plan);
    invocation.variables["WHICHTESTS_SCOPE"] = "manual";
    for (const auto& recorder : Registered<ApplicationRecorder>::all())
        recorder.attach_recorder(plan, invocation);
    const int status = run_attached_with_children(invocation);
    for (const auto& recorder : Registered<ApplicationRecorder>::all())
        if (recorder.collect_events != nullptr)
            recorder.collect_events(plan, recording);
    return status;
}

/// A language without events was not measured: the application may not have been built for its recorder.
void drop_unmeasured_languages(Run& run, const Snapshot& snapshot) {
    std::set<std::string> seen;
    for (const auto& dependencies : run.dependency_sets)
        for (const auto file : dependencies.loaded)
            seen.insert(snapshot.version(file)->outline->language);
    std::erase_if(run.measured, [&](FileId file) { return !seen.contains(snapshot.version(file)->outline->language); });
}

std::size_t count_executed_functions(const Run& run, const Snapshot& snapshot) {
    std::set<UnitId> functions;
    for (const auto& dependencies : run.dependency_sets)
        for (const auto unit : dependencies.executed)
            if (snapshot.version(unit.file)->outline->units[unit.unit].is_function())
                functions.insert(unit);
    return functions.size();
}

} // namespace

ManualResult run_manually(Workspace& workspace, const std::vector<std::string>& command, const std::string& name,
                          const std::string& stage) {
    Execution execution(workspace, adopt_variables(command));
    const auto start = std::chrono::steady_clock::now();
    Recording recording;
    const int status = record_application(execution.get_plan(), recording);
    const std::chrono::duration<double> duration = std::chrono::steady_clock::now() - start;

    std::vector<std::string> languages;
    for (const auto& recorder : Registered<ApplicationRecorder>::all())
        languages.insert(languages.end(), recorder.languages.begin(), recorder.languages.end());
    auto run = execution.finish_run(recording, languages, true);
    drop_unmeasured_languages(run, workspace.working_tree());

    const auto session_set = static_cast<std::uint32_t>(run.dependency_sets.size());
    auto& used_sets = run.dependency_sets.emplace_back().uses;
    used_sets.resize(session_set);
    std::iota(used_sets.begin(), used_sets.end(), 0U);
    run.tests = {{.id = name, .outcome = Outcome::passed, .seconds = duration.count(), .dependency_set = session_set}};
    run.info.kind = RunKind::manual;
    run.info.stage = stage;
    run.info.runner = name;
    run.info.directory = get_relative_directory(get_current_directory(), workspace.repository().root());

    // Ctrl-C is the usual way to end an application, and is not a failure.
    ManualResult result{was_interrupted() ? 0 : status, count_executed_functions(run, workspace.working_tree()),
                        execution.get_notes()};
    if (result.function_count > 0)
        workspace.add_run(std::move(run), workspace.working_tree());
    return result;
}

} // namespace whichtests
