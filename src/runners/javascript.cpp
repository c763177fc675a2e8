#include "command/options.h"
#include "command/wrappers.h"
#include "runners/recorder_setup.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

constexpr OptionTable jest_options = {
    .neutral_flags = "-i -b --runInBand --bail --verbose --silent --ci --colors --color --no-color --coverage "
                     "--collectCoverage --no-coverage --json --no-cache --forceExit --logHeapUsage --passWithNoTests "
                     "--noStackTrace --useStderr --no-watchman --watchAll --watch",
    .neutral_values = "-w --maxWorkers --reporters --outputFile --coverageDirectory --coverageReporters "
                      "--coverageProvider --cacheDirectory",
    .filter_flags = "-o -f --onlyChanged --onlyFailures --lastCommit --runTestsByPath --findRelatedTests",
    .filter_values = "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --shard "
                     "--selectProjects --ignoreProjects --changedSince",
    .other_flags = "-u --updateSnapshot --detectOpenHandles --randomize"};

constexpr OptionTable vitest_options = {
    .neutral_flags = "--run --watch --no-watch --silent --coverage --coverage.enabled --no-color --passWithNoTests "
                     "--logHeapUsage --hideSkippedTests --no-file-parallelism --no-cache",
    .neutral_values = "--reporter --outputFile --bail --maxWorkers --minWorkers --coverage.provider "
                      "--coverage.reporter --coverage.reportsDirectory --outputFile.json --outputFile.junit "
                      "--outputFile.html --outputFile.blob",
    .filter_flags = "",
    .filter_values = "-t --testNamePattern --project --shard --changed --exclude --dir",
    .other_flags = "-u --update --globals --dom --typecheck --isolate --no-isolate"};

/// "jest" for `jest@29` and for `node_modules/jest/bin/jest.js`.
std::string_view get_package_program(std::string_view argument) {
    const auto name = get_file_name(argument);
    return name.substr(0, name.find_first_of("@."));
}

bool is_jest_command(const ArgumentList& arguments) {
    const auto program = get_package_program(arguments.front());
    return program == "jest" || (is_one_of(program, "react-scripts craco react-app-rewired") && arguments.size() > 1 &&
                                 arguments[1] == "test");
}

bool is_vitest_command(const ArgumentList& arguments) {
    return get_package_program(arguments.front()) == "vitest" &&
           (arguments.size() == 1 || !is_one_of(arguments[1], "bench list init"));
}

CommandAnalysis classify_javascript_options(const ArgumentList& arguments) {
    const bool is_jest = is_jest_command(arguments);
    const bool has_subcommand = get_package_program(arguments.front()) != "jest" && arguments.size() > 1 &&
                                is_one_of(arguments[1], is_jest ? "test" : "run watch dev");
    return classify_options(std::span(arguments).subspan(has_subcommand ? 2 : 1),
                            is_jest ? jest_options : vitest_options);
}

CommandAnalysis analyze_javascript_command(const ArgumentList& arguments) {
    auto analysis = classify_javascript_options(arguments);
    analysis.environment["runtime"] =
        find_program("node") ? run_captured({.arguments = {"node", "--version"}}).out : "";
    return analysis;
}

/// A script that sets NODE_OPTIONS itself would drop the recorder, so a `node` in front of the real one adds it again.
void install_node_shim(const Plan& plan, const std::string& option, Invocation& invocation) {
    const auto commands = unwrap_command(plan.command);
    const auto node = find_program("node");
    if (!node || std::ranges::none_of(commands, [](const UnwrappedCommand& command) {
            return contains(command.context, "NODE_OPTIONS=");
        }))
        return;
    const auto shim = join_path(plan.scratch_directory, "node-shim/node");
    write_file(shim, std::format("#!/bin/sh\nexport NODE_OPTIONS={}\" $NODE_OPTIONS\"\nexec {} \"$@\"\n",
                                 quote_for_shell(option), quote_for_shell(join_path(get_current_directory(), *node))));
    make_executable(shim);
    prepend_variable(invocation, "PATH", std::string(get_parent_directory(shim)), ':');
}

void attach_node_recorder(const Plan& plan, Invocation& invocation) {
    const auto preload = join_path(unpack_recorder(plan, "recorders/node"), "preload.cjs");
    const auto option = std::format("--require \"{}\"", replace_all(replace_all(preload, "\\", "\\\\"), "\"", "\\\""));
    prepend_variable(invocation, "NODE_OPTIONS", option, ' ');
    install_node_shim(plan, option, invocation);
}

int execute_javascript_tests(const Plan& plan, Recording& /*recording*/) {
    auto invocation = make_recorded_invocation(plan);
    attach_node_recorder(plan, invocation);
    return run_attached(invocation);
}

std::vector<std::string> list_node_languages() {
    return {"javascript", "typescript", "tsx", "vue", "svelte"};
}

Runner describe_javascript_runner(std::string name, bool (*matches_command)(const std::vector<std::string>&)) {
    return {.name = std::move(name),
            .languages = list_node_languages(),
            .observations = make_observations({Observation::reads, Observation::variables, Observation::packages,
                                               Observation::types, Observation::state}),
            .matches_command = matches_command,
            .analyze_command = analyze_javascript_command,
            .execute_plan = execute_javascript_tests,
            .supports_wrappers = true};
}

const Registered<Runner> jest_registration([] { return describe_javascript_runner("jest", is_jest_command); });
const Registered<Runner> vitest_registration([] { return describe_javascript_runner("vitest", is_vitest_command); });
const Registered<ApplicationRecorder> node_recorder_registration([] {
    return ApplicationRecorder{.languages = list_node_languages(), .attach_recorder = attach_node_recorder};
});

} // namespace
} // namespace whichtests
