#pragma once

#include "impact/selection/test_evaluation.h"

namespace whichtests {

/// Returns TestCase::faults for a recorded test whose unit is loaded.
std::vector<FaultProbability> estimate_faults(const RunDiffs& diffs, const TestEvaluation& evaluation);
/// For a test that only the source shows.
FaultProbability estimate_new_test_fault(const TestCase& test);

} // namespace whichtests
