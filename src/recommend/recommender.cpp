#include "recommend/recommender.h"

#include "recommend/baselines.h"
#include "recommend/explanation.h"
#include "recommend/outline_signals.h"

#include <algorithm>
#include <numeric>

namespace whichtests {
namespace {

constexpr std::size_t shortlist_size = 120;
constexpr float min_confident_score = 0.15F;

/// The positions of the `count` largest, largest first; the earlier of equals.
std::vector<std::size_t> find_top_indexes(const std::vector<float>& logits, std::size_t count) {
    std::vector<std::size_t> order(logits.size());
    std::iota(order.begin(), order.end(), 0);
    const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
    std::partial_sort(order.begin(), end, order.end(), [&](std::size_t one, std::size_t other) {
        return logits[one] != logits[other] ? logits[one] > logits[other] : one < other;
    });
    order.erase(end, order.end());
    return order;
}

std::vector<float> compute_logits(const FeatureMatrix& matrix, const SignalValues& weights) {
    return matrix.get_candidates() |
           std::views::transform([&](const CandidateRow& row) { return compute_logit(row.measures, weights); }) |
           std::ranges::to<std::vector>();
}

} // namespace

Recommender::Recommender(const Snapshot& before, const History& history, const Weights& weights)
    : m_before(before), m_history(history), m_weights(weights), m_index(before), m_graph(m_index), m_reader(before),
      m_history_signals(m_index, history), m_text_signals(m_index, m_reader) {}

Ranking Recommender::rank(Ranker ranker, ChangedUnits changed_units, std::size_t top, const Filter& allowed) {
    if (ranker == Ranker::combined)
        return select_best(build_shortlist(changed_units, top), top, allowed);
    std::vector<Recommendation> tests = ranker == Ranker::trec ? rank_by_links(m_history, m_before, changed_units)
                                                               : rank_by_calls(m_index, changed_units);
    const bool has_related_test = !tests.empty();
    std::erase_if(tests, [&](const Recommendation& recommendation) { return !allowed(recommendation.test); });
    tests.resize(std::min(tests.size(), top));
    return {std::move(tests), has_related_test};
}

FeatureMatrix Recommender::build_shortlist(ChangedUnits changed_units, std::size_t top) {
    FeatureMatrix matrix(m_index.tests().size());
    add_structure_signals(m_index, m_graph, changed_units, matrix);
    add_name_signals(m_index, changed_units, matrix);
    m_history_signals.add_cochanges(changed_units, matrix);
    m_history_signals.add_activity(matrix);
    add_size_signals(m_index, matrix);

    std::vector<TestNumber> likeliest;
    for (const std::size_t row :
         find_top_indexes(compute_logits(matrix, m_weights.for_shortlist), std::max(shortlist_size, top)))
        likeliest.push_back(matrix.get_candidates()[row].test);
    matrix.retain(likeliest);
    m_text_signals.add(changed_units, matrix);
    return matrix;
}

Ranking Recommender::select_best(const FeatureMatrix& matrix, std::size_t top, const Filter& allowed) const {
    const std::vector<float> logits = compute_logits(matrix, m_weights.for_ranking);
    const float total = log_sum_exp(logits);
    Ranking best;
    for (const std::size_t row : find_top_indexes(logits, logits.size())) {
        if (best.tests.size() == top)
            break;
        const TestNumber test = matrix.get_candidates()[row].test;
        UnitRef unit_ref = m_index.get_test_ref(test);
        Explanation explanation = explain_ranking(matrix, test);
        best.has_related_test |= explanation.concerns_changed_code;
        if (explanation.reasons.empty() || !allowed(unit_ref))
            continue;
        const float score = m_weights.compute_score(logits[row], logits[row] - total);
        const bool weak = score < min_confident_score || !explanation.concerns_changed_code;
        best.tests.push_back({std::move(unit_ref), score, weak, std::move(explanation.reasons)});
    }
    return best;
}

} // namespace whichtests
