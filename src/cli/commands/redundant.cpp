#include "cli/output.h"
#include "cli/selection.h"
#include "impact/redundancy.h"
#include "util/error.h"
#include "util/text.h"
#include "workspace/workspace.h"

#include <format>

#include <algorithm>
#include <numeric>

namespace whichtests {
namespace {

constexpr std::size_t redundant_rows = 20;

double sum_test_seconds(const std::vector<CoveringTest>& tests) {
    return std::accumulate(tests.begin(), tests.end(), 0.0,
                           [](double sum, const CoveringTest& covering) { return sum + covering.test.seconds; });
}

void print_redundancy_json(const Terminal& terminal, const Redundancy& redundancy) {
    print_json(terminal, [&](JsonWriter& json) {
        const auto write = [&](const CoveringTest& covering) {
            json.field("id", covering.test.id);
            json.field("seconds", covering.test.seconds);
            json.field("functions", covering.functions);
            json.field("unique_functions", covering.unique);
        };
        json.field("functions", redundancy.functions);
        json.objects("redundant", redundancy.redundant, write);
        json.objects("keep", redundancy.kept, write);
    });
}

void print_covering_tests(const Terminal& terminal, const std::vector<CoveringTest>& tests, std::size_t limit) {
    std::vector<std::vector<Span>> rows;
    for (const CoveringTest& covering : std::span(tests).first(std::min(limit, tests.size())))
        rows.push_back(
            {{covering.test.id, Style::bold},
             {format_duration(covering.test.seconds), Style::dim},
             format_count(covering.functions, "function") +
                 (covering.unique == 0 ? "" : std::format(", {} of them in no other test", covering.unique))});
    terminal.table(rows);
    if (tests.size() > rows.size())
        terminal.line({{std::format("  and {} more; --top shows them", tests.size() - rows.size()), Style::dim}});
}

void print_redundancy(const Terminal& terminal, const Redundancy& redundancy, std::size_t limit) {
    const double kept = sum_test_seconds(redundancy.kept);
    const double spare = sum_test_seconds(redundancy.redundant);
    terminal.line(
        {{std::format("Enough for the {} that tests execute: {}, {} of {}",
                      format_count(redundancy.functions, "function"), format_count(redundancy.kept.size(), "test"),
                      format_duration(kept), format_duration(kept + spare)),
          Style::bold}});
    print_covering_tests(terminal, redundancy.kept, limit);
    terminal.line();
    terminal.line({{std::format("Adding no coverage to those: {}, {}",
                                format_count(redundancy.redundant.size(), "test"), format_duration(spare)),
                    Style::bold}});
    print_covering_tests(terminal, redundancy.redundant, limit);
    if (!redundancy.redundant.empty())
        terminal.line({{"A test that executes the same functions can still check other cases.", Style::dim}});
}

int run_redundant(Session& session) {
    const std::size_t limit = session.arguments.count("--top", redundant_rows);
    Workspace& workspace = session.workspace();
    const Redundancy redundancy =
        find_redundancy(workspace.get_run_repository(), make_tested_tree(workspace, workspace.working_tree()));
    if (redundancy.kept.empty() && redundancy.redundant.empty())
        throw Error("no test has coverage of its own yet",
                    "Record the suite with `whichtests run --all -- COMMAND`, or import test-wise coverage.");
    if (session.arguments.format == "json")
        print_redundancy_json(session.terminal, redundancy);
    else
        print_redundancy(session.terminal, redundancy, limit);
    return 0;
}

Command describe_redundant() {
    return {.name = "redundant",
            .position = 60,
            .summary = "Tests that add no coverage, and a cheap subset that keeps it all",
            .options = {{"--top", "N", "How many tests of each list the text shows (default: 20)", PositiveInteger{}}},
            .run = run_redundant};
}

const Registered<Command> redundant_registration(describe_redundant);

} // namespace
} // namespace whichtests
