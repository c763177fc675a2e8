#include "cli/run_report.h"

#include "util/error.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <unordered_set>

namespace whichtests {
namespace {

std::string format_first_names(const std::vector<std::string>& names) {
    constexpr std::ptrdiff_t max_shown_count = 5;
    if (std::ssize(names) <= max_shown_count)
        return join(names, ", ");
    return std::format("{} and {} more", join({names.begin(), names.begin() + max_shown_count}, ", "),
                       std::ssize(names) - max_shown_count);
}

std::vector<std::string> list_test_case_ids(const std::vector<TestCase>& tests) {
    std::vector<std::string> ids;
    ids.reserve(tests.size());
    for (const auto& test : tests)
        ids.push_back(test.id);
    return ids;
}

std::unordered_set<std::string_view> collect_excluded_ids(const Selection& selection) {
    std::unordered_set<std::string_view> ids;
    for (const auto* tests : {&selection.skipped, &selection.deferred})
        for (const auto& test : *tests)
            ids.insert(test.id);
    return ids;
}

std::string_view get_outcome_name(Outcome outcome) {
    if (outcome == Outcome::passed)
        return "passed";
    return outcome == Outcome::failed ? "failed" : "skipped";
}

std::string format_executed_tests(const SuiteResult& result) {
    double seconds = 0;
    std::size_t failed = 0;
    for (const auto& test : result.executed) {
        seconds += test.seconds;
        failed += test.outcome == Outcome::failed ? 1 : 0;
    }
    return std::format("ran {} in {}{}", format_count(result.executed.size(), "test"), format_duration(seconds),
                       failed > 0 ? std::format(", {} failed", failed) : "");
}

std::string format_savings(const RunReport& report) {
    const auto& selection = report.selection;
    std::vector<std::string> parts;
    if (!selection.skipped.empty())
        parts.push_back(format_count(selection.skipped.size(), "unaffected test"));
    if (!selection.deferred.empty())
        parts.push_back(std::format("{} for the budget or other shards", selection.deferred.size()));
    if (parts.empty())
        return "";
    return std::format("; {} {} and saved about {}", report.audit ? "selection would have skipped" : "skipped",
                       join(parts, " and "), format_duration(report.get_saved_seconds()));
}

void print_audit_result(const Terminal& terminal, const RunReport& report) {
    const auto missed = report.find_missed_failures();
    if (report.result.failed_outside_tests && !report.starts_runner)
        terminal.note("whichtests: audit: selection would have missed the failure of the command");
    else if (missed.empty())
        terminal.note("whichtests: audit: selection would have missed no failure");
    for (const auto& id : missed)
        terminal.note(std::format("whichtests: audit: selection would have missed the failure of {}", id));
}

} // namespace

std::vector<std::string> RunReport::find_missed_failures() const {
    const std::unordered_set<std::string> skipped(std::from_range, list_test_case_ids(selection.skipped));
    const auto excluded = collect_excluded_ids(selection);
    std::vector<std::string> ids;
    for (const auto& test : result.executed)
        if (test.outcome == Outcome::failed &&
            (excluded.contains(test.id) ? skipped.contains(test.id) : !starts_runner))
            ids.push_back(test.id);
    return ids;
}

double RunReport::get_saved_seconds() const {
    return get_total_seconds(selection.skipped) + get_total_seconds(selection.deferred);
}

void announce_run(const Terminal& terminal, const Selection& selection, const TestCommand& command) {
    if (command.names_tests)
        terminal.note("whichtests: running the tests that the command names");
    else if (selection.outcome == Extent::none)
        terminal.note(command.always_starts ? "whichtests: no test is affected; running the rest of the command"
                                            : "whichtests: no test is affected; checking that the code compiles");
    else if (selection.skipped.empty() && selection.deferred.empty())
        terminal.note("whichtests: running all tests");
    else
        terminal.note(std::format(
            "whichtests: running {} of {}", selection.tests.size(),
            format_count(selection.tests.size() + selection.skipped.size() + selection.deferred.size(), "known test")));
    print_run_notes(terminal, selection.notes);
}

void summarize_run(const Terminal& terminal, const RunReport& report) {
    const auto& result = report.result;
    const bool idle = report.selection.outcome == Extent::none && result.executed.empty();
    terminal.note("whichtests: " + (idle ? "no test to run" : format_executed_tests(result)) + format_savings(report));
    if (result.is_interrupted)
        terminal.note("whichtests: interrupted; only the tests that finished are recorded");
    if (result.failed_outside_tests && !result.executed.empty())
        terminal.note("whichtests: the command failed although no test did, so these tests will run again");
    if (!result.order_dependent.empty())
        terminal.note("whichtests: order-dependent (failed in priority order, passed in the runner's own): " +
                      format_first_names(result.order_dependent));
    if (!result.vanished.empty())
        terminal.note("whichtests: the runner no longer finds " + format_first_names(result.vanished));
    if (!report.selection.manual.empty())
        terminal.note("whichtests: manual tests to repeat: " +
                      format_first_names(list_test_case_ids(report.selection.manual)));
    if (report.audit)
        print_audit_result(terminal, report);
}

void print_run_notes(const Terminal& terminal, const std::vector<std::string>& notes) {
    constexpr std::size_t max_shown_count = 10;
    for (std::size_t index = 0; index < std::min(max_shown_count, notes.size()); ++index)
        terminal.note("whichtests: " + notes[index]);
    if (notes.size() > max_shown_count)
        terminal.note(std::format("whichtests: and {} more like these", notes.size() - max_shown_count));
}

void write_run_report(JsonWriter& json, const RunReport& report) {
    const auto excluded = collect_excluded_ids(report.selection);
    json.field("outcome", get_name(report.selection.outcome));
    json.field("status", report.result.status);
    json.field("selected", list_test_case_ids(report.selection.tests));
    json.field("skipped", report.selection.skipped.size());
    json.field("saved_seconds", report.get_saved_seconds());
    json.objects("tests", report.result.executed, [&](const TestResult& test) {
        json.field("id", test.id);
        json.field("outcome", get_outcome_name(test.outcome));
        json.field("seconds", test.seconds);
        json.field("selected", report.starts_runner && !excluded.contains(test.id));
    });
    json.field("order_dependent", report.result.order_dependent);
    if (report.audit)
        json.field("missed", report.find_missed_failures());
}

void require_selected_tests_ran(const SuiteResult& result, const std::string& runner) {
    if (result.has_no_events)
        throw Error(std::format("the command succeeded, but {} reported no test", runner),
                    "Check that it runs tests on this machine, and that nothing between here and the runner clears the "
                    "environment.");
    if (!result.missing.empty())
        throw Error(std::format("the command succeeded, but {} did not run to the end: {}",
                                format_count(result.missing.size(), "test"), format_first_names(result.missing)),
                    "Look for an option or a test that ends the runner early. These tests stay selected.");
}

} // namespace whichtests
