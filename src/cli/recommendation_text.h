#pragma once

#include "cli/terminal.h"
#include "recommend/recommendations.h"

namespace whichtests {

/// A few indented lines without a heading: the best tests for the whole change, and where new tests belong.
void print_advice_briefly(const Terminal& terminal, const RecommendationSet& recommendations);
/// All of the advice, with every reason and method by method.
void print_advice(const Terminal& terminal, const RecommendationSet& recommendations);

} // namespace whichtests
