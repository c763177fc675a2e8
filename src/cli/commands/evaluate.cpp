#include "cli/history_text.h"
#include "cli/output.h"
#include "cli/recommendation_json.h"
#include "cli/weights_option.h"
#include "recommend/evaluation.h"
#include "util/files.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

constexpr std::size_t default_replayed_commits = 200;

void write_evaluation(JsonWriter& json, const Evaluation& evaluation) {
    json.field("commits", evaluation.commits.size());
    json.objects("rankers", evaluation.results, [&](const RankerResult& result) {
        json.field("name", get_name(result.ranker));
        for (std::size_t depth = 0; depth < recall_depths.size(); ++depth)
            json.field(std::format("recall_at_{}", recall_depths[depth]), result.recall[depth]);
        json.field("mean_reciprocal_rank", result.reciprocal_rank);
    });
    json.objects("replays", evaluation.commits, [&](const ReplayedCommit& commit) {
        json.field("commit", commit.id.hex());
        json.objects("modified", commit.modified_tests, [&](const UnitRef& test) { write_unit(json, test); });
        for (std::size_t at = 0; at < all_rankers.size(); ++at)
            json.key(get_name(all_rankers[at])).object([&] { write_recommendations(json, commit.rankings[at]); });
    });
}

void print_evaluation(const Terminal& terminal, const Evaluation& evaluation) {
    if (evaluation.commits.empty()) {
        terminal.line({"Nothing to replay: no commit modifies 1 to 10 methods together with 1 to 5 existing tests."});
        return;
    }
    terminal.line({std::format("Replayed {} that modified both code and existing tests",
                               format_count(evaluation.commits.size(), "commit"))});
    std::vector<std::vector<Span>> rows = {{{"Ranker", Style::dim}}};
    for (const std::size_t depth : recall_depths)
        rows.back().emplace_back(std::format("Recall at {}", depth), Style::dim);
    rows.back().emplace_back("Mean reciprocal rank", Style::dim);
    for (const RankerResult& result : evaluation.results) {
        rows.push_back({std::string(get_name(result.ranker))});
        for (const double recall : result.recall)
            rows.back().emplace_back(std::format("{:5.1f}%", 100 * recall));
        rows.back().emplace_back(std::format("{:.3f}", result.reciprocal_rank));
    }
    terminal.table(rows);
}

int run_evaluate(Session& session) {
    const Arguments& arguments = session.arguments;
    const Weights weights = load_weights(arguments);
    const auto signals_file = arguments.value("--signals");
    const EvaluationOptions options{.max_commits = arguments.count("--commits", default_replayed_commits),
                                    .weights = &weights,
                                    .keep_examples = signals_file.has_value()};
    Workspace& workspace = session.workspace();
    const Repository& repository = workspace.repository();
    const auto head = arguments.value("--head");
    const History history = History::mine(workspace, std::nullopt,
                                          head ? repository.resolve(*head) : repository.head().value_or(ObjectId{}));
    note_missing_history(session.terminal, history);

    const Evaluation evaluation = evaluate(workspace, history, options);
    if (signals_file)
        write_file(*signals_file, format_examples(evaluation.examples));
    if (arguments.format == "json")
        print_json(session.terminal, [&](JsonWriter& json) { write_evaluation(json, evaluation); });
    else
        print_evaluation(session.terminal, evaluation);
    return 0;
}

Command describe_evaluate() {
    return {.name = "evaluate",
            .position = 82,
            .summary = "Replay this repository's history and report each ranker's recall",
            .options = {{"--head", "REV", "The newest commit to replay (default: HEAD)"},
                        {"--commits", "N", "How many commits to replay at most (default: 200)", PositiveInteger{}},
                        {"--signals", "FILE", "Also write what was measured of each test, for `whichtests fit`"},
                        make_weights_option()},
            .run = run_evaluate};
}

const Registered<Command> evaluate_registration(describe_evaluate);

} // namespace
} // namespace whichtests
