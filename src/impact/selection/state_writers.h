#pragma once

#include "impact/selection/test_evaluation.h"

namespace whichtests {

/// Selects each test whose state a selected test read in its deciding run or its latest pass in `runs`, and sets
/// TestCase::state_writers.
void select_state_writers(RunRepository& repository, const RunList& runs, std::vector<TestEvaluation>& evaluations);

} // namespace whichtests
