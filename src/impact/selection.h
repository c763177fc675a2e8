#pragma once

#include "impact/request.h"
#include "impact/test_case.h"

#include <set>
#include <string>
#include <vector>

namespace whichtests {

enum class Extent : std::uint8_t { none, some, all };

std::string_view get_name(Extent extent);

/// A changed script that no selected test loads, and a skipped test that does.
struct ScriptLoader {
    std::string script{};
    std::string test_id{};
    std::string test_file{};
};

/// The work that a runner must do even if no test is selected, since only the real compiler or interpreter can tell
/// that a changed file is valid. "Changed" is relative to the suite's last complete run.
struct SourceCheck {
    std::vector<std::string> compiled_files{}; ///< Changed files of compiled languages, deleted ones included.
    std::vector<ScriptLoader> script_loaders{};
    bool requires_full_load = false; ///< No run is complete, or the last one stopped without a failed test.

    bool is_required() const { return requires_full_load || !compiled_files.empty() || !script_loaders.empty(); }
};

struct Selection {
    /// `none` guarantees that no test can have appeared that only a runner would discover.
    Extent outcome = Extent::all;
    std::vector<TestCase> tests{};    ///< By priority.
    std::vector<TestCase> skipped{};  ///< Each under an exemption.
    std::vector<TestCase> deferred{}; ///< Impacted, but over the budget or on another shard.
    std::vector<TestCase> disabled{}; ///< The runner skipped them last time. Whenever it starts, it decides again.
    std::vector<TestCase> manual{};   ///< Manual runs that the change affects.
    /// For one suite, the test files that need not be loaded: none of their tests runs, and none can have been added.
    std::vector<std::string> skippable_files{};
    SourceCheck source_check{}; ///< For one suite.
    std::set<ExemptedChange> exempted_changes{};
    std::vector<std::string> notes{}; ///< Why it is wider than coverage alone would make it.
    bool runs_unknown = true;         ///< Whether tests that no list names run here; true on one shard only.
};

double get_total_seconds(const std::vector<TestCase>& tests);

/// A test is skipped only if it passed, and none of the dependencies that it had then differs in `tree`.
Selection select_tests(RunRepository& repository, const TestedTree& tree, const SelectionRequest& request);

} // namespace whichtests
