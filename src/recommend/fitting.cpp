#include "recommend/fitting.h"

#include "recommend/choice_model.h"
#include "util/error.h"

#include <algorithm>
#include <cmath>

namespace whichtests {
namespace {

constexpr ChoiceOptions ranking_options{.width = signal_count, .ridge = 8, .noise = 0.008};
constexpr ChoiceOptions score_options{.width = std::tuple_size_v<decltype(Weights::for_score)>, .ridge = 0.1};
/// Scores are fitted on tests that are likely enough to be shown.
constexpr float min_shown_share = 0.005F;

std::vector<OptionSet> build_ranking_choices(const std::vector<ExampleCommit>& commits, RankingStage stage) {
    std::vector<OptionSet> choices;
    for (const ExampleCommit& commit : commits) {
        OptionSet choice;
        for (const Example& example : commit.examples) {
            const SignalValues values = scale_measures(example.measures);
            for (std::size_t index = 0; index < signal_count; ++index)
                choice.features.push_back(signal_table[index].stage <= stage ? values[index] : 0);
            choice.credits.push_back(example.credit);
        }
        if (std::ranges::any_of(choice.credits, [](float credit) { return credit > 0; }))
            choices.push_back(std::move(choice));
    }
    return choices;
}

/// For each test, the choice between "modified" and "unmodified", whose features are all 0.
std::vector<OptionSet> build_score_choices(const std::vector<ExampleCommit>& commits, const Weights& weights) {
    std::vector<OptionSet> choices;
    for (const ExampleCommit& commit : commits) {
        std::vector<float> logits;
        logits.reserve(commit.examples.size());
        for (const Example& example : commit.examples)
            logits.push_back(compute_logit(example.measures, weights.for_ranking));
        const float total = log_sum_exp(logits);
        for (std::size_t index = 0; index < logits.size(); ++index) {
            const float modified = commit.examples[index].credit > 0 ? 1 : 0;
            if (const float log_share = logits[index] - total; log_share >= std::log(min_shown_share))
                choices.push_back({{1, logits[index], log_share, 0, 0, 0}, {modified, 1 - modified}});
        }
    }
    return choices;
}

template <std::size_t Size>
void fit_into(std::array<float, Size>& weights, const std::vector<OptionSet>& choices, const ChoiceOptions& options) {
    const std::vector<double> fitted = fit_choices(choices, options);
    std::ranges::transform(fitted, weights.begin(), [](double weight) { return static_cast<float>(weight); });
}

} // namespace

Weights fit_weights(const std::vector<ExampleCommit>& commits) {
    const std::vector<OptionSet> choices = build_ranking_choices(commits, RankingStage::text);
    if (choices.empty())
        throw Error("the signals hold no modified test to learn from",
                    "Run `whichtests evaluate --signals FILE` on a repository with more history.");
    Weights weights;
    fit_into(weights.for_shortlist, build_ranking_choices(commits, RankingStage::shortlist), ranking_options);
    fit_into(weights.for_ranking, choices, ranking_options);
    fit_into(weights.for_score, build_score_choices(commits, weights), score_options);
    return weights;
}

} // namespace whichtests
