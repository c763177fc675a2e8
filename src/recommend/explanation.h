#pragma once

#include "recommend/feature_matrix.h"

#include <string>
#include <vector>

namespace whichtests {

struct Explanation {
    std::vector<std::string> reasons;   ///< Strongest first; empty if the test has no verifiable reason.
    bool concerns_changed_code = false; ///< One of them is about the changed code itself, not just its file or words.
};

Explanation explain_ranking(const FeatureMatrix& matrix, TestNumber test);

} // namespace whichtests
