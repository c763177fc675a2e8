#pragma once

#include "impact/selection.h"

#include <vector>

namespace whichtests {

struct CoveringTest {
    TestCase test{};
    std::size_t functions = 0; ///< The number of production functions that it executes.
    std::size_t unique = 0;    ///< How many of those no other test executes.
};

/// Tests by the production functions that their latest runs executed. Only tests with coverage of their own count.
struct Redundancy {
    std::size_t functions = 0;             ///< Executed by any test.
    std::vector<CoveringTest> kept{};      ///< A cheap set that executes them all, from which no test can be dropped.
    std::vector<CoveringTest> redundant{}; ///< The others, slowest first. All together add nothing to `kept`.
};

Redundancy find_redundancy(RunRepository& repository, const TestedTree& tree);

} // namespace whichtests
