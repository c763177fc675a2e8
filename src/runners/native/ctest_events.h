#pragma once

#include "runners/native/ctest_output.h"
#include "runners/runner.h"

namespace whichtests {

/// Matches `tests` to the processes that ran them, by working directory and command, and adds both to `recording`.
void record_ctest_run(const Plan& plan, const std::vector<ListedCTest>& tests,
                      const std::vector<CTestAttempt>& attempts, Recording& recording);

} // namespace whichtests
