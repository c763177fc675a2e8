#include "command/options.h"
#include "runners/native/ctest_events.h"
#include "runners/native/native_recording.h"
#include "runners/native/preload.h"
#include "runners/planned_ids.h"
#include "runners/recorder_setup.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/regex_escape.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <utility>

namespace whichtests {
namespace {

constexpr OptionTable ctest_options = {
    .neutral_flags = "-V --verbose -VV --extra-verbose -Q --quiet --progress --output-on-failure --stop-on-failure "
                     "--no-label-summary --no-subproject-summary --no-compress-output --no-tests --schedule-random",
    .neutral_values = "-j --parallel -O --output-log --output-junit --test-load --test-output-size-passed "
                      "--test-output-size-failed --test-output-truncation --test-dir --build-dir",
    .filter_flags = "-U --union --rerun-failed",
    .filter_values = "-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I --tests-information "
                     "--tests-from-file --exclude-from-file"};

/// Returns the end of CTest's own options. It forwards the arguments after `--` to the tests.
ArgumentList::const_iterator find_ctest_options_end(const ArgumentList& arguments) {
    return std::ranges::find(arguments, "--");
}

void add_ctest_options(ArgumentList& arguments, const ArgumentList& options) {
    arguments.insert_range(find_ctest_options_end(arguments), options);
}

/// Returns the value of the last option in the space-separated `names`; "" if no argument follows it.
std::optional<std::string> find_ctest_option(const ArgumentList& arguments, std::string_view names) {
    std::optional<std::string> value;
    const auto end = find_ctest_options_end(arguments);
    for (auto argument = arguments.begin(); argument != end; ++argument) {
        const std::size_t separator = argument->find('=');
        if (!is_one_of(std::string_view(*argument).substr(0, separator), names))
            continue;
        if (separator != std::string::npos)
            value = argument->substr(separator + 1);
        else
            value = argument + 1 != end ? argument[1] : "";
    }
    return value;
}

/// The tests of scripts and --build-and-test cannot be listed in advance, and a listing runs none.
bool is_ctest_command(const ArgumentList& arguments) {
    return get_file_name(arguments.front()) == "ctest" &&
           !find_ctest_option(arguments, "-N --show-only --list-presets -S --script -SP --script-new-process "
                                         "--build-and-test -D --dashboard -M --test-model");
}

/// Runs `command` with the listing `options`, and returns its log, which unlike its output ignores --quiet.
std::string query_ctest(const ArgumentList& command, ArgumentList options) {
    const TemporaryDirectory directory;
    // Test discovery starts the test programs, which must not add to the user's coverage files.
    Invocation listing{.variables = {{"GCOV_PREFIX", directory.path()}}};
    const auto end = find_ctest_options_end(command);
    for (auto argument = command.begin(); argument < end; ++argument) {
        if (!is_one_of(*argument, "-T --test-action -O --output-log"))
            listing.arguments.push_back(*argument);
        else if (argument + 1 != end)
            ++argument;
    }
    const std::string log = join_path(directory.path(), "log");
    options.append_range(ArgumentList{"--output-log", log});
    listing.arguments.append_range(options);
    listing.arguments.insert(listing.arguments.end(), end, command.end());
    const std::string output = run_captured(listing).out;
    return output.empty() ? read_file_if_present(log).value_or("") : output;
}

std::string find_ctest_directory(const ArgumentList& arguments) {
    static const Regex header(R"((?m)^Test project (.*)$)");
    if (const auto directory = find_ctest_option(arguments, "--test-dir --build-dir"))
        return get_real_path(*directory);
    const auto match =
        header.find_first_match(find_ctest_option(arguments, "--preset") ? query_ctest(arguments, {"-N"}) : "");
    return get_real_path(match.empty() ? "." : match[1]);
}

CommandAnalysis analyze_ctest_command(const ArgumentList& arguments) {
    const auto end = find_ctest_options_end(arguments);
    auto analysis = classify_options({arguments.begin() + 1, end}, ctest_options);
    const std::string directory = find_ctest_directory(arguments);
    analysis.environment["CMake cache"] = read_cmake_options(directory);
    if (end != arguments.end())
        analysis.environment["test arguments"] = join({end, arguments.end()}, "\n");
    if (find_ctest_option(arguments, "--preset"))
        for (const std::string& file :
             {find_ctest_option(arguments, "--presets-file").value_or("CMakePresets.json"), {"CMakeUserPresets.json"}})
            analysis.environment["CMake presets"] += read_file_if_present(file).value_or("");
    // In a subdirectory of the build, CTest finds only some of the tests.
    if (!path_exists(join_path(directory, "CMakeCache.txt")))
        analysis.filter += directory + "\n";
    const auto pattern = find_ctest_option(arguments, "-R --tests-regex");
    analysis.names_tests = pattern && pattern->starts_with('^') && pattern->ends_with('$') && !pattern->contains('*');
    return analysis;
}

/// Returns the list for -I, which unlike a regular expression has no length limit; empty if no test is to run. CTest
/// numbers the tests that pass the user's filters, before it adds fixtures.
std::string format_ctest_numbers(const Plan& plan, std::vector<ListedCTest> tests) {
    if (std::ranges::any_of(tests, [](const ListedCTest& test) { return !test.provided_fixtures.empty(); }))
        tests = decode_ctest_list(query_ctest(plan.command, {"--show-only=json-v1", "--fixture-exclude-any", ".*"}));
    const PlannedIds planned(plan);
    std::set<std::string_view> required; // DEPENDS only orders tests, but projects rely on it for their inputs.
    for (std::size_t previous_size = SIZE_MAX; std::exchange(previous_size, required.size()) != required.size();)
        for (const ListedCTest& test : tests)
            if (planned.runs_test(test.name) || required.contains(test.name))
                required.insert_range(test.runs_after);
    std::string numbers;
    for (std::size_t index = 0; index < tests.size(); ++index)
        if (planned.runs_test(tests[index].name) || required.contains(tests[index].name))
            numbers += std::format(",{}", index + 1);
    return numbers;
}

int execute_ctest(const Plan& plan, Recording& recording) {
    Invocation invocation = make_recorded_invocation(plan);
    if (!preload_gcov_recorder(plan, invocation, "ctest"))
        throw Error("CTest can be recorded on Linux only", "Load its coverage and results with `whichtests import`.");
    ArgumentList& arguments = invocation.arguments;
    const auto tests = decode_ctest_list(query_ctest(plan.command, {"--show-only=json-v1"}));
    if (!tests.empty() && plan.skips_tests() &&
        !find_ctest_option(arguments, "-I --tests-information -U --union --rerun-failed")) {
        const std::string numbers = format_ctest_numbers(plan, tests);
        if (numbers.empty()) {
            record_ctest_run(plan, tests, {}, recording);
            return 0;
        }
        const std::string path = join_path(plan.scratch_directory, "ctest-numbers");
        write_file(path, "0,0,0" + numbers + "\n");
        add_ctest_options(arguments, {"-I", path});
    }
    if (plan.fail_fast)
        add_ctest_options(arguments, {"--stop-on-failure"});
    if (!find_ctest_option(arguments, "-O --output-log"))
        add_ctest_options(arguments, {"--output-log", join_path(plan.scratch_directory, "ctest.log")});
    const int status = run_attached(invocation);
    const std::string log = read_file_if_present(*find_ctest_option(arguments, "-O --output-log")).value_or("");
    record_ctest_run(plan, tests, decode_ctest_log(log), recording);
    return status;
}

/// Returns the value for -R. CTest runs nothing, and succeeds, if an expression is too long for it.
std::string write_ctest_filter(const std::vector<PlannedTest>& tests) {
    constexpr std::size_t max_pattern_length = 20'000;
    std::set<std::string> names;
    std::set<std::string> guessed;
    for (const PlannedTest& test : tests) {
        if (test.is_guessed && test.id == test.file)
            return ".";
        (test.is_guessed ? guessed : names).insert(escape_regex(test.id));
    }
    std::vector<std::string> parts;
    if (!names.empty())
        parts.push_back(std::format("^({})$", join({names.begin(), names.end()}, "|")));
    // CTest may add a prefix and parameters to the name of a test that is known only from the source.
    parts.insert(parts.end(), guessed.begin(), guessed.end());
    const std::string pattern = join(parts, "|");
    return pattern.size() < max_pattern_length ? pattern : ".";
}

const Registered<Runner> ctest_registration([] {
    return Runner{.name = "ctest",
                  .languages = {"c", "cpp"},
                  .matches_command = is_ctest_command,
                  .analyze_command = analyze_ctest_command,
                  .execute_plan = execute_ctest,
                  .can_reorder = false};
});

const Registered<TestFilter> ctest_filter_registration([] {
    return TestFilter{.name = "ctest", .write = write_ctest_filter, .nothing = "^$", .everything = "."};
});

} // namespace
} // namespace whichtests
