#include "recommend/weights.h"

#include "util/error.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace whichtests {
namespace {

constexpr std::array<std::string_view, 3> score_weight_names = {"score.constant", "score.strength", "score.share"};
constexpr double max_weight = 1e3;

/// Where the numbers after a name go; empty for an unknown name.
std::vector<float*> find_weights(Weights& weights, std::string_view name) {
    for (std::size_t index = 0; index < signal_count; ++index)
        if (signal_table[index].name == name)
            return {&weights.for_shortlist[index], &weights.for_ranking[index]};
    for (std::size_t index = 0; index < score_weight_names.size(); ++index)
        if (score_weight_names[index] == name)
            return {&weights.for_score[index]};
    return {};
}

bool read_weights_line(std::string_view line, Weights& weights) {
    const std::string spaced = replace_all(line.substr(0, line.find('#')), "\t", " ");
    std::vector<std::string_view> cells = split(spaced, ' ');
    std::erase(cells, "");
    if (cells.empty())
        return true;
    const std::vector<float*> targets = find_weights(weights, cells.front());
    if (targets.empty() || cells.size() != targets.size() + 1)
        return false;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const auto value = parse_number(cells[index + 1]);
        if (!value || !(std::abs(*value) <= max_weight))
            return false;
        *targets[index] = static_cast<float>(*value);
    }
    return true;
}

} // namespace

const Weights& Weights::get_built_in() {
    constexpr std::string_view name = "data/weights.txt";
    static const Weights weights = parse(get_resource(name), name);
    return weights;
}

Weights Weights::parse(std::string_view text, std::string_view origin) {
    const std::string hint = "Write the file with `whichtests fit` of this version.";
    Weights weights;
    const std::vector<std::string_view> lines = split_lines(text);
    for (std::size_t line = 0; line < lines.size(); ++line)
        if (!read_weights_line(lines[line], weights))
            throw Error(std::format("{}:{}: expected the name of a signal and its two weights", origin, line + 1),
                        hint);
    if (weights.for_ranking == SignalValues{})
        throw Error(std::format("{} holds no weights", origin), hint);
    return weights;
}

std::string Weights::text() const {
    std::string lines = std::format("{:20} {:>9} {:>9}\n", "# signal", "shortlist", "ranking");
    for (std::size_t index = 0; index < signal_count; ++index)
        lines +=
            std::format("{:20} {:9.3f} {:9.3f}\n", signal_table[index].name, for_shortlist[index], for_ranking[index]);
    for (std::size_t index = 0; index < score_weight_names.size(); ++index)
        lines += std::format("{:20} {:19.3f}\n", score_weight_names[index], for_score[index]);
    return lines;
}

float Weights::compute_score(float logit, float log_share) const {
    return 1 / (1 + std::exp(-(for_score[0] + for_score[1] * logit + for_score[2] * log_share)));
}

float compute_logit(const SignalValues& measures, const SignalValues& weights) {
    return std::inner_product(weights.begin(), weights.end(), scale_measures(measures).begin(), 0.0F);
}

float log_sum_exp(const std::vector<float>& logits) {
    if (logits.empty())
        return 0;
    const float largest = *std::ranges::max_element(logits);
    float sum = 0;
    for (const float logit : logits)
        sum += std::exp(logit - largest);
    return largest + std::log(sum);
}

SignalValues scale_measures(const SignalValues& measures) {
    SignalValues values = measures;
    for (std::size_t index = 0; index < signal_count; ++index)
        if (values[index] != 0 && signal_table[index].gain != 0)
            values[index] = std::log1p(signal_table[index].gain * values[index]);
    return values;
}

} // namespace whichtests
