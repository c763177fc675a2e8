#include "cli/gap_text.h"
#include "cli/output.h"
#include "cli/range_options.h"
#include "cli/recommendation_text.h"
#include "cli/selection.h"

namespace whichtests {
namespace {

struct Summary {
    Range range;
    RecommendationSet recommendations;
    Selection selection;
    GapAnalysis gaps;
};

void print_summary(const Terminal& terminal, const Summary& answers) {
    constexpr std::size_t rows = 5;
    const auto heading = [&](const char* title, const char* command) {
        terminal.line();
        terminal.line({{title, Style::bold}, {std::string("  (whichtests ") + command + ")", Style::dim}});
    };
    terminal.line({{format_range(answers.range), Style::dim}});
    heading("Tests to modify", "recommend");
    print_advice_briefly(terminal, answers.recommendations);
    heading("Tests to run", "impacted");
    print_selection(terminal, answers.selection, rows);
    heading("Untested changes", "gaps");
    print_gaps(terminal, answers.gaps, rows);
}

void write_summary(JsonWriter& json, const Summary& answers) {
    write_range(json, answers.range);
    json.objects("modify", answers.recommendations.tests,
                 [&](const Recommendation& test) { write_unit(json, test.test); });
    json.objects("run", answers.selection.tests, [&](const TestCase& test) { json.field("id", test.id); });
    json.field("changed", answers.gaps.counts().changed);
    json.field("gaps", answers.gaps.counts().gaps);
}

int run_summary(Session& session) {
    Workspace& workspace = session.workspace();
    const Range range = get_range(session);
    const Summary answers{range, recommend_tests(workspace, range, compare(*range.before, *range.after)),
                          select_session_tests(session, std::nullopt), analyse_gaps(workspace, range, {})};
    if (session.arguments.format == "json")
        print_json(session.terminal, [&](JsonWriter& json) { write_summary(json, answers); });
    else
        print_summary(session.terminal, answers);
    return 0;
}

Command describe_summary() {
    return {.summary = "One screen for the change: tests to modify, tests to run and gaps",
            .options = with_range_options(),
            .run = run_summary};
}

const Registered<Command> summary_registration(describe_summary);

} // namespace
} // namespace whichtests
