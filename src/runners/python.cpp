#include "command/options.h"
#include "command/shell.h"
#include "runners/recorder_setup.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>
#include <utility>

namespace whichtests {
namespace {

constexpr OptionTable pytest_options = {
    .neutral_flags = "-q -qq -v -vv -vvv -x -s -l -ra -rA --quiet --verbose --exitfirst --showlocals --no-header "
                     "--no-summary --full-trace --disable-warnings --ff --failed-first --nf --new-first --cov-branch "
                     "--cov-append --no-cov --cache-clear",
    .neutral_values = "-n -r --numprocesses --dist --tb --color --maxfail --durations --junitxml --junit-xml --cov "
                      "--cov-report --cov-config --cov-context --capture --show-capture --basetemp",
    .filter_flags = "--lf --last-failed --sw --stepwise --pyargs",
    .filter_values = "-k -m --deselect --ignore --ignore-glob",
    .other_flags = "--strict-markers --strict-config --doctest-modules --runxfail --forked"};

constexpr OptionTable unittest_options = {.neutral_flags = "-q -v -f -b -c --quiet --verbose --failfast --buffer "
                                                           "--catch --locals",
                                          .neutral_values = "--durations",
                                          .filter_values = "-k -s -p --start-directory --pattern"};

/// pytest's status when it has no test to run, and from Python 3.12 also unittest's.
constexpr int no_tests_status = 5;

bool is_python_program(std::string_view argument) {
    const auto name = get_file_name(argument);
    return name.starts_with("python") || name.starts_with("pypy");
}

/// Returns the index after `python -m MODULE`, `coverage run -m MODULE` or the module's own program; else 0.
std::size_t find_module_arguments(const ArgumentList& arguments, std::string_view module) {
    if (module == "pytest" && is_one_of(get_file_name(arguments.front()), "pytest py.test pytest-3"))
        return 1;
    if (!is_python_program(arguments.front()) && get_file_name(arguments.front()) != "coverage")
        return 0;
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const bool is_option = arguments[index].starts_with('-') && !arguments[index].starts_with("--");
        if (is_option && arguments[index].ends_with('m') && index + 1 < arguments.size() &&
            arguments[index + 1] == module)
            return index + 2;
        if (arguments[index] == "-m" + std::string(module))
            return index + 1;
    }
    return 0;
}

/// Returns the interpreter of `program`, as far as it can be determined without starting it.
std::string find_python_interpreter(const std::string& program) {
    if (is_python_program(program))
        return program;
    const auto script = find_program(program);
    if (!script)
        return "python3";
    const auto sibling = join_path(get_parent_directory(*script), "python3");
    return path_exists(sibling) ? sibling : "python3";
}

/// Reading pyvenv.cfg avoids starting the interpreter.
std::optional<std::string> read_virtual_environment_version(const std::string& directory) {
    const auto settings = read_file_if_present(join_path(directory, "pyvenv.cfg")).value_or("");
    for (const auto line : split_lines(settings))
        if (const auto sign = line.find('='); is_one_of(trim(line.substr(0, sign)), "version version_info"))
            return "Python " + replace_all(trim(line.substr(sign + 1)), ".final.0", "");
    return std::nullopt;
}

std::string get_python_version(const std::string& program) {
    const auto interpreter = find_program(find_python_interpreter(program));
    if (!interpreter)
        return "";
    if (auto version =
            read_virtual_environment_version(std::string(get_parent_directory(get_parent_directory(*interpreter)))))
        return *version;
    return std::string(trim(run_captured({.arguments = {*interpreter, "-V"}}).out));
}

/// Returns the virtual environment of `program` relative to the working directory, or "" if it has none.
std::string find_virtual_environment(const std::string& program) {
    const auto interpreter = find_program(find_python_interpreter(program)).value_or("");
    const auto directory = std::filesystem::path(interpreter).parent_path().parent_path();
    return path_exists(directory / "pyvenv.cfg") ? std::filesystem::proximate(directory).string() : "";
}

CommandAnalysis classify_python_options(const ArgumentList& arguments, std::string_view module) {
    const auto first = arguments.begin() + static_cast<std::ptrdiff_t>(find_module_arguments(arguments, module));
    std::vector<std::string> options(first, arguments.end());
    std::erase(options, "discover");
    if (module == "pytest")
        for (const auto& added : split_shell_commands(get_environment_variable("PYTEST_ADDOPTS").value_or("")))
            options.insert(options.end(), added.begin(), added.end());
    auto analysis = classify_options(options, module == "pytest" ? pytest_options : unittest_options);
    // The interpreter's own options, such as -O and -W, come before the module.
    if (is_python_program(arguments.front()))
        for (auto argument = arguments.begin() + 1; argument != first && *argument != "-m"; ++argument)
            analysis.environment["interpreter options"] += *argument + '\n';
    return analysis;
}

CommandAnalysis analyze_python_command(const ArgumentList& arguments, std::string_view module) {
    // `uv run` and similar wrappers put the project's .venv on PATH only when they start.
    const auto own = get_python_version(arguments.front());
    const auto project = read_virtual_environment_version(".venv").value_or(own);
    auto analysis = classify_python_options(arguments, module);
    analysis.environment["runtime"] = own + (project == own ? "" : project);
    // Packages are recorded by path, so they say nothing about another virtual environment.
    analysis.environment["virtual environment"] = find_virtual_environment(arguments.front());
    analysis.names_tests = analysis.filter.contains("::");
    return analysis;
}

/// Returns the repository's top-level module names, so that an installed copy is recorded too.
std::string list_installable_packages(const std::vector<std::string>& sources) {
    const std::set<std::string_view> known(sources.begin(), sources.end());
    std::set<std::string> names;
    for (const auto& path : sources) {
        const auto directory = get_parent_directory(path);
        if (get_file_name(path) == "__init__.py" &&
            !known.contains(join_path(get_parent_directory(directory), "__init__.py")))
            names.emplace(get_file_name(directory));
        else if (get_extension(path) == ".py" && (directory.empty() || get_file_name(directory) == "src"))
            names.emplace(get_stem(path));
    }
    return join({names.begin(), names.end()}, " ");
}

/// Returns the inode's change time, which unlike the modification time no tool preserves; zero if `path` is missing.
std::pair<std::int64_t, std::int64_t> get_change_time(const std::string& path) {
    struct stat status{};
    ::stat(path.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

/// Python and pytest accept bytecode if the source has the recorded size and modification time, in whole seconds. This
/// removes the bytecode of each source file that changed after the bytecode was written.
void remove_stale_bytecode(const Plan& plan) {
    const auto prefix = get_environment_variable("PYTHONPYCACHEPREFIX").value_or("");
    std::set<std::string> directories;
    for (const auto& path : plan.sources)
        if (path.ends_with(".py"))
            directories.emplace(get_parent_directory(join_path(plan.root, path)));
    for (const auto& directory : directories) {
        const auto cache_directory = prefix.empty() ? join_path(directory, "__pycache__") : prefix + directory;
        for (const auto& name : list_directory(cache_directory)) {
            const auto bytecode_path = join_path(cache_directory, name);
            const auto source_time = get_change_time(join_path(directory, name.substr(0, name.find('.')) + ".py"));
            if (name.ends_with(".pyc") && source_time >= get_change_time(bytecode_path))
                remove_path(bytecode_path);
        }
    }
}

void attach_python_recorder(const Plan& plan, Invocation& invocation) {
    remove_stale_bytecode(plan);
    // Not in the store, where `--cov=.` would measure sitecustomize.py.
    prepend_variable(invocation, "PYTHONPATH", unpack_recorder(plan, "recorders/python"), ':');
    invocation.variables["WHICHTESTS_PACKAGES"] = list_installable_packages(plan.sources);
}

int execute_python_tests(const Plan& plan, const std::string& module) {
    auto invocation = make_recorded_invocation(plan);
    attach_python_recorder(plan, invocation);
    invocation.variables["WHICHTESTS_RUNNER"] = module;
    if (module == "pytest")
        prepend_variable(invocation, "PYTEST_PLUGINS", "whichtests_recorder.pytest_plugin", ',');
    const int status = run_attached(invocation);
    // The recorder creates this file if it omitted a test that passes the user's filter.
    return status == no_tests_status && path_exists(join_path(plan.events_directory, "omitted")) ? 0 : status;
}

template <const std::string_view& Module>
Runner describe_python_runner() {
    return {
        .name = std::string(Module),
        .languages = {"python"},
        .observations = make_observations({Observation::reads, Observation::variables, Observation::packages,
                                           Observation::types, Observation::state}),
        .matches_command = [](const ArgumentList& arguments) { return find_module_arguments(arguments, Module) != 0; },
        .analyze_command = [](const ArgumentList& arguments) { return analyze_python_command(arguments, Module); },
        .execute_plan = [](const Plan& plan, Recording&) { return execute_python_tests(plan, std::string(Module)); },
        .supports_wrappers = true};
}

ApplicationRecorder describe_python_recorder() {
    return {.languages = {"python"}, .attach_recorder = attach_python_recorder};
}

constexpr std::string_view pytest_module = "pytest";
constexpr std::string_view unittest_module = "unittest";
const Registered<Runner> pytest_registration(describe_python_runner<pytest_module>);
const Registered<Runner> unittest_registration(describe_python_runner<unittest_module>);
const Registered<ApplicationRecorder> python_recorder_registration(describe_python_recorder);

} // namespace
} // namespace whichtests
