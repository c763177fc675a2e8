#pragma once

#include "recommend/signals.h"

#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// The whole model. A test's logit is the weighted sum of its scaled signals.
struct Weights {
    SignalValues for_shortlist{}; ///< For picking the tests whose text is read.
    SignalValues for_ranking{};
    /// A score is the logistic function of these, applied to 1, the logit, and the logarithm of the test's share
    /// of all candidates' exponentiated logits.
    std::array<float, 3> for_score{};

    /// Those of data/weights.txt.
    static const Weights& get_built_in();
    /// Takes a name and its weights on each line, and `#` for comments. `origin` names the text in an Error.
    static Weights parse(std::string_view text, std::string_view origin);
    std::string text() const;

    float compute_score(float logit, float log_share) const;
};

float compute_logit(const SignalValues& measures, const SignalValues& weights);
/// The logarithm of the sum of the exponentials.
float log_sum_exp(const std::vector<float>& logits);

} // namespace whichtests
