#pragma once

#include "impact/selection/test_evaluation.h"

#include <set>

namespace whichtests {

/// For each script with a change that can at worst keep it from loading, selects the shortest test that loads it.
/// Returns the files that need no such test, because a selected test loads them or one of `deciding_runs` has loaded
/// this version.
std::vector<ExemptedChange> select_loading_probes(const ImpactAnalyzer& analyzer,
                                                  const std::set<const RunInfo*>& deciding_runs,
                                                  std::vector<TestEvaluation>& evaluations);

} // namespace whichtests
