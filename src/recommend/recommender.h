#pragma once

#include "recommend/call_graph.h"
#include "recommend/history_signals.h"
#include "recommend/recommendations.h"
#include "recommend/text_signals.h"
#include "recommend/weights.h"

#include <functional>

namespace whichtests {

struct Ranking {
    std::vector<Recommendation> tests;
    bool has_related_test = false; ///< One of the best tests has a reason that concerns the changed code itself, even
                                   ///< if it was filtered out.
};

/// Ranks the tests that exist before a change. All that it knows of tests comes from the snapshot before the change
/// and from the history up to it, so the change's own tests cannot reach a ranking. Units are in that snapshot.
class Recommender {
public:
    /// Says whether a test may be recommended.
    using Filter = std::function<bool(const UnitRef& test)>;

    Recommender(const Snapshot& before, const History& history, const Weights& weights);

    const TestIndex& get_index() const { return m_index; }
    SourceReader& get_reader() { return m_reader; }

    Ranking rank(Ranker ranker, ChangedUnits changed_units, std::size_t top, const Filter& allowed);
    /// The likeliest tests by the signals that need no text, with all of their signals. At least `top`, if there are
    /// so many.
    FeatureMatrix build_shortlist(ChangedUnits changed_units, std::size_t top);
    Ranking select_best(const FeatureMatrix& matrix, std::size_t top, const Filter& allowed) const;

private:
    const Snapshot& m_before;
    History m_history;
    const Weights& m_weights;
    TestIndex m_index;
    CallGraph m_graph;
    SourceReader m_reader;
    HistorySignals m_history_signals;
    TextSignals m_text_signals;
};

} // namespace whichtests
