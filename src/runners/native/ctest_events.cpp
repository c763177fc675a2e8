#include "runners/native/ctest_events.h"

#include "runners/native/native_recording.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

std::string make_command_key(const std::string& directory, const ArgumentList& arguments, std::size_t first) {
    std::string key = directory;
    for (std::size_t index = first; index < arguments.size(); ++index)
        key.append(1, '\0').append(arguments[index]);
    return key;
}

/// Returns whether the command runs one GoogleTest test, as those of gtest_discover_tests and gtest_add_tests do.
bool runs_one_google_test(const ListedCTest& test) {
    return std::ranges::any_of(test.command, [](const std::string& argument) {
        const std::string without_cases = replace_all(replace_all(argument, "*/", ""), "/*", "");
        return argument.starts_with("--gtest_filter=") && without_cases.find_first_of("*?:") == std::string::npos &&
               without_cases.find('-', 2) == std::string::npos;
    });
}

class CTestProcesses {
public:
    CTestProcesses(const Plan& plan, Recording& recording)
        : m_recording(recording), m_native(plan, recording), m_logs(read_process_logs(plan)) {
        for (const ProcessLog& log : m_logs) {
            m_children.emplace(log.parent, &log);
            // The kernel prepends an interpreter, and possibly an option, to a script's arguments.
            for (std::size_t first = 0; first < std::min<std::size_t>(log.arguments.size(), 3); ++first)
                if (first == 0 || log.arguments[first].starts_with('/'))
                    m_by_command.emplace(make_command_key(log.working_directory, log.arguments, first), &log);
        }
    }

    bool has_coverage() const { return std::ranges::any_of(m_logs, &ProcessLog::has_ended); }

    /// Adds the processes of `listed`, and returns their duration in seconds. Tests with the same command cannot be
    /// distinguished, so each gets the processes of all.
    double add_test(const ListedCTest& listed) {
        RecordedTest& test = m_recording.get_test(listed.name);
        double seconds = 0;
        auto [entry, end] =
            m_by_command.equal_range(make_command_key(get_real_path(listed.working_directory), listed.command, 0));
        m_recording.scopes[test.scope].has_untraced_process |= entry == end;
        for (; entry != end; ++entry) {
            const ProcessLog& log = *entry->second;
            add_process_tree(test, log);
            if (!log.steps.empty())
                seconds = log.steps.back().seconds;
            if (!runs_one_google_test(listed))
                m_native.add_test_files(test.scope, log);
            else if (const CountedFunction* body = m_native.find_test_body(log))
                test.location = m_recording.intern_location({.path = body->path, .line = body->end_line});
        }
        return seconds;
    }

private:
    void add_process_tree(RecordedTest& test, const ProcessLog& log) {
        test.is_filtered |= !m_native.add_process(test.scope, log);
        auto [child, end] = m_children.equal_range(log.name);
        m_recording.scopes[test.scope].has_untraced_process |= !log.has_ended || child != end;
        for (; child != end; ++child)
            add_process_tree(test, *child->second);
    }

    Recording& m_recording;
    NativeRecording m_native;
    std::vector<ProcessLog> m_logs;
    std::unordered_multimap<std::string, const ProcessLog*> m_by_command;
    std::unordered_multimap<std::string_view, const ProcessLog*> m_children;
};

void add_ctest_dependencies(const ListedCTest& test, Recording& recording) {
    const auto add_use = [&](const std::string& user, const std::string& used) {
        recording.scopes[recording.intern_scope(user)].uses.push_back(recording.intern_scope(used));
    };
    for (const std::string& fixture : test.provided_fixtures)
        add_use("the fixture " + fixture, "test:" + test.name);
    for (const std::string& fixture : test.required_fixtures)
        add_use("test:" + test.name, "the fixture " + fixture);
    for (const std::string& earlier : test.runs_after)
        add_use("test:" + test.name, "test:" + earlier);
}

} // namespace

void record_ctest_run(const Plan& plan, const std::vector<ListedCTest>& tests,
                      const std::vector<CTestAttempt>& attempts, Recording& recording) {
    CTestProcesses processes(plan, recording);
    std::unordered_map<std::string_view, double> durations;
    for (const ListedCTest& test : tests) {
        durations[test.name] = processes.add_test(test);
        add_ctest_dependencies(test, recording);
    }
    for (const CTestAttempt& attempt : attempts) {
        if (!durations.contains(attempt.name))
            continue;
        RecordedTest& test = recording.get_test(attempt.name);
        ++test.start_count;
        // CTest rounds to hundredths of a second, which is 0 for most tests.
        if (attempt.outcome != Outcome::unfinished)
            test.add_result(attempt.outcome, std::max(attempt.seconds, durations[attempt.name]));
    }
    if (!attempts.empty() && !processes.has_coverage())
        recording.notes.insert("No test recorded coverage, so any change selects all of them. Build with --coverage.");
    recording.is_complete = true;
}

} // namespace whichtests
