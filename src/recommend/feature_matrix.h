#pragma once

#include "recommend/signals.h"
#include "recommend/test_index.h"

#include <string_view>
#include <vector>

namespace whichtests {

/// The arguments of a signal's reason template. The texts must outlive the matrix.
struct ReasonArguments {
    std::string_view subject{};
    std::string_view detail{};
    std::size_t count = 0;
};

struct CandidateRow {
    TestNumber test = 0;
    SignalValues measures{}; ///< Before scale_measures().
};

/// The signals of the candidate tests of one ranking.
class FeatureMatrix {
public:
    explicit FeatureMatrix(std::size_t test_count) : m_rows(test_count, no_row) {}

    /// Adds to a signal. This makes the test a candidate, as set_at_least() does.
    void add(TestNumber test, Signal signal, float amount, const ReasonArguments& arguments = {});
    /// Raises a signal to at least `level`.
    void set_at_least(TestNumber test, Signal signal, float level, const ReasonArguments& arguments = {});
    /// Removes all other candidates.
    void retain(const std::vector<TestNumber>& tests);

    const std::vector<CandidateRow>& get_candidates() const { return m_candidates; }
    /// The arguments that came with the largest amount or level; null if none did.
    const ReasonArguments* find_reason_arguments(TestNumber test, Signal signal) const;

private:
    static constexpr std::uint32_t no_row = ~std::uint32_t{0};
    struct ReasonEntry {
        TestNumber test;
        Signal signal;
        float logit;
        ReasonArguments arguments;
    };

    float& get_cell(TestNumber test, Signal signal, float logit, const ReasonArguments& arguments);

    std::vector<std::uint32_t> m_rows;
    std::vector<CandidateRow> m_candidates;
    std::vector<ReasonEntry> m_reasons;
};

} // namespace whichtests
