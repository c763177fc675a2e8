#pragma once

#include "impact/selection.h"
#include "impact/selection/test_evaluation.h"

namespace whichtests {

/// Sorts the tests into Selection::tests, ::skipped and ::disabled, with their reasons. An exempt test is still
/// selected if the request names it, if it is needed to load a changed file, or if a selected test reads its state.
Selection partition_tests(const ImpactAnalyzer& analyzer, const RunList& runs, std::vector<TestEvaluation> evaluations,
                          std::vector<TestCase> source_tests, const SelectionRequest& request);

} // namespace whichtests
