#pragma once

#include "impact/selection/test_evaluation.h"

#include <string>
#include <vector>

/// The text that explains decisions. Each reason continues a sentence whose subject is the test.
namespace whichtests {

/// The first few matches, each with the shared work through which it applies.
std::vector<std::string> describe_matches(const std::vector<RuleMatch>& matches);
std::vector<std::string> describe_selected_test(const TestEvaluation& evaluation, const std::optional<Suite>& suite);
/// The same for all tests with the same run and status.
std::string describe_skipped_test(const TestEvaluation& evaluation, bool has_base);
/// Names the changes that select tests which coverage alone would not, the widest first.
std::vector<std::string> describe_widening(const std::vector<TestEvaluation>& evaluations,
                                           const std::optional<Suite>& suite);

} // namespace whichtests
