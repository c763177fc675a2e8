#pragma once

#include "impact/selection.h"
#include "runners/test_command.h"
#include "workspace/workspace.h"

namespace whichtests {

struct SuiteOptions {
    std::string stage{};
    bool fail_fast = false;
    bool prioritizes = false; ///< Run tests by priority instead of in the runner's own order.
    bool audit = false;       ///< Run every test, whatever is selected.
    bool stores_run = true;
};

struct SuiteResult {
    int status = 0; ///< The runner's.
    bool is_interrupted = false;
    bool is_reordered = false;
    std::vector<TestResult> executed{};  ///< The tests that ended or crashed, with the runner's outcomes.
    std::vector<std::string> missing{};  ///< Selected tests that did not run, although the runner succeeded.
    std::vector<std::string> vanished{}; ///< Selected tests that are in the source, but that the runner did not find.
    std::vector<std::string> order_dependent{}; ///< Tests that failed only in priority order.
    /// The test ids of the SourceCheck::script_loaders whose script was not loaded, as with an import in a function.
    std::vector<std::string> pending_loaders{};
    std::vector<std::string> notes{};
    bool has_no_events = false;        ///< The runner succeeded, and no recorder reported a test.
    bool failed_outside_tests = false; ///< The runner failed although no test did, so none counts as passed.
};

/// Runs the tests of `selection` through `command`, and stores the run.
SuiteResult run_suite(Workspace& workspace, const TestCommand& command, const Selection& selection,
                      const SuiteOptions& options);

} // namespace whichtests
