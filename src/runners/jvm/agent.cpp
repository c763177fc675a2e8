#include "runners/jvm/agent.h"

#include "formats/path_matcher.h"
#include "runners/jvm/inputs.h"
#include "runners/jvm/layout.h"
#include "runners/jvm/test_names.h"
#include "runners/recorder_setup.h"
#include "util/error.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>

#include <algorithm>
#include <set>
#include <utility>

namespace whichtests {
namespace {

std::string format_source_list(const Plan& plan) {
    std::string text;
    for (const auto& path : plan.sources)
        if (is_jvm_source(path))
            text += format_record({path});
    return text;
}

/// Modules can hold classes of one name, so a class is skipped only if all of its test files are skippable.
std::string format_skipped_classes(const Plan& plan) {
    const std::set<std::string_view> skippable(plan.skippable_files.begin(), plan.skippable_files.end());
    std::set<std::string> classes;
    for (const auto& test : plan.skip)
        classes.insert(get_outermost_class(test.id));
    for (const auto& test : plan.skip)
        if (!skippable.contains(test.file))
            classes.erase(get_outermost_class(test.id));
    for (const auto& test : plan.first)
        classes.erase(get_outermost_class(test.id));
    std::string text;
    for (const auto& name : classes)
        text += name + '\n';
    return text;
}

void prepare_jvm_directory(const Plan& plan, Invocation& invocation) {
    const auto directory = get_jvm_directory(plan);
    write_file(join_path(directory, "agent.jar"), get_resource("recorders/jvm/agent.jar"));
    write_file(join_path(directory, "sources"), format_source_list(plan));
    write_file(join_path(directory, "skipped-classes"), format_skipped_classes(plan));
    write_file(join_path(directory, "layout/conventional"), format_conventional_layout(plan));
    invocation.variables["WHICHTESTS_JVM"] = directory;
}

/// Every JVM prints JAVA_TOOL_OPTIONS to standard error, so it is set only if the project has JVM sources.
void attach_jvm_agent(const Plan& plan, Invocation& invocation) {
    if (std::ranges::none_of(plan.sources, is_jvm_source))
        return;
    prepare_jvm_directory(plan, invocation);
    prepend_variable(invocation, "JAVA_TOOL_OPTIONS",
                     std::format("\"-javaagent:{}/agent.jar\"", get_jvm_directory(plan)), ' ');
}

void collect_jvm_events(const Plan& plan) {
    trace_built_inputs(plan, read_layout(join_path(get_jvm_directory(plan), "layout")));
}

std::string read_java_version() {
    const auto home = get_environment_variable("JAVA_HOME");
    const auto program = home ? join_path(*home, "bin/java") : find_program("java").value_or("");
    if (!path_exists(program))
        return "";
    // Java 8 keeps the program one directory deeper.
    const auto real = get_real_path(program);
    const auto top = get_parent_directory(get_parent_directory(real));
    for (const auto directory : {top, get_parent_directory(top)}) {
        const auto release = read_file_if_present(join_path(directory, "release")).value_or("");
        for (const auto line : split_lines(release))
            if (line.starts_with("JAVA_VERSION="))
                return std::string(line);
    }
    return run_captured({.arguments = {program, "-fullversion"}}).err;
}

ApplicationRecorder describe_jvm_recorder() {
    return {.languages = get_jvm_languages(),
            .attach_recorder = attach_jvm_agent,
            .collect_events = [](const Plan& plan, Recording&) { collect_jvm_events(plan); }};
}

const Registered<ApplicationRecorder> jvm_recorder_registration(describe_jvm_recorder);

} // namespace

std::vector<std::string> get_jvm_languages() {
    return {"java", "kotlin"};
}

std::string get_jvm_directory(const Plan& plan) {
    return join_path(plan.scratch_directory, "jvm");
}

int run_jvm_build(const Plan& plan, std::string_view programs, const std::vector<std::string>& options) {
    auto invocation = make_recorded_invocation(plan);
    auto& arguments = invocation.arguments;
    const auto program = std::ranges::find_if(
        arguments, [&](const auto& argument) { return is_one_of(get_file_name(argument), programs); });
    if (program == arguments.end())
        throw Error(std::format("a build cannot be recorded behind `{}`", arguments.front()),
                    std::format("Put `whichtests run --` directly before `{}`.", split(programs, ' ').front()));
    arguments.insert(program + 1, options.begin(), options.end());
    prepare_jvm_directory(plan, invocation);
    invocation.variables["WHICHTESTS_SELECTIVE"] =
        plan.skip.empty() && plan.runs_unknown && !plan.fail_fast ? "" : "yes";
    const int status = run_attached(invocation);
    collect_jvm_events(plan);
    return status;
}

CommandAnalysis analyze_build_command(std::span<const std::string> arguments, const OptionTable& table,
                                      std::string_view wider_goals) {
    auto analysis = classify_options(arguments, table);
    const auto filter = std::exchange(analysis.filter, "");
    for (const auto line : split_lines(filter)) {
        const auto goal = line.substr(line.rfind(':') + 1);
        analysis.builds_artifacts |= !line.starts_with('-') && !is_one_of(goal, "clean cleanTest test");
        if (!is_one_of(line, "clean cleanTest test"))
            (is_one_of(line, wider_goals) ? analysis.environment["goals"] : analysis.filter).append(line) += '\n';
    }
    analysis.environment["runtime"] = read_java_version();
    for (const char* name : {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
        if (const auto value = get_environment_variable(name))
            analysis.environment[name] = *value;
    return analysis;
}

} // namespace whichtests
