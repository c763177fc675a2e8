#include "command/options.h"
#include "runners/jvm/agent.h"
#include "runners/jvm/test_names.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/resources.h"
#include "util/text.h"

namespace whichtests {
namespace {

constexpr std::string_view gradle_programs = "gradle gradlew";

constexpr OptionTable gradle_options = {
    .neutral_flags =
        "-q -w -i -d -s -S --quiet --warn --info --debug --stacktrace --full-stacktrace --offline --daemon "
        "--no-daemon --parallel --no-parallel --build-cache --no-build-cache --configuration-cache "
        "--no-configuration-cache --configure-on-demand --continue --rerun --rerun-tasks --scan --no-scan "
        "--profile --fail-fast --watch-fs --no-watch-fs --refresh-dependencies",
    .neutral_values = "-g --gradle-user-home --console --warning-mode --max-workers --priority --project-cache-dir",
    .filter_values = "-x --exclude-task --tests"};

CommandAnalysis analyze_gradle_command(const ArgumentList& arguments) {
    auto analysis = analyze_build_command(std::span(arguments).subspan(1), gradle_options, "check build");
    // As in --tests shop.CartTest.total, where a method follows a capitalised class name.
    static const Regex names_method(R"((?m)^--tests[ =](?:.*\.)?[A-Z][\w$]*\.[^*.\n]+$)");
    analysis.names_tests = names_method.is_found_in(analysis.filter);
    return analysis;
}

/// The script keeps its path from run to run, as the configuration cache needs.
int execute_gradle(const Plan& plan, Recording& /*recording*/) {
    const auto script = join_path(plan.cache_directory, "init.gradle");
    if (read_file_if_present(script) != get_resource("recorders/jvm/init.gradle"))
        write_file(script, get_resource("recorders/jvm/init.gradle"));
    return run_jvm_build(plan, gradle_programs, {"--init-script", script});
}

Runner describe_gradle() {
    return {
        .name = "gradle",
        .languages = get_jvm_languages(),
        .observations = jvm_observations,
        .matches_command =
            [](const ArgumentList& arguments) { return is_one_of(get_file_name(arguments.front()), gradle_programs); },
        .analyze_command = analyze_gradle_command,
        .execute_plan = execute_gradle,
        .supports_wrappers = true};
}

/// JUnit 4 names a parameterised case "total[0]". An inherited nested class has the name of the class that declares it.
std::vector<std::string> make_gradle_patterns(const MethodsByClass& classes) {
    std::vector<std::string> patterns;
    for (const auto& [name, methods] : classes) {
        if (methods.empty())
            patterns.insert(patterns.end(), {name, name + "$*"});
        const auto nested = name.rfind('$');
        const auto owner = nested == std::string::npos ? name + '.' : '*' + name.substr(nested) + '.';
        for (const auto& method : methods)
            patterns.insert(patterns.end(), {owner + method, owner + method + "[*"});
    }
    return patterns;
}

std::string write_gradle_options(const MethodsByClass& classes) {
    return "--tests " + join(make_gradle_patterns(classes), " --tests ");
}

TestFilter describe_gradle_filter() {
    static constexpr const char* everything = "--tests=*";
    return {.name = "gradle",
            .write = [](const auto& tests) { return format_jvm_filter(tests, write_gradle_options, everything); },
            .nothing = "--exclude-task test",
            .everything = everything};
}

std::string format_gradle_script(const std::string& statement) {
    return "gradle.afterProject { project -> project.tasks.withType(Test).configureEach {\n" + statement + "\n} }";
}

/// `--tests` fails in a project where nothing matches, and only a script can allow that.
std::string write_gradle_script(const MethodsByClass& classes) {
    constexpr std::size_t patterns_per_string = 100;
    const auto patterns = make_gradle_patterns(classes);
    std::string strings = "'";
    for (std::size_t index = 0; index < patterns.size(); ++index)
        strings += (index == 0 ? "" : index % patterns_per_string == 0 ? "',\n'" : " ") + patterns[index];
    return format_gradle_script("filter.failOnNoMatchingTests = false\n[" + strings +
                                "'].join(' ').split(' ').each { pattern -> filter.includeTestsMatching(pattern) }");
}

TestFilter describe_gradle_script_filter() {
    return {.name = "gradle-script",
            .write = [](const auto& tests) { return write_gradle_script(group_methods_by_class(tests)); },
            .nothing = format_gradle_script("enabled = false"),
            .everything = "// Every test is impacted."};
}

const Registered<Runner> gradle_registration(describe_gradle);
const Registered<TestFilter> gradle_filter_registration(describe_gradle_filter);
const Registered<TestFilter> gradle_script_registration(describe_gradle_script_filter);

} // namespace
} // namespace whichtests
