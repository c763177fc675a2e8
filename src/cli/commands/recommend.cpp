#include "cli/history_text.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "cli/recommendation_json.h"
#include "cli/recommendation_text.h"
#include "cli/weights_option.h"
#include "util/error.h"

namespace whichtests {
namespace {

Ranker find_ranker(const std::string& name) {
    return *std::ranges::find(all_rankers, name, [](Ranker ranker) { return get_name(ranker); });
}

void write_advice(JsonWriter& json, const RecommendationSet& recommendations) {
    json.field("ranker", get_name(recommendations.ranker));
    write_recommendations(json, recommendations.tests);
    json.objects("methods", recommendations.methods, [&](const MethodRecommendations& method) {
        write_unit(json, method.method);
        write_recommendations(json, method.tests);
        if (!method.test_file.empty())
            json.field("test_file", method.test_file);
    });
}

int run_recommend(Session& session) {
    const Arguments& arguments = session.arguments;
    const Weights weights = load_weights(arguments);
    RecommendOptions options{.weights = &weights};
    options.top = arguments.count("--top", options.top);
    if (const auto name = arguments.value("--ranker"))
        options.ranker = find_ranker(*name);

    const Range range = get_range(session);
    const RecommendationSet recommendations =
        recommend_tests(session.workspace(), range, compare(*range.before, *range.after), options);
    if (session.workspace().repository().is_shallow())
        note_missing_history(session.terminal, History::mine(session.workspace(), std::nullopt, range.base));
    if (arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            write_range(json, range);
            write_advice(json, recommendations);
        });
    } else {
        session.terminal.line({{format_range(range), Style::dim}});
        print_advice(session.terminal, recommendations);
    }
    return 0;
}

Command describe_recommend() {
    return {.name = "recommend",
            .position = 20,
            .summary = "Which existing tests to modify",
            .options = with_range_options(
                {{"--top", "N", "How many tests to name (default: 5)", PositiveInteger{}},
                 {"--ranker", "NAME", "combined (default), trec or callers", Choices{"combined", "trec", "callers"}},
                 make_weights_option()}),
            .run = run_recommend};
}

const Registered<Command> recommend_registration(describe_recommend);

} // namespace
} // namespace whichtests
