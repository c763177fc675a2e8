#pragma once

#include <cstddef>
#include <vector>

namespace whichtests {

/// Options to choose among, and which were right.
struct OptionSet {
    std::vector<float> features; ///< A row for each option.
    std::vector<float> credits;  ///< One for each option: 0 if it was wrong.
};

struct ChoiceOptions {
    std::size_t width = 0; ///< Features in a row.
    double ridge = 0;      ///< The strength of the L2 penalty.
    double noise = 0;      ///< A base probability of each option, so that outliers do not bias the weights.
};

/// The weights under which the right options are likeliest, where an option's probability is the softmax of its
/// weighted sum. Newton's method, from zero.
std::vector<double> fit_choices(const std::vector<OptionSet>& choices, const ChoiceOptions& options);

} // namespace whichtests
