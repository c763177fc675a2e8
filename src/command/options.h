#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

using ArgumentList = std::vector<std::string>;

/// What a runner's command line means for selection.
struct CommandAnalysis {
    /// All that can alter results, by field: "runtime", "virtual environment", "option --pdb". The values must be equal
    /// on machines that are set up alike, and are stored as hashes. The names are stored and shown to the user.
    std::map<std::string, std::string> environment{};
    std::string filter{};          ///< The arguments that narrow the command to some tests; empty if it runs all.
    bool names_tests = false;      ///< `filter` names individual tests, which then run even if unaffected.
    bool builds_artifacts = false; ///< It writes more than test results, so it starts even if no test is selected.
};

/// The classes of a runner's options. Each list is space-separated: "-k -m --deselect".
struct OptionTable {
    std::string_view neutral_flags{};  ///< Options that cannot alter results.
    std::string_view neutral_values{}; ///< The same, for options that take a value.
    std::string_view filter_flags{};   ///< Options that narrow the command to some tests.
    std::string_view filter_values{};
    std::string_view other_flags{}; ///< Options that can alter results and take no value.
};

/// Sets `filter` and the "option NAME" fields of `environment`. Operands are filters. An unknown option can alter
/// results, and so can the next argument, which may be its value.
CommandAnalysis classify_options(std::span<const std::string> arguments, const OptionTable& table);

/// Returns whether `name` is in the space-separated list `names`.
bool is_one_of(std::string_view name, std::string_view names);

} // namespace whichtests
