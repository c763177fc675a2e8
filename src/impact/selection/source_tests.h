#pragma once

#include "impact/selection/test_evaluation.h"

namespace whichtests {

/// Returns the tests that the source shows and no runner has reported. Where only a runner can name them, as with
/// inherited tests and doctests, one entry stands for a type or a file.
std::vector<TestCase> find_source_tests(const RunDiffs& diffs, const Resolver& symbols,
                                        const std::vector<TestEvaluation>& recorded_tests, const RunList& listings,
                                        const std::optional<Suite>& suite);

} // namespace whichtests
