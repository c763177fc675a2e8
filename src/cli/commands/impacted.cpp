#include "cli/output.h"
#include "cli/range_options.h"
#include "cli/selection.h"
#include "runners/planned_tests.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

void write_test_case(JsonWriter& json, const TestCase& test) {
    json.field("id", test.id);
    json.field("seconds", test.seconds);
    json.field("reasons", test.reasons);
    json.field("recorded", test.is_recorded());
    if (!test.file.empty())
        json.field("file", test.file);
    if (test.unit)
        json.key("unit").object([&] { write_unit(json, test.unit); });
}

void print_selection_json(Session& session, const Selection& selection) {
    const RangeRequest requested_range = get_range_request(session.arguments);
    const std::optional<Range> range =
        requested_range.base || requested_range.commit ? std::optional(get_range(session)) : std::nullopt;
    print_json(session.terminal, [&](JsonWriter& json) {
        const auto write = [&](const TestCase& test) { write_test_case(json, test); };
        if (range)
            write_range(json, *range);
        json.field("outcome", get_name(selection.outcome));
        json.objects("tests", selection.tests, write);
        json.objects("deferred", selection.deferred, write);
        json.objects("manual", selection.manual, write);
        json.field("skipped", selection.skipped.size());
        json.field("seconds", get_total_seconds(selection.tests));
        json.field("saved_seconds", get_total_seconds(selection.skipped) + get_total_seconds(selection.deferred));
        json.field("notes", selection.notes);
    });
}

std::string format_filter(const TestFilter& filter, const Selection& selection) {
    if (selection.outcome == Extent::none)
        return filter.nothing;
    if (selection.outcome == Extent::all || selection.tests.empty())
        return filter.everything;
    return filter.write(make_planned_tests(selection.tests));
}

/// Ids as far as they are known, even if they are all: scripts can use their order.
std::string format_id_list(const Selection& selection) {
    if (selection.outcome == Extent::none)
        return "NONE";
    const bool knows_tests =
        std::ranges::any_of(selection.tests, [](const TestCase& test) { return test.is_recorded(); });
    if (selection.tests.empty() || (selection.outcome == Extent::all && !knows_tests))
        return "ALL";
    std::vector<std::string> ids;
    ids.reserve(selection.tests.size());
    for (const TestCase& test : selection.tests)
        ids.push_back(replace_all(replace_all(test.id, "\n", "\\n"), "\r", "\\r"));
    return join(ids, "\n");
}

struct Explanation {
    std::string_view verdict;
    const TestCase* test;
};

/// The test with this id, or else all that it is a part of or a pattern for.
std::vector<Explanation> find_explanations(const Selection& selection, const std::string& query) {
    std::vector<Explanation> found;
    for (const auto& [verdict, tests] :
         {std::pair("selected", &selection.tests), std::pair("deferred", &selection.deferred),
          std::pair("skipped", &selection.skipped), std::pair("skipped", &selection.disabled),
          std::pair("manual", &selection.manual)}) {
        for (const TestCase& test : *tests) {
            if (test.id == query)
                return {{verdict, &test}};
            if (contains(test.id, query) || matches_wildcard(query, test.id))
                found.push_back({verdict, &test});
        }
    }
    if (found.empty())
        throw Error(std::format("no known test matches {}", query),
                    "Give its id, a part of it or a pattern. A test that no run has recorded is never skipped.");
    return found;
}

void print_explanations(Session& session, const Selection& selection, const std::string& query) {
    const std::vector<Explanation> found = find_explanations(selection, query);
    if (session.arguments.format == "json") {
        print_json(session.terminal, [&](JsonWriter& json) {
            json.objects("tests", found, [&](const Explanation& explanation) {
                write_test_case(json, *explanation.test);
                json.field("verdict", explanation.verdict);
                if (explanation.test->exemption)
                    json.field("exemption", get_name(*explanation.test->exemption));
            });
            json.objects("exempted_changes", selection.exempted_changes, [&](const ExemptedChange& change) {
                json.field("subject", change.subject);
                json.field("exemption", get_name(change.exemption));
            });
        });
        return;
    }
    for (const auto& [verdict, test] : found) {
        const std::string_view words =
            verdict == "deferred" ? "impacted, but over the budget or on another shard" : verdict;
        session.terminal.line({{test->id, Style::bold}, std::format(" is {}. It", words)});
        for (const std::string& reason : test->reasons)
            session.terminal.line({"  " + reason});
        if (test->exemption)
            session.terminal.line({{std::format("  Exemption: {}", get_name(*test->exemption)), Style::dim}});
    }
    std::vector<std::vector<Span>> rows;
    rows.reserve(selection.exempted_changes.size());
    for (const ExemptedChange& change : selection.exempted_changes)
        rows.push_back({change.subject, {std::string(get_name(change.exemption)), Style::dim}});
    if (!rows.empty())
        session.terminal.line({{"Exempted changes", Style::bold}});
    session.terminal.table(rows);
}

int run_impacted(Session& session) {
    const std::string& format = session.arguments.format;
    const std::optional<std::string> explained = session.arguments.value("--explain");
    if (explained && format != "text" && format != "json")
        throw Error(std::format("--explain has no {} format", format), "Use --format text or --format json.");
    const Selection selection = select_session_tests(session, std::nullopt);
    if (explained) {
        print_explanations(session, selection, *explained);
    } else if (format == "json") {
        print_selection_json(session, selection);
    } else if (format == "text") {
        if (session.arguments.has("--base") || session.arguments.has("--commit"))
            session.terminal.line({{format_range(get_range(session)), Style::dim}});
        print_selection(session.terminal, selection, SIZE_MAX);
    } else {
        const auto& filters = Registered<TestFilter>::all();
        const auto filter =
            std::ranges::find_if(filters, [&](const TestFilter& known) { return known.name == format; });
        const std::string text =
            filter == filters.end() ? format_id_list(selection) : format_filter(*filter, selection);
        session.terminal.write(text.ends_with('\n') ? text : text + '\n');
    }
    return 0;
}

Command describe_impacted() {
    std::vector<std::string> formats;
    for (const TestFilter& filter : Registered<TestFilter>::all())
        formats.push_back(filter.name);
    std::ranges::sort(formats);
    formats.insert(formats.begin(), {"text", "json", "list"});
    return {.name = "impacted",
            .position = 30,
            .summary = "Which tests to run, in order, and why",
            .options = with_selection_options({{"--explain", "TEST", "Say why a test is selected or skipped"}}),
            .formats = std::move(formats),
            .run = run_impacted};
}

const Registered<Command> impacted_registration(describe_impacted);

} // namespace
} // namespace whichtests
