#include "command/options.h"
#include "recording/recording.h"
#include "runners/go/go_overlay.h"
#include "runners/go/go_packages.h"
#include "runners/planned_ids.h"
#include "runners/recorder_setup.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace whichtests {
namespace {

constexpr std::string_view go_filter_flags = "run skip list n";
constexpr std::string_view go_neutral_flags =
    "v json x work count failfast fullpath p cover covermode coverpkg outputdir";
constexpr std::string_view go_profile_flags = "coverprofile cpuprofile memprofile blockprofile mutexprofile trace";

/// With -c, go only builds the test binary.
bool is_go_test_command(const ArgumentList& arguments) {
    const auto command = GoCommand::parse(arguments);
    return command && !command->find_flag("c");
}

CommandAnalysis analyze_go_command(const ArgumentList& arguments) {
    static const Regex test_names(R"(^\^?\(?(?:(?:Test|Fuzz|Example)\w+\|?)+\)?\$?(?:/.*)?$)");
    const GoCommand command = *GoCommand::parse(arguments);
    const ArgumentList settings = {"GOVERSION",   "GOOS",       "GOARCH",       "GOFLAGS",     "GOEXPERIMENT",
                                   "CGO_ENABLED", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_LDFLAGS", "GOWORK"};
    Invocation query{command.make_command({"env"})};
    query.arguments.append_range(settings);
    const std::string values = run_captured(query).out;
    CommandAnalysis analysis;
    for (const auto& [name, value] : std::views::zip(settings, split_lines(values)))
        analysis.environment[name == "GOVERSION" ? "runtime" : name] = value;
    if (command.packages != ArgumentList{"./..."})
        analysis.filter = join(command.packages, " ") + "\n";
    for (const std::string& argument : command.program | std::views::drop(1))
        analysis.filter += argument + "\n";
    for (const auto& [name, value] : command.flags) {
        if (is_one_of(name, go_filter_flags))
            analysis.filter += std::format("{}={}\n", name, value);
        else if (!is_one_of(name, go_neutral_flags) && !is_one_of(name, go_profile_flags))
            analysis.environment[name.empty() ? "test arguments" : "option -" + name] += value + "\n";
        analysis.builds_artifacts |= is_one_of(name, go_profile_flags) || is_one_of(name, "o bench fuzz");
    }
    analysis.names_tests = !test_names.find_first_match(command.find_flag("run").value_or("")).empty();
    return analysis;
}

std::string_view get_go_test_directory(std::string_view id) {
    return id.substr(0, id.rfind("::"));
}

/// Returns the directories that have a TestMain and no failed test. After a failure, TestMain may be its cause, as
/// with a leak check.
std::set<std::string_view> find_unconfirmed_go_directories(const Plan& plan, const Recording& recording) {
    std::set<std::string_view> directories;
    for (const FilePtr& file : plan.snapshot->all_versions())
        if (file->outline && file->path.ends_with("_test.go") &&
            std::ranges::contains(file->outline->units, "TestMain", &Unit::name))
            directories.insert(get_parent_directory(file->path).empty() ? "." : get_parent_directory(file->path));
    for (const RecordedTest& test : recording.tests)
        if (test.outcome == Outcome::failed)
            directories.erase(get_go_test_directory(test.id));
    return directories;
}

/// Marks the tests that the user's flags excluded or ran in part, and those whose pass is unconfirmed.
void mark_filtered_go_tests(const Plan& plan, const GoCommand& command, int status, Recording& recording) {
    std::string patterns;
    for (const char* name : {"run", "skip", "list"})
        patterns += command.find_flag(name).value_or("");
    const auto unconfirmed = status == 0 || was_interrupted() ? std::set<std::string_view>{}
                                                              : find_unconfirmed_go_directories(plan, recording);
    const PlannedIds planned(plan);
    for (RecordedTest& test : recording.tests)
        test.is_filtered = test.start_count == 0
                               ? !patterns.empty() && planned.runs_test(test.id)
                               : patterns.contains('/') || unconfirmed.contains(get_go_test_directory(test.id));
}

int execute_go_test(const Plan& plan, Recording& recording) {
    GoCommand command = *GoCommand::parse(plan.command);
    Invocation invocation = make_recorded_invocation(plan);
    const ArgumentList packages = select_go_packages(plan, command);
    ArgumentList flags = instrument_go_sources(plan, command, invocation);
    flags.emplace_back("-count=1"); // A cached result would start no test, and record nothing.
    if (plan.fail_fast)
        flags.emplace_back("-failfast");
    invocation.arguments = command.make_test_command(flags, packages);
    const int status = run_attached(invocation);
    consume_event_files(plan.events_directory, recording);
    mark_filtered_go_tests(plan, command, status, recording);
    return status;
}

/// Returns the value for -run. It applies to every package, so a test of the same name in another one runs too.
std::string write_go_filter(const std::vector<PlannedTest>& tests) {
    constexpr std::size_t max_argument_length = 100'000;
    std::set<std::string> names;
    for (const PlannedTest& test : tests) {
        const std::string name = contains(test.id, "::") ? test.id.substr(test.id.rfind("::") + 2) : test.name;
        if (name.empty() || name.find_first_of(" ./\\|()[]{}*+?^$") != std::string::npos)
            return ".";
        names.insert(name);
    }
    const std::string pattern = std::format("^({})$", join({names.begin(), names.end()}, "|"));
    return pattern.size() < max_argument_length ? pattern : ".";
}

const Registered<Runner> go_test_registration([] {
    return Runner{.name = "go",
                  .languages = {"go"},
                  .observations = make_observations({Observation::reads, Observation::variables, Observation::state}),
                  .matches_command = is_go_test_command,
                  .analyze_command = analyze_go_command,
                  .execute_plan = execute_go_test};
});

const Registered<TestFilter> go_filter_registration([] {
    return TestFilter{.name = "go", .write = write_go_filter, .nothing = "^$", .everything = "."};
});

} // namespace
} // namespace whichtests
