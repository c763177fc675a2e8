#include "command/options.h"
#include "formats/test_name.h"
#include "runners/native/elf_file.h"
#include "runners/native/googletest_list.h"
#include "runners/native/native_recording.h"
#include "runners/native/preload.h"
#include "runners/planned_ids.h"
#include "runners/recorder_setup.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace whichtests {
namespace {

constexpr std::size_t max_googletest_filter_length = 100'000;
constexpr OptionTable googletest_options = {
    .neutral_flags = "--gtest_output --gtest_color --gtest_brief --gtest_print_time --gtest_print_utf8 "
                     "--gtest_fail_fast --gtest_repeat --gtest_stack_trace_depth",
    .filter_flags = "--gtest_filter --gtest_list_tests"};

bool is_googletest_command(const ArgumentList& arguments) {
    if (!contains(arguments.front(), "/"))
        return false;
    const ElfFile program(arguments.front().c_str());
    return contains(program.get_section(".dynstr"), "_ZN7testing4Test") ||
           contains(program.get_section(".rodata"), "N7testing4TestE");
}

std::string get_googletest_filter(const ArgumentList& arguments) {
    return classify_options(std::span(arguments).subspan(1), googletest_options).filter +
           get_environment_variable("GTEST_FILTER").value_or("") +
           get_environment_variable("GTEST_SHARD_INDEX").value_or("");
}

CommandAnalysis analyze_googletest_command(const ArgumentList& arguments) {
    auto analysis = classify_options(std::span(arguments).subspan(1), googletest_options);
    analysis.environment["compiler"] = ElfFile(arguments.front().c_str()).get_section(".comment");
    analysis.environment["CMake cache"] = read_cmake_options(get_real_path(arguments.front()));
    analysis.filter = get_real_path(arguments.front()) + "\n" + get_googletest_filter(arguments);
    analysis.names_tests = std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument.starts_with("--gtest_filter=") && argument.find_first_of("*?-", 2) == std::string::npos;
    });
    return analysis;
}

/// Returns a filter that replaces the user's, which `tests` have already passed.
std::string make_googletest_filter_flag(const Plan& plan, const std::vector<ListedGoogleTest>& tests) {
    const PlannedIds planned(plan);
    std::vector<std::string> cases;
    for (const ListedGoogleTest& test : tests)
        if (planned.runs_test(test.id))
            cases.insert(cases.end(), test.cases.begin(), test.cases.end());
    std::string flag = "--gtest_filter=" + (cases.empty() ? "-*" : join(cases, ":"));
    if (flag.size() < max_googletest_filter_length)
        return flag;
    const std::string path = join_path(plan.scratch_directory, "googletest-flags");
    write_file(path, flag + "\n");
    return "--gtest_flagfile=" + path;
}

/// Replays GoogleTest's events in the steps of a process. Each step holds what ran before its event.
class GoogleTestProcess {
public:
    GoogleTestProcess(NativeRecording& native, Recording& recording, int status)
        : m_native(native), m_recording(recording), m_status(status), m_process(recording.add_process()),
          m_suite_scope(m_process) {}

    void add_log(const ProcessLog& log) {
        m_is_fresh = m_native.add_binaries(m_process, log);
        std::set<LocationIndex> filled_caches;
        for (const ProcessStep& step : log.steps) {
            const ScopeIndex scope = m_test != nullptr ? m_test->scope : m_suite_scope;
            // Counters do not show writes, so the first caller of a caching function is taken to fill the cache.
            for (const LocationIndex cache :
                 m_is_fresh ? m_native.add_step(scope, log, step) : std::vector<LocationIndex>{})
                m_recording.state_accesses.push_back(
                    {m_process, scope, std::to_string(cache), filled_caches.insert(cache).second});
            apply_event(step);
        }
        if (m_test != nullptr)
            ++m_test->start_count;
    }

private:
    void apply_event(const ProcessStep& step) {
        const std::string name = step.event.substr(step.event.rfind('=') + 1);
        if (step.event.starts_with("event=TestCaseStart")) {
            m_suite = name;
            m_suite_scope = m_recording.intern_scope("the set-up of " + name);
        } else if (step.event.starts_with("event=TestCaseEnd")) {
            m_suite_scope = m_process;
        } else if (step.event.starts_with("event=TestStart")) {
            m_test = &m_recording.get_test(get_googletest_id(m_suite + "." + name));
            m_start_seconds = step.seconds;
        } else if (step.event.starts_with("event=TestEnd") && m_test != nullptr) {
            end_test(*std::exchange(m_test, nullptr), step);
        }
    }

    void end_test(RecordedTest& test, const ProcessStep& step) {
        const bool has_passed = step.event.contains("&passed=1");
        const bool is_skipped = !has_passed && (m_status == 0 || step.event.contains("&skipped=1"));
        if (is_skipped && m_status != 0)
            return; // GoogleTest also skips the tests after a failed set-up, and those that --fail-fast cuts off.
        const Outcome otherwise = is_skipped ? Outcome::skipped : Outcome::failed;
        m_recording.scopes[test.scope].uses.append_range(std::array{m_process, m_suite_scope});
        ++test.start_count;
        test.add_result(has_passed ? Outcome::passed : otherwise, step.seconds - m_start_seconds);
        test.is_filtered |= !m_is_fresh;
    }

    NativeRecording& m_native;
    Recording& m_recording;
    int m_status;
    ScopeIndex m_process;
    ScopeIndex m_suite_scope;
    bool m_is_fresh = true;
    std::string m_suite;
    RecordedTest* m_test = nullptr;
    double m_start_seconds = 0;
};

void record_googletest_run(const Plan& plan, const std::vector<ListedGoogleTest>& tests, int status,
                           Recording& recording) {
    NativeRecording native(plan, recording);
    for (const ProcessLog& log : read_process_logs(plan)) {
        if (log.parent.empty())
            GoogleTestProcess(native, recording, status).add_log(log);
        else
            native.add_process(recording.intern_scope("the child processes of tests"), log);
    }
    const bool has_filter = !get_googletest_filter(plan.command).empty();
    const bool omits_listed_tests =
        get_environment_variable("GTEST_SHARD_INDEX") || std::ranges::contains(plan.command, "--gtest_list_tests");
    for (const ListedGoogleTest& listed : tests) {
        RecordedTest& test = recording.get_test(listed.id);
        test.location = recording.intern_location({.path = listed.file, .line = listed.line, .name = listed.id});
        const auto enabled_count =
            std::ranges::count_if(listed.cases, [](const auto& name) { return !name.contains("DISABLED_"); });
        test.case_count = std::max<std::size_t>(1, enabled_count);
        // The user's filter may have excluded some cases of a parameterised test.
        test.is_filtered |=
            (has_filter && listed.cases.front() != listed.id) || (omits_listed_tests && test.end_count == 0);
        if (enabled_count == 0 && test.end_count == 0)
            test.add_result(Outcome::skipped, 0);
    }
    recording.is_complete = !tests.empty();
}

int execute_googletest(const Plan& plan, Recording& recording) {
    Invocation invocation = make_recorded_invocation(plan);
    if (ElfFile(plan.command.front().c_str()).get_section(".interp").empty() ||
        !preload_gcov_recorder(plan, invocation, "googletest"))
        throw Error(plan.command.front() + " cannot be recorded, as it is linked statically",
                    "Link it without -static, or load its coverage with `whichtests import`.");
    const auto tests = list_google_tests(plan);
    if (tests && plan.skips_tests())
        invocation.arguments.push_back(make_googletest_filter_flag(plan, *tests));
    if (plan.fail_fast)
        invocation.variables["GTEST_FAIL_FAST"] = "1";
    const int status = run_attached(invocation);
    record_googletest_run(plan, tests.value_or(std::vector<ListedGoogleTest>{}), status, recording);
    return status;
}

/// Returns the value for --gtest_filter, with a pattern each for plain, parameterised and typed tests.
std::string write_googletest_filter(const std::vector<PlannedTest>& tests) {
    std::set<std::string> patterns;
    for (const PlannedTest& test : tests) {
        const std::string id = test.name.empty() ? test.id : test.name;
        const std::vector<std::string_view> parts = split(id, '.');
        if (parts.size() != 2 || test.id == test.file || id.find_first_of(" -:") != std::string::npos)
            return "*";
        patterns.insert(std::format("{0}.{1}:*/{0}.{1}/*:{0}/*.{1}:*/{0}/*.{1}", parts[0], parts[1]));
    }
    const std::string filter = join({patterns.begin(), patterns.end()}, ":");
    return filter.size() < max_googletest_filter_length ? filter : "*";
}

const Registered<Runner> googletest_registration([] {
    return Runner{.name = "gtest",
                  .languages = {"c", "cpp"},
                  .matches_command = is_googletest_command,
                  .analyze_command = analyze_googletest_command,
                  .execute_plan = execute_googletest,
                  .can_reorder = false};
});

const Registered<TestFilter> googletest_filter_registration([] {
    return TestFilter{.name = "gtest", .write = write_googletest_filter, .nothing = "-*", .everything = "*"};
});

} // namespace
} // namespace whichtests
