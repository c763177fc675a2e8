#include "cli/selection.h"

#include "cli/output.h"
#include "cli/range_options.h"
#include "environment/environment.h"
#include "git/disk_blob.h"
#include "syntax/parse.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <expected>
#include <format>

#include <algorithm>

namespace whichtests {
namespace {

const Setting always_setting("tests.always", Setting::Type::texts);

std::expected<Budget, std::string> parse_budget(const std::string& text) {
    static const Regex form(R"(^(\d*\.?\d+) ?(%|ms|s|m|min|h|)$)");
    static const std::map<std::string, double> seconds_in{{"%", 1},  {"ms", 0.001}, {"s", 1},   {"", 1},
                                                          {"m", 60}, {"min", 60},   {"h", 3600}};
    const std::vector<std::string> match = form.find_first_match(text);
    const double amount = match.empty() ? 0 : parse_number(match[1]).value_or(0);
    if (amount <= 0 || (match[2] == "%" && amount > 100))
        return std::unexpected("expected a positive time (90s, 5m, 1h) or a share of the suite's time (2%)");
    return Budget{amount * seconds_in.at(match[2]), match[2] == "%"};
}

std::expected<Shard, std::string> parse_shard(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, '/');
    const std::int64_t number = parse_integer(parts.front()).value_or(0);
    const std::int64_t count = parts.size() == 2 ? parse_integer(parts.back()).value_or(0) : 0;
    if (number < 1 || number > count)
        return std::unexpected("expected I/N with I from 1 to N, such as 2/4");
    return Shard{static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

Order parse_order(const std::string& text) {
    static const std::map<std::string, Order> orders{
        {"likely", Order::likely}, {"greedy", Order::greedy}, {"shortest", Order::shortest}};
    return orders.at(text);
}

SelectionRequest make_selection_request(Session& session) {
    const Arguments& arguments = session.arguments;
    SelectionRequest request;
    request.everything = arguments.has("--all");
    request.order = parse_order(arguments.value("--order").value_or("likely"));
    if (const auto budget = arguments.value("--budget"))
        request.budget = parse_budget(*budget).value();
    if (const auto shard = arguments.value("--shard"))
        request.shard = parse_shard(*shard).value();
    request.always = session.workspace().settings().texts(always_setting);
    for (const std::string& pattern : arguments.values("--always"))
        request.always.push_back(pattern);
    return request;
}

void print_test_cases(const Terminal& terminal, const std::vector<TestCase>& tests, std::size_t limit) {
    std::vector<std::vector<Span>> rows;
    for (const TestCase& test : std::span(tests).first(std::min(limit, tests.size())))
        rows.push_back({{test.id, Style::bold},
                        {test.is_recorded() && test.seconds > 0 ? format_duration(test.seconds) : "", Style::dim},
                        test.reasons.front()});
    terminal.table(rows);
    if (tests.size() > rows.size())
        terminal.line({{std::format("  and {} more", tests.size() - rows.size()), Style::dim}});
}

} // namespace

std::vector<Option> with_selection_options(std::vector<Option> options) {
    options.insert(options.begin(),
                   {{"--budget", "TIME", "Only the tests that fit into a time (90s, 5m) or a share of the suite's (2%)",
                     check_parses<parse_budget>},
                    {"--shard", "I/N", "Only the I-th of N parts of about equal duration, counted from 1",
                     check_parses<parse_shard>},
                    {"--always", "GLOB", "Also the tests whose ids match, whatever changed; may be repeated"},
                    {"--order", "NAME", "likely (failures first; the default), greedy (coverage first) or shortest",
                     Choices{"likely", "greedy", "shortest"}}});
    std::vector<Option> all = with_range_options(std::move(options));
    all.front().help =
        "Select for the change from this commit on (default: for all that differs from each test's last run)";
    return all;
}

TestedTree make_tested_tree(Workspace& workspace, const Snapshot& files) {
    const std::string& root = workspace.repository().root();
    auto on_disk = std::make_shared<std::map<std::string, ObjectId>>();
    const auto is_committed = [&workspace](std::string_view path) {
        return workspace.snapshot(workspace.repository().head().value_or(ObjectId{})).find(path).has_value();
    };
    const auto ignored_file_differs = [root, on_disk](const FileEntry& file) {
        const auto [entry, is_new] = on_disk->try_emplace(file.path);
        if (is_new && !root.empty())
            entry->second = hash_file_blob(join_path(root, file.path));
        return entry->second != file.blob;
    };
    const auto environment = std::make_shared<Environment>(root, workspace.cache());
    return {.files = &files,
            .is_committed = is_committed,
            .ignored_file_differs = ignored_file_differs,
            .environment_input_differs = [environment](const auto& input) { return environment->differs(input); }};
}

Selection select_session_tests(Session& session, const std::optional<Suite>& suite,
                               const std::vector<std::string>& always) {
    SelectionRequest request = make_selection_request(session);
    request.suite = suite;
    request.always.append_range(always);
    Workspace& workspace = session.workspace();
    const RangeRequest requested_range = get_range_request(session.arguments);
    const Snapshot* files = nullptr;
    if (requested_range.base || requested_range.commit) {
        const Range range = get_range(session);
        request.base = range.before;
        files = range.after;
    } else {
        files = requested_range.head ? &workspace.snapshot(workspace.repository().resolve(*requested_range.head))
                                     : &workspace.working_tree();
    }
    return select_tests(workspace.get_run_repository(), make_tested_tree(workspace, *files), request);
}

Selection select_range_tests(Session& session, const Range& range) {
    SelectionRequest request = make_selection_request(session);
    request.base = range.before;
    return select_tests(session.workspace().get_run_repository(), make_tested_tree(session.workspace(), *range.after),
                        request);
}

std::string format_selection_headline(const Selection& selection) {
    const std::size_t left_out = selection.skipped.size() + selection.deferred.size();
    const double seconds = get_total_seconds(selection.tests);
    const double saved = get_total_seconds(selection.skipped) + get_total_seconds(selection.deferred);
    if (selection.outcome == Extent::all && seconds == 0)
        return "All tests to run";
    if (selection.outcome == Extent::all)
        return std::format("All tests to run: {} in {}", selection.tests.size(), format_duration(seconds));
    if (selection.outcome == Extent::none)
        return left_out == 0 ? "No tests to run"
                             : std::format("No tests to run: skipping {} saves {}", format_count(left_out, "test"),
                                           format_duration(saved));
    if (selection.tests.empty())
        return "No recorded test to run, but the runner may find others";
    return std::format("{} of {} to run: {} of {}, which saves {}", selection.tests.size(),
                       format_count(selection.tests.size() + left_out, "test"), format_duration(seconds),
                       format_duration(seconds + saved), format_duration(saved));
}

void print_selection(const Terminal& terminal, const Selection& selection, std::size_t limit) {
    terminal.line(
        {{format_selection_headline(selection), selection.outcome == Extent::none ? Style::good : Style::bold}});
    print_test_cases(terminal, selection.tests, limit);
    if (!selection.deferred.empty())
        terminal.line({{std::format("  Left to other shards or over the budget: {}.",
                                    format_count(selection.deferred.size(), "impacted test")),
                        Style::warning}});
    for (const std::string& note : selection.notes)
        terminal.line({{"  " + note, Style::dim}});
    if (!selection.manual.empty()) {
        terminal.line({{format_count(selection.manual.size(), "manual test") + " to repeat", Style::bold}});
        print_test_cases(terminal, selection.manual, limit);
    }
}

} // namespace whichtests
