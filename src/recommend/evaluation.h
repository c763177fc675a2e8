#pragma once

#include "history/history.h"
#include "recommend/examples.h"
#include "recommend/recommendations.h"

namespace whichtests {

inline constexpr std::array<std::size_t, 3> recall_depths = {1, 5, 10};

/// Means over the commits, from 0 to 1.
struct RankerResult {
    Ranker ranker = Ranker::combined;
    std::array<double, recall_depths.size()> recall{};
    double reciprocal_rank = 0; ///< Of the first modified test; 0 if none is among the first 100.
};

struct ReplayedCommit {
    ObjectId id;
    std::vector<UnitRef> modified_tests;
    std::array<std::vector<Recommendation>, all_rankers.size()> rankings{}; ///< Each ranker's first ten.
};

struct Evaluation {
    std::vector<ReplayedCommit> commits; ///< Newest first.
    std::array<RankerResult, all_rankers.size()> results;
    std::vector<ExampleCommit> examples;
};

struct EvaluationOptions {
    std::size_t max_commits = 0;
    const Weights* weights = nullptr;
    bool keep_examples = false;
};

/// Replays the newest commits that modified both code and existing tests; see replay_commit(). Recorded runs are left
/// out, since they know of later tests.
Evaluation evaluate(Workspace& workspace, const History& history, const EvaluationOptions& options);

bool contains_test(const UnitRef& test, const std::vector<UnitRef>& tests);

} // namespace whichtests
