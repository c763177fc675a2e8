#include "runners/test_command.h"

#include "command/shell.h"
#include "command/wrappers.h"
#include "environment/variables.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>

namespace whichtests {
namespace {

const Runner* find_runner(const ArgumentList& arguments) {
    for (const auto& runner : Registered<Runner>::all())
        if (runner.matches_command(arguments))
            return &runner;
    return nullptr;
}

[[noreturn]] void throw_unknown_runner(const std::vector<std::string>& command) {
    std::vector<std::string> names;
    for (const auto& runner : Registered<Runner>::all())
        names.push_back(runner.name);
    std::ranges::sort(names);
    throw Error(
        std::format("`{}` starts no test runner that can be recorded ({})", join(command, " "), join(names, ", ")),
        "Give the runner's own command. For any other runner, load its coverage and results with `whichtests "
        "import FILE...`, and pass it the tests from `whichtests impacted --format list`. To record an "
        "application, use `whichtests run --manual NAME -- COMMAND`.");
}

/// Adapters resolve relative paths, such as `.venv`, against the current directory.
CommandAnalysis analyze_step(const Runner& runner, const UnwrappedCommand& step) {
    const auto original_directory = std::filesystem::current_path();
    std::filesystem::current_path(step.working_directory);
    CommandAnalysis analysis = runner.analyze_command(step.arguments);
    std::filesystem::current_path(original_directory);
    return analysis;
}

void add_command_inputs(const UnwrappedCommand& step, const std::string& earlier_steps, RecordedScope& inputs) {
    static const Regex expansion(R"(\$\{?([A-Za-z_]\w*))");
    static const Regex path_argument(R"([^\s=]{1,200})");
    const std::string preamble = earlier_steps + step.context;
    inputs.variables.append_range(expansion.find_all(preamble + join(step.arguments, "\n")));
    for (const std::string& argument : path_argument.find_all(preamble))
        for (const std::string& directory : {get_current_directory(), step.working_directory})
            if (const std::string path = join_path(directory, argument); path_exists(path) && !is_directory(path))
                inputs.reads.push_back(path);
}

} // namespace

std::vector<std::string> adopt_variables(std::vector<std::string> command) {
    auto rest = command.begin() + (get_file_name(command.front()) == "env" ? 1 : 0);
    const auto program = std::find_if_not(rest, command.end(), is_assignment);
    if (program == command.end() || program->starts_with('-'))
        return command;
    for (; rest != program; ++rest) {
        const auto sign = rest->find('=');
        ::setenv(rest->substr(0, sign).c_str(), rest->substr(sign + 1).c_str(), 1);
    }
    return {program, command.end()};
}

TestCommand recognize_command(const ArgumentList& command, const std::string& root) {
    TestCommand recognized{.arguments = adopt_variables(command)};
    for (const std::string& argument : std::span(command).first(command.size() - recognized.arguments.size()))
        if (is_assignment(argument))
            recognized.assigned_variables.push_back(argument.substr(0, argument.find('=')));
    std::map<std::string, std::string> environment;
    std::string filter;
    std::string earlier_steps;
    for (const UnwrappedCommand& step : unwrap_command(command)) {
        const ArgumentList& arguments = step.arguments;
        const Runner* runner = find_runner(arguments);
        if (runner == nullptr) {
            recognized.always_starts |= !is_one_of(arguments.front(), "cd export unset set");
            earlier_steps += step.context + join(arguments, "\n") + "\n\n";
            continue;
        }
        if (recognized.runner != nullptr && recognized.runner != runner)
            throw Error(std::format("the command starts both {} and {}", recognized.runner->name, runner->name),
                        "Use a separate `whichtests run` for each.");
        if (arguments != recognized.arguments && !runner->supports_wrappers)
            throw Error(std::format("{} cannot be recorded behind `{}`", runner->name, recognized.arguments.front()),
                        std::format("Put `whichtests run --` directly before `{}`.", arguments.front()));
        if (recognized.runner == nullptr)
            recognized.suite.directory = get_relative_directory(step.working_directory, root);
        recognized.runner = runner;

        CommandAnalysis analysis = analyze_step(*runner, step);
        analysis.environment["wrapper options"] = step.context;
        analysis.environment["earlier shell steps"] = earlier_steps;
        for (const auto& [field, value] : analysis.environment)
            if (!value.empty())
                environment[field] += value;
        filter += analysis.filter;
        recognized.names_tests |= analysis.names_tests;
        recognized.always_starts |= analysis.builds_artifacts;
        add_command_inputs(step, earlier_steps, recognized.inputs);
    }
    if (recognized.runner == nullptr)
        throw_unknown_runner(command);
    recognized.suite.runner = recognized.runner->name;
    recognized.suite.languages = recognized.runner->languages;
    recognized.suite.filter = filter.empty() ? 0 : hash_bytes(replace_all(filter, root, ""));
    for (const auto& [field, value] : environment)
        recognized.suite.environment[field] = hash_command_text(replace_all(value, root, ""), hash_bytes(field));
    return recognized;
}

std::string get_relative_directory(const std::string& directory, const std::string& root) {
    return directory.size() > root.size() && is_within(directory, root) ? directory.substr(root.size() + 1) : "";
}

} // namespace whichtests
