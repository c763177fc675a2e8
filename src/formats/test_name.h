#pragma once

#include "formats/tool_report.h"

namespace whichtests {

/// A test's name from any report, in its parts.
struct TestName {
    std::string written; ///< All of it, as the id of a test that the source does not show.
    std::string file;    ///< A path, if the report gives anything like one.
    std::string group{}; ///< A class, module, suite or package; may be empty.
    std::string name;    ///< With any parameters.

    /// "total" for "total(int)[2]".
    std::string_view get_bare_name() const;
};

TestName split_test_name(const ReportedTest& test);

/// "Suite.Name" for each of GoogleTest's cases: "Prefix/Suite.Name/0", "Suite/0.Name" and "Prefix/Suite/0.Name".
std::string get_googletest_id(std::string_view full_name);

} // namespace whichtests
