#pragma once

#include "impact/selection.h"
#include "runners/runner.h"

namespace whichtests {

/// Converts selected tests to the form that adapters and filters take.
std::vector<PlannedTest> make_planned_tests(const std::vector<TestCase>& tests);

} // namespace whichtests
