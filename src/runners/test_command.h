#pragma once

#include "impact/request.h"
#include "runners/runner.h"

namespace whichtests {

/// The user's command, with the runner and the suite that it was recognised as.
struct TestCommand {
    ArgumentList arguments{};
    const Runner* runner = nullptr;
    Suite suite{};
    std::vector<std::string> assigned_variables{}; ///< By a leading `env`, whose values are part of `suite`.
    /// The variables that its scripts expand, and the files that its wrappers and earlier steps name.
    RecordedScope inputs{.label = "the command line"};
    bool names_tests = false;
    bool always_starts = false; ///< It builds an artifact, or has other steps such as a linter.
};

/// Sets the variables of a leading `env A=B` in this process, so that recorders extend them, and returns the rest.
ArgumentList adopt_variables(ArgumentList command);

/// Throws an Error with the alternatives if `command` starts no runner that has an adapter.
TestCommand recognize_command(const ArgumentList& command, const std::string& root);

/// Returns the absolute `directory` relative to `root`; empty if it is not below it.
std::string get_relative_directory(const std::string& directory, const std::string& root);

} // namespace whichtests
