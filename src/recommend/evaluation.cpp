#include "recommend/evaluation.h"

#include "recommend/recommender.h"
#include "recommend/replay.h"

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::size_t max_rank = 100;

void add_ranking(const std::vector<Recommendation>& ranking, const std::vector<UnitRef>& modified, RankerResult& sums) {
    double reciprocal_rank = 0;
    for (std::size_t position = 0; position < ranking.size(); ++position) {
        if (!contains_test(ranking[position].test, modified))
            continue;
        reciprocal_rank = std::max(reciprocal_rank, 1 / static_cast<double>(position + 1));
        for (std::size_t depth = 0; depth < recall_depths.size(); ++depth)
            sums.recall[depth] += position < recall_depths[depth] ? 1 / static_cast<double>(modified.size()) : 0;
    }
    sums.reciprocal_rank += reciprocal_rank;
}

std::vector<Example> collect_examples(const FeatureMatrix& matrix, const TestIndex& index,
                                      const std::vector<UnitRef>& modified) {
    std::vector<Example> examples;
    for (const CandidateRow& row : matrix.get_candidates()) {
        const bool is_modified = contains_test(index.get_test_ref(row.test), modified);
        examples.push_back({is_modified ? 1 / static_cast<float>(modified.size()) : 0, row.measures});
    }
    return examples;
}

void add_replay(const ObjectId& id, const Replay& replay, const History& history, const EvaluationOptions& options,
                Evaluation& evaluation) {
    Recommender recommender(*replay.before, history.restrict_to_ancestors(replay.parent), *options.weights);
    SourceReader after_reader(replay.after);
    const std::vector<ChangedUnit> changed_units =
        collect_changed_units(replay.comparison.changes, recommender.get_reader(), after_reader);
    const FeatureMatrix matrix = recommender.build_shortlist(changed_units, max_rank);
    const auto any_test = [](const UnitRef&) { return true; };

    ReplayedCommit& commit = evaluation.commits.emplace_back(ReplayedCommit{id, replay.modified_tests});
    for (std::size_t index = 0; index < all_rankers.size(); ++index) {
        std::vector<Recommendation>& ranking = commit.rankings[index];
        ranking = all_rankers[index] == Ranker::combined
                      ? recommender.select_best(matrix, max_rank, any_test).tests
                      : recommender.rank(all_rankers[index], changed_units, max_rank, any_test).tests;
        add_ranking(ranking, replay.modified_tests, evaluation.results[index]);
        ranking.resize(std::min(ranking.size(), recall_depths.back()));
    }
    if (options.keep_examples)
        evaluation.examples.push_back(
            {id.short_hex(), collect_examples(matrix, recommender.get_index(), replay.modified_tests)});
}

} // namespace

bool contains_test(const UnitRef& test, const std::vector<UnitRef>& tests) {
    return std::ranges::any_of(
        tests, [&](const UnitRef& other) { return other.index == test.index && other.path() == test.path(); });
}

Evaluation evaluate(Workspace& workspace, const History& history, const EvaluationOptions& options) {
    Evaluation evaluation;
    for (auto commit = static_cast<std::uint32_t>(history.commits().size());
         commit-- > 0 && evaluation.commits.size() < options.max_commits;)
        if (const auto replay = replay_commit(workspace, history, commit)) {
            add_replay(history.commits()[commit], *replay, history, options, evaluation);
            workspace.progress()("Replaying commits", evaluation.commits.size(), options.max_commits);
        }

    const auto count = static_cast<double>(std::max<std::size_t>(evaluation.commits.size(), 1));
    for (std::size_t index = 0; index < all_rankers.size(); ++index) {
        RankerResult& result = evaluation.results[index];
        result.ranker = all_rankers[index];
        result.reciprocal_rank /= count;
        for (double& recall : result.recall)
            recall /= count;
    }
    return evaluation;
}

} // namespace whichtests
