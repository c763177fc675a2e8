#pragma once

#include "runners/runner.h"

namespace whichtests {

/// A test of a GoogleTest program, with all of its cases.
struct ListedGoogleTest {
    std::string id;
    std::string file;
    std::uint32_t line = 0;
    std::vector<std::string> cases{}; ///< Their full names.
};

/// Returns the tests of `plan.command` that pass the user's filter, or nothing if the listing fails.
std::optional<std::vector<ListedGoogleTest>> list_google_tests(const Plan& plan);

} // namespace whichtests
