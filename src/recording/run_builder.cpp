#include "recording/run_builder.h"

#include "recording/closures.h"
#include "recording/dependencies.h"

#include <algorithm>

namespace whichtests {
namespace {

Outcome get_final_outcome(const RecordedTest& test, bool interrupted) {
    if (test.outcome == Outcome::failed || (test.start_count > test.end_count && !interrupted))
        return Outcome::failed;
    const bool every_case_ended = test.end_count >= std::max(test.case_count, test.start_count) && !test.is_filtered;
    return every_case_ended ? test.outcome : Outcome::unfinished;
}

/// For a test without a known line, or an inherited one: the one test case among the functions that it executed.
std::optional<UnitId> find_executed_test_case(const TestDependencies& dependencies, const Snapshot& snapshot) {
    std::vector<UnitId> cases;
    std::ranges::copy_if(dependencies.executed, std::back_inserter(cases), [&](UnitId unit) {
        const auto& file = *snapshot.version(unit.file);
        return is_test_case(file.role, file.outline->units[unit.unit]);
    });
    return cases.size() == 1 ? std::optional(cases.front()) : std::nullopt;
}

void locate_test(TestResult& result, const CodeLocation& location, const Snapshot& snapshot, FileLocator& files,
                 UnitLocator& units) {
    const auto& origin = files.locate_code(location.path, location.hint);
    if (origin.files.size() != 1)
        return;
    result.file = origin.files.front();
    if (!snapshot.version(*result.file)->outline)
        return;
    if (const auto located = units.locate_units(*result.file, location);
        located.units.size() == 1 && !located.is_ambiguous)
        result.unit = UnitId{*result.file, located.units.front()};
}

/// A broken file's tests have not passed, and a failed test with the file's path for an id keeps it selected.
void add_broken_file(Run& run, FileId file, const Snapshot& snapshot) {
    for (auto& test : run.tests)
        if (test.file == file && test.outcome != Outcome::failed)
            test.outcome = Outcome::unfinished;
    run.tests.push_back({.id = snapshot.files()[file].path, .outcome = Outcome::failed, .file = file});
}

} // namespace

Run build_run(const Recording& recording, const Snapshot& executed, FileLocator& files, bool interrupted) {
    UnitLocator units(executed);
    Run run{.dependency_sets = resolve_dependencies(recording, executed, files, units)};
    for (const auto& test : recording.tests) {
        if (test.is_filtered && test.start_count == 0 && test.end_count == 0)
            continue;
        TestResult result{.id = test.id, .outcome = get_final_outcome(test, interrupted), .seconds = test.seconds};
        if (test.location)
            locate_test(result, recording.locations[*test.location], executed, files, units);
        if (!result.unit)
            result.unit = find_executed_test_case(run.dependency_sets[test.scope], executed);
        if (test.end_count == 0)
            run.dependency_sets[test.scope] = {};
        else if (test.end_count >= test.start_count && result.outcome != Outcome::unfinished)
            result.dependency_set = test.scope;
        run.tests.push_back(std::move(result));
    }
    for (const auto& path : recording.broken_files)
        for (const auto file : files.locate_code(path, "").files)
            add_broken_file(run, file, executed);
    run.unexecuted_closures = find_unexecuted_closures(recording, run, executed, files, units);
    run.ignored_inputs = files.get_ignored_inputs();
    return run;
}

} // namespace whichtests
