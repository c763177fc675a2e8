#include "cli/recommendation_text.h"

#include "cli/output.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

using AdviceRows = std::vector<std::vector<Span>>;

Span make_score_span(const RecommendationSet& recommendations, const Recommendation& test) {
    if (recommendations.ranker != Ranker::combined)
        return std::format("{:.0f}x", test.score);
    return {std::format("{:2.0f}%", std::clamp(100 * test.score, 1.0, 99.0)), test.weak ? Style::dim : Style::bold};
}

std::string format_marked_name(const Recommendation& test) {
    return format_unit_name(test.test) + (test.weak ? " (weak guess)" : "");
}

void print_with_reasons(const Terminal& terminal, const RecommendationSet& recommendations) {
    for (const Recommendation& test : recommendations.tests) {
        terminal.line({"  ",
                       make_score_span(recommendations, test),
                       "  ",
                       {format_marked_name(test), test.weak ? Style::plain : Style::bold},
                       "  ",
                       format_location(test.test)});
        for (const std::string& reason : test.reasons)
            terminal.line({{"       " + reason, Style::dim}});
    }
}

AdviceRows make_test_rows(const RecommendationSet& recommendations, const std::vector<Recommendation>& tests) {
    AdviceRows rows;
    for (const Recommendation& test : tests)
        rows.push_back({make_score_span(recommendations, test),
                        format_marked_name(test),
                        format_location(test.test),
                        {test.reasons.front(), Style::dim}});
    return rows;
}

void print_test_homes(const Terminal& terminal, const RecommendationSet& recommendations, std::size_t limit) {
    std::map<std::string_view, std::vector<const UnitRef*>> methods;
    for (const MethodRecommendations& method : recommendations.methods)
        if (!method.test_file.empty())
            methods[method.test_file].push_back(&method.method);
    std::size_t shown = 0;
    for (const auto& [file, refs] : methods) {
        if (shown++ == limit) {
            terminal.line({{"  and in " + format_count(methods.size() - limit, "more file"), Style::dim}});
            break;
        }
        const std::string others = refs.size() == 1 ? "" : " and " + format_count(refs.size() - 1, "other method");
        terminal.line(
            {std::format("  A new test for {}{} belongs in {}", format_unit_name(*refs.front()), others, file)});
    }
}

bool print_if_empty(const Terminal& terminal, const RecommendationSet& recommendations) {
    const bool empty = recommendations.tests.empty() && recommendations.methods.empty();
    if (empty)
        terminal.line({{"  None: nothing in the change calls for another edit of a test.", Style::dim}});
    return empty;
}

} // namespace

void print_advice_briefly(const Terminal& terminal, const RecommendationSet& recommendations) {
    constexpr std::size_t max_files = 3;
    if (print_if_empty(terminal, recommendations))
        return;
    // Weak guesses get the room only where there is nothing better.
    std::vector<Recommendation> tests = recommendations.tests;
    std::erase_if(tests, [](const Recommendation& test) { return test.weak; });
    terminal.table(make_test_rows(recommendations, tests.empty() ? recommendations.tests : tests));
    print_test_homes(terminal, recommendations, max_files);
}

void print_advice(const Terminal& terminal, const RecommendationSet& recommendations) {
    terminal.line({{"Tests to modify", Style::bold}});
    if (print_if_empty(terminal, recommendations))
        return;
    print_with_reasons(terminal, recommendations);
    if (recommendations.methods.size() < 2) {
        print_test_homes(terminal, recommendations, 1);
        return;
    }
    for (const MethodRecommendations& method : recommendations.methods) {
        terminal.line();
        terminal.line({"For ", {format_unit_name(method.method), Style::bold}, "  ", format_location(method.method)});
        terminal.table(make_test_rows(recommendations, method.tests));
        if (!method.test_file.empty())
            terminal.line({"  A new test belongs in " + method.test_file});
    }
}

} // namespace whichtests
