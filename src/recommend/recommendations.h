#pragma once

#include "changes/compare.h"
#include "workspace/range.h"

#include <array>
#include <string>
#include <vector>

namespace whichtests {

struct Weights;

enum class Ranker : std::uint8_t {
    combined, ///< The fitted model over all signals.
    trec,     ///< The paper's: links from earlier commits, by count and then by recency.
    callers,  ///< Tests that call a changed method, those in the file named after it first.
};

inline constexpr std::array all_rankers = {Ranker::combined, Ranker::trec, Ranker::callers};
std::string_view get_name(Ranker ranker);

struct Recommendation {
    UnitRef test;
    /// The probability that it is modified, in a change that modifies tests at all. For `trec` and `callers`, a count.
    double score = 0;
    bool weak = false;                  ///< A guess, which should be shown as one.
    std::vector<std::string> reasons{}; ///< Strongest first; never empty.
};

struct MethodRecommendations {
    UnitRef method;
    std::vector<Recommendation> tests;
    std::string test_file{}; ///< Where a new test belongs if no existing one fits, else empty. It need not exist yet.
};

/// Units are those of the new snapshot. Tests that the change already edits are left out.
struct RecommendationSet {
    Ranker ranker = Ranker::combined;
    std::vector<Recommendation> tests{}; ///< The best for the whole change.
    std::vector<MethodRecommendations>
        methods{}; ///< Each changed method without an added or modified test, by path and line.
};

struct RecommendOptions {
    Ranker ranker = Ranker::combined;
    std::size_t top = 5;
    const Weights* weights = nullptr; ///< Null for the built-in ones.
};

/// Which existing tests to modify. `comparison` is that of the range's two snapshots.
RecommendationSet recommend_tests(Workspace& workspace, const Range& range, const Comparison& comparison,
                                  const RecommendOptions& options = {});

} // namespace whichtests
