#pragma once

#include "impact/request.h"
#include "impact/rules/run_diffs.h"
#include "impact/test_case.h"

#include <tuple>
#include <vector>

namespace whichtests {

using RunList = std::vector<const RunInfo*>;

/// The tests that runners have reported and that the tree still has.
struct TestCatalog {
    std::vector<TestCase> tests{};
    /// The latest complete run of each command. Tests that the source has gained since are not in `tests`.
    RunList listings{};
};

/// Reads `runs`, newest first, back to each command's latest complete run.
TestCatalog build_test_catalog(const RunDiffs& diffs, const RunList& runs, const std::optional<Suite>& suite);

/// The automated runs that have tests, newest first; with a `suite`, those of its runner and directory.
RunList list_test_runs(RunRepository& repository, const std::optional<Suite>& suite);

inline bool is_manual_run(const RunInfo& run) {
    return run.kind == RunKind::manual || run.stage == "manual";
}

/// The tool that named a run's tests. Different tools give one test different ids.
using TestIdScheme = std::tuple<RunKind, std::string_view, std::string_view, std::string_view>;

inline TestIdScheme get_id_scheme(const RunInfo& run) {
    return {run.kind, run.runner, run.directory, run.kind == RunKind::imported ? std::string_view(run.stage) : ""};
}

} // namespace whichtests
