#pragma once

#include "impact/selection.h"
#include "impact/selection/test_evaluation.h"

namespace whichtests {

/// Returns what the real compiler or interpreter must check for `suite`, whatever the outlines say.
SourceCheck plan_source_check(const RunDiffs& diffs, const Suite& suite,
                              const std::vector<TestEvaluation>& evaluations);

} // namespace whichtests
