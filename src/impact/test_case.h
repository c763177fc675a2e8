#pragma once

#include "impact/exemption.h"
#include "model/run.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// What the recorded results say about a test, for the tree under test.
enum class TestStatus : std::uint8_t {
    passed,            ///< None of its dependencies differs.
    disabled,          ///< Likewise, but the runner skipped it.
    failing,           ///< Its deciding result is a failure, or a skip that a failure may have caused.
    impacted,          ///< One of its dependencies differs.
    other_environment, ///< It has results only under other options or another runtime.
    unfinished,        ///< It has no result.
};

/// The probability that a test fails if one change is faulty.
struct FaultProbability {
    Hash change = 0; ///< Identifies the changed unit or file, or one word of its strings.
    double probability = 0;
    bool executes = false; ///< The test is known to execute the changed code.
};

/// One test, from the catalog to the runner's plan. Each stage of selection fills in its own fields.
struct TestCase {
    // The catalog. Files and units are those of the tree under test.
    std::string id{};
    std::string file{};
    std::optional<UnitId> unit_id{};
    const RunInfo* listed_by = nullptr; ///< Null for a test that only the source shows, whose id is a guess.

    // The decision.
    TestStatus status = TestStatus::unfinished;
    std::optional<Exemption> exemption{}; ///< Set if it is skipped.
    std::vector<std::string> reasons{};
    UnitRef unit{};           ///< Loaded for selected tests, and for all tests of a selection for one suite.
    double seconds = 0;       ///< The latest known duration, or the suite's median for a test without a result.
    bool is_required = false; ///< No budget defers it.
    std::vector<std::string> state_writers{}; ///< The ids of the tests whose state it reads.
    std::vector<FaultProbability> faults{};   ///< No two have the same change.

    // The schedule.
    double covered = 0; ///< The share of the changed code that it and the tests before it execute.

    bool is_recorded() const { return listed_by != nullptr; }
};

} // namespace whichtests
