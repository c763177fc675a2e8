#include "command/options.h"
#include "command/shell.h"
#include "runners/jvm/agent.h"
#include "runners/jvm/test_names.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/resources.h"
#include "util/text.h"

#include <format>

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::string_view maven_programs = "mvn mvnw";
constexpr std::string_view extension_option = "-Dmaven.ext.class.path=";

constexpr OptionTable maven_options = {
    .neutral_flags =
        "-B -q -o -e -X -U -V -C -c -ntp -nsu -fae -ff -fn --batch-mode --quiet --offline --errors --debug "
        "--update-snapshots --show-version --no-transfer-progress --fail-at-end --fail-fast --fail-never "
        "--strict-checksums --lax-checksums --no-snapshot-updates",
    .neutral_values = "-T -l --threads --log-file --color -Dstyle.color -Dmaven.repo.local -Dmaven.ext.class.path "
                      "-Dmaven.test.failure.ignore -Dmaven.test.redirectTestOutputToFile -DtrimStackTrace "
                      "-DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests -Dfailsafe.failIfNoSpecifiedTests",
    .filter_flags = "-am -amd -N --also-make --also-make-dependents --non-recursive",
    .filter_values =
        "-pl -rf --projects --resume-from -Dtest -Dit.test -Dgroups -DexcludedGroups -DskipTests -DskipITs "
        "-Dsurefire.includes -Dsurefire.excludes -Dsurefire.includesFile -Dsurefire.excludesFile"};

std::vector<std::string> split_maven_arguments(const std::string& text) {
    std::vector<std::string> arguments;
    for (const auto& command : split_shell_commands(text))
        arguments.insert(arguments.end(), command.begin(), command.end());
    return arguments;
}

CommandAnalysis analyze_maven_command(const ArgumentList& arguments) {
    auto options = split_maven_arguments(get_environment_variable("MAVEN_ARGS").value_or(""));
    options.insert(options.end(), arguments.begin() + 1, arguments.end());
    // "-Pfast" and "-DskipITs" hold their values, so a goal may follow.
    for (auto& argument : options)
        if (argument.size() > 2 && (argument.starts_with("-D") || argument.starts_with("-P")) &&
            !contains(argument, "="))
            argument += '=';
    auto analysis = analyze_build_command(options, maven_options, "package integration-test verify install deploy");
    // As in -Dtest=CartTest#total; a pattern that starts with `!` excludes.
    static const Regex names_method(R"((?m)^-D(?:it\.)?test=(?:.*,)?[\w.$]+#[\w+]+(?:,|$))");
    analysis.names_tests = names_method.is_found_in(analysis.filter);
    return analysis;
}

/// Maven takes one such option, so the user's own extensions are added to ours.
std::string find_user_extensions(const std::vector<std::string>& command) {
    auto arguments = split_maven_arguments(get_environment_variable("MAVEN_OPTS").value_or("") + '\n' +
                                           read_file_if_present(".mvn/maven.config").value_or("") + '\n' +
                                           get_environment_variable("MAVEN_ARGS").value_or(""));
    arguments.insert(arguments.end(), command.begin(), command.end());
    std::string paths;
    for (const auto& argument : arguments)
        if (argument.starts_with(extension_option))
            paths = ':' + argument.substr(extension_option.size());
    return paths;
}

int execute_maven(const Plan& plan, Recording& /*recording*/) {
    // The descriptor stays out of the jar, where tests that start a Plexus container would find it.
    const auto descriptors = join_path(get_jvm_directory(plan), "maven");
    write_file(join_path(descriptors, "META-INF/plexus/components.xml"), get_resource("recorders/jvm/components.xml"));
    const auto option = std::string(extension_option) + descriptors + ':' +
                        join_path(get_jvm_directory(plan), "agent.jar") + find_user_extensions(plan.command);
    auto extended = plan;
    std::erase_if(extended.command, [](const auto& argument) { return argument.starts_with(extension_option); });
    return run_jvm_build(extended, maven_programs, {option});
}

Runner describe_maven() {
    return {
        .name = "maven",
        .languages = get_jvm_languages(),
        .observations = jvm_observations,
        .matches_command =
            [](const ArgumentList& arguments) { return is_one_of(get_file_name(arguments.front()), maven_programs); },
        .analyze_command = analyze_maven_command,
        .execute_plan = execute_maven,
        .supports_wrappers = true};
}

/// By the names that Failsafe takes unless it is configured otherwise.
bool is_failsafe_class(const std::string& name) {
    const auto outermost = get_outermost_class(name);
    const auto simple = outermost.substr(outermost.rfind('.') + 1);
    return simple.starts_with("IT") || simple.ends_with("IT") || simple.ends_with("ITCase");
}

/// JUnit 4 names a parameterised case "total[0]". A nested class is found only through its outermost one, and has the
/// name of the class that declares it where it is inherited.
std::string format_surefire_patterns(const std::string& name, const std::set<std::string>& methods) {
    if (methods.empty())
        return name + ',' + name + "$*";
    std::string list;
    for (const auto& method : methods)
        list += std::format("{0}{1}+{1}[*]", list.empty() ? '#' : '+', method);
    const auto nested = name.rfind('$');
    return nested == std::string::npos ? name + list
                                       : get_outermost_class(name) + list + ",*" + name.substr(nested) + list;
}

std::string write_maven_options(const MethodsByClass& classes) {
    std::vector<std::string> unit;
    std::vector<std::string> integration;
    for (const auto& [name, methods] : classes) {
        if (is_failsafe_class(name) || name.ends_with('*'))
            integration.push_back(format_surefire_patterns(name, methods));
        if (!is_failsafe_class(name))
            unit.push_back(format_surefire_patterns(name, methods));
    }
    const auto join_patterns = [](const auto& patterns) {
        return patterns.empty() ? "NoImpactedTest" : join(patterns, ",");
    };
    return "-Dtest=" + join_patterns(unit) + " -Dit.test=" + join_patterns(integration) +
           " -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false "
           "-Dit.failIfNoSpecifiedTests=false";
}

TestFilter describe_maven_filter() {
    static constexpr const char* everything = "-DskipTests=false";
    return {.name = "maven",
            .write = [](const auto& tests) { return format_jvm_filter(tests, write_maven_options, everything); },
            .nothing = "-DskipTests",
            .everything = everything};
}

const Registered<Runner> maven_registration(describe_maven);
const Registered<TestFilter> maven_filter_registration(describe_maven_filter);

} // namespace
} // namespace whichtests
