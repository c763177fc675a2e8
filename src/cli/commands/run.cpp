#include "cli/output.h"
#include "cli/run_report.h"
#include "cli/selection.h"
#include "runners/manual_run.h"
#include "util/error.h"
#include "util/file_descriptor.h"
#include "util/files.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>
#include <csignal>
#include <format>
#include <unordered_map>

namespace whichtests {
namespace {

/// Redirects stdout to stderr for its lifetime, which reserves stdout for the JSON document.
class StdoutRedirection {
public:
    StdoutRedirection() : m_stdout(::dup(STDOUT_FILENO)) { ::dup2(STDERR_FILENO, STDOUT_FILENO); }
    StdoutRedirection(const StdoutRedirection&) = delete;
    StdoutRedirection& operator=(const StdoutRedirection&) = delete;
    ~StdoutRedirection() { ::dup2(m_stdout.number(), STDOUT_FILENO); }

private:
    FileDescriptor m_stdout;
};

template <class Work>
auto with_redirected_stdout(const Session& session, const Work& work) {
    std::optional<StdoutRedirection> redirection;
    if (session.arguments.format == "json")
        redirection.emplace();
    return work();
}

void emit_run_json(const Session& session, const std::function<void(JsonWriter&)>& fields) {
    if (const auto path = session.arguments.value("--output"))
        write_file(*path, make_json_document(fields));
    if (session.arguments.format == "json")
        print_json(session.terminal, fields);
}

int run_application(Session& session, const std::string& name) {
    const auto& arguments = session.arguments;
    if (trim(name).empty())
        throw Error("a manual run needs a name", "Name the scenario, as in --manual \"pay by card\".");
    const auto result = with_redirected_stdout(session, [&] {
        return run_manually(session.workspace(), arguments.operands, name,
                            arguments.value("--stage").value_or("manual"));
    });
    print_run_notes(session.terminal, result.notes);
    emit_run_json(session, [&](JsonWriter& json) {
        json.field("status", result.status);
        json.field("functions", result.function_count);
    });
    if (result.function_count == 0 && result.status == 0)
        throw Error("no function of this repository ran, so nothing was recorded",
                    "The application must run on this machine: on a JVM, Python or Node.js, or built with --coverage.");
    session.terminal.note(
        std::format("whichtests: recorded {} as \"{}\"", format_count(result.function_count, "function"), name));
    return result.status;
}

/// Merges the `first` of two consecutive results into the `second`, whose status and outcomes take precedence.
SuiteResult merge_results(const SuiteResult& first, SuiteResult second) {
    std::unordered_map<std::string, Outcome> outcomes;
    for (const TestResult& test : second.executed)
        outcomes[test.id] = test.outcome;
    for (const TestResult& test : first.executed) {
        const auto repeated = outcomes.find(test.id);
        // With --fail-fast the second run can stop before a failure of the first, which is then not confirmed.
        const bool is_unconfirmed = test.outcome == Outcome::failed && first.is_reordered && second.status != 0;
        if (repeated == outcomes.end() && !is_unconfirmed)
            second.executed.push_back(test);
        else if (repeated != outcomes.end() && test.outcome == Outcome::failed && repeated->second == Outcome::passed)
            second.order_dependent.push_back(test.id);
    }
    second.order_dependent.append_range(first.order_dependent);
    second.missing.append_range(first.missing);
    second.notes.append_range(first.notes);
    sort_distinct(second.notes);
    return second;
}

SuiteResult run_selection(Session& session, const TestCommand& command, const Selection& selection,
                          SuiteOptions options) {
    SuiteResult result = run_suite(session.workspace(), command, selection, options);
    options.prioritizes = false;
    const bool has_failed_test = std::ranges::contains(result.executed, Outcome::failed, &TestResult::outcome);
    if (result.is_reordered && has_failed_test && !result.is_interrupted && selection.tests.size() > 1) {
        session.terminal.note("whichtests: a test failed in priority order; repeating in the runner's own order");
        result = merge_results(result, run_suite(session.workspace(), command, selection, options));
    }
    if (!result.pending_loaders.empty()) {
        session.terminal.note(std::format("whichtests: running {} to load the remaining changed files",
                                          format_count(result.pending_loaders.size(), "more test")));
        const Selection loaders = select_session_tests(session, command.suite, result.pending_loaders);
        result = merge_results(result, run_suite(session.workspace(), command, loaders, options));
    }
    return result;
}

int run_tests(Session& session) {
    const auto& arguments = session.arguments;
    const SuiteOptions options{.stage = arguments.value("--stage").value_or("unit"),
                               .fail_fast = arguments.has("--fail-fast"),
                               .prioritizes = arguments.has("--fail-fast") || arguments.has("--budget") ||
                                              arguments.has("--order"),
                               .audit = arguments.has("--audit"),
                               .stores_run = !arguments.has("--no-record")};
    const auto command = recognize_command(arguments.operands, session.workspace().repository().root());
    // With named tests, the runner's own filter selects.
    const auto selection =
        select_session_tests(session, command.suite, command.names_tests ? ArgumentList{"*"} : ArgumentList{});
    const bool starts_runner =
        selection.outcome != Extent::none || selection.source_check.is_required() || command.always_starts;
    SuiteResult result;
    if (starts_runner || options.audit) {
        if (!options.audit)
            announce_run(session.terminal, selection, command);
        result = with_redirected_stdout(session, [&] { return run_selection(session, command, selection, options); });
    }
    const RunReport report{selection, result, options.audit, starts_runner};
    emit_run_json(session, [&](JsonWriter& json) { write_run_report(json, report); });
    print_run_notes(session.terminal, result.notes);
    require_selected_tests_ran(result, command.runner->name);
    summarize_run(session.terminal, report);
    return result.is_interrupted && result.status == 0 ? 128 + SIGINT : result.status;
}

int run_user_command(Session& session) {
    if (session.arguments.operands.empty())
        throw Error("no command to run", "Put your test command after `--`, as in `whichtests run -- pytest`.");
    if (session.workspace().repository().root().empty())
        throw Error("a bare repository has no files to test", "Run this in a checkout.");
    const auto manual = session.arguments.value("--manual");
    return manual ? run_application(session, *manual) : run_tests(session);
}

Command describe_run() {
    return {.name = "run",
            .position = 31,
            .summary = "Run the impacted tests through your own test command, and record them",
            .operands = "-- COMMAND...",
            .options = with_selection_options({
                {"--all", "", "Run and record every test"},
                {"--fail-fast", "", "Stop at the first failure"},
                {"--audit",
                 "",
                 "Run every test, and report the failures that selection would have missed",
                 {},
                 {"--all", "--fail-fast"}},
                {"--manual",
                 "NAME",
                 "Record an application while you try it, until it ends or gets Ctrl-C",
                 {},
                 {"--all", "--audit", "--fail-fast", "--no-record", "--budget", "--shard"}},
                {"--stage", "NAME", "The kind of testing, for `gaps --stage` (default: unit, or manual)"},
                {"--no-record", "", "Store nothing"},
                {"-o,--output", "FILE", "Also write the result to this file, as JSON"},
            }),
            .run = run_user_command};
}

const Registered<Command> run_registration(describe_run);

} // namespace
} // namespace whichtests
