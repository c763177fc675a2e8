#pragma once

#include "model/run.h"

#include <string>
#include <string_view>
#include <vector>

/// Parsers for CTest's output.
namespace whichtests {

struct ListedCTest {
    std::string name;
    std::vector<std::string> command;
    std::string working_directory;
    std::vector<std::string> required_fixtures;
    std::vector<std::string> provided_fixtures; ///< FIXTURES_SETUP and FIXTURES_CLEANUP.
    std::vector<std::string> runs_after;
};

/// Parses the output of `ctest --show-only=json-v1`.
std::vector<ListedCTest> decode_ctest_list(std::string_view json);

struct CTestAttempt {
    std::string name;
    Outcome outcome = Outcome::unfinished;
    double seconds = 0;
};

/// Parses the file of `ctest --output-log`, which unlike CTest's reports is written as each test ends.
std::vector<CTestAttempt> decode_ctest_log(std::string_view text);

} // namespace whichtests
