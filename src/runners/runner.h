#pragma once

#include "command/options.h"
#include "recording/recording.h"
#include "util/process.h"
#include "util/registry.h"

#include <cstdint>
#include <string>
#include <vector>

namespace whichtests {

struct PlannedTest {
    std::string id{};
    std::string file{};      ///< Relative to the root; may be empty.
    std::string name{};      ///< Its unit's name; may be empty.
    bool is_guessed = false; ///< Known only from the source, so the runner may use another id, or not find it.
};

struct PlannedCache {
    std::string file{}; ///< Relative to the root.
    std::uint32_t line = 0;
    std::uint32_t end_line = 0;
};

/// The input of an adapter for one `whichtests run`. Directories are absolute.
struct Plan {
    ArgumentList command{}; ///< The user's, without a leading `env`, whose variables this process has.
    std::string root{};
    std::string scratch_directory{};        ///< Empty at the start and removed at the end.
    std::string events_directory{};         ///< See recording/events.h.
    std::string cache_directory{};          ///< In the store; persists between runs.
    const Snapshot* snapshot = nullptr;     ///< The working tree.
    std::vector<std::string> sources{};     ///< Every source file, relative to the root.
    std::vector<std::string> other_files{}; ///< Every other file that git does not ignore.

    /// The selected tests, by priority. Some may no longer exist, or be excluded by the user's filter.
    std::vector<PlannedTest> first{};
    std::vector<PlannedTest> skip{};
    /// Test files that need not be loaded: none of their tests is selected, and they can contain no new one.
    std::vector<std::string> skippable_files{};
    /// The source files that the build must compile even if no test runs; see SourceCheck.
    std::vector<std::string> changed_sources{};
    /// Functions that cache their result for later calls.
    std::vector<PlannedCache> caches{};
    bool runs_unknown = true; ///< Whether a test in neither list runs: false on all shards but one.
    bool keeps_order = false; ///< Whether tests run in the runner's own order instead of that of `first`.
    bool fail_fast = false;

    bool skips_tests() const { return !skip.empty() || !runs_unknown; }
};

/// The adapter for one test runner, in a file with a Registered<Runner>. `arguments` is the runner's own non-empty
/// command line, without wrappers such as `npx`; see command/wrappers.h.
struct Runner {
    std::string name{};
    std::vector<std::string> languages{}; ///< The recorded languages, as detect_language() names them.
    Observations observations{};          ///< The kinds of dependency that its recorder reports in full.
    bool (*matches_command)(const ArgumentList& arguments) = nullptr;
    /// Runs before every selection, so it must be fast.
    CommandAnalysis (*analyze_command)(const ArgumentList& arguments) = nullptr;
    /// Runs the tests and returns the exit status. Events go to `recording`, or to files in `plan.events_directory`.
    int (*execute_plan)(const Plan& plan, Recording& recording) = nullptr;
    /// It attaches through variables alone, so `plan.command` may be a wrapper or a script.
    bool supports_wrappers = false;
    bool can_reorder = true; ///< It can run tests in the order of Plan::first.
};

/// Records an application in one language for `run --manual`. All of them attach to each manual run.
struct ApplicationRecorder {
    std::vector<std::string> languages{};
    void (*attach_recorder)(const Plan& plan, Invocation& invocation) = nullptr;
    /// Converts the recorder's output to events. Null if the recorder writes events files itself.
    void (*collect_events)(const Plan& plan, Recording& recording) = nullptr;
};

/// A value of `impacted --format`: the selected tests as one runner's filter.
struct TestFilter {
    std::string name{};
    /// `tests` is not empty.
    std::string (*write)(const std::vector<PlannedTest>& tests) = nullptr;
    std::string nothing{}; ///< The filter for an empty selection.
    std::string everything{};
};

} // namespace whichtests
