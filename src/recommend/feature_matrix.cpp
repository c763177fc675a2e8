#include "recommend/feature_matrix.h"

#include <algorithm>

namespace whichtests {

float& FeatureMatrix::get_cell(TestNumber test, Signal signal, float logit, const ReasonArguments& arguments) {
    if (m_rows[test] == no_row) {
        m_rows[test] = static_cast<std::uint32_t>(m_candidates.size());
        m_candidates.push_back({test});
    }
    if (!arguments.subject.empty() || !arguments.detail.empty())
        m_reasons.push_back({test, signal, logit, arguments});
    return m_candidates[m_rows[test]].measures[signal.index];
}

void FeatureMatrix::add(TestNumber test, Signal signal, float amount, const ReasonArguments& arguments) {
    get_cell(test, signal, amount, arguments) += amount;
}

void FeatureMatrix::set_at_least(TestNumber test, Signal signal, float level, const ReasonArguments& arguments) {
    float& value = get_cell(test, signal, level, arguments);
    value = std::max(value, level);
}

void FeatureMatrix::retain(const std::vector<TestNumber>& tests) {
    std::vector<CandidateRow> kept;
    kept.reserve(tests.size());
    for (const TestNumber test : tests)
        kept.push_back(m_candidates[m_rows[test]]);
    for (const CandidateRow& row : m_candidates)
        m_rows[row.test] = no_row;
    m_candidates = std::move(kept);
    for (std::uint32_t row = 0; row < m_candidates.size(); ++row)
        m_rows[m_candidates[row].test] = row;
    std::erase_if(m_reasons, [&](const ReasonEntry& entry) { return m_rows[entry.test] == no_row; });
}

const ReasonArguments* FeatureMatrix::find_reason_arguments(TestNumber test, Signal signal) const {
    const ReasonEntry* best = nullptr;
    for (const ReasonEntry& entry : m_reasons)
        if (entry.test == test && entry.signal.index == signal.index && (!best || entry.logit > best->logit))
            best = &entry;
    return best != nullptr ? &best->arguments : nullptr;
}

} // namespace whichtests
