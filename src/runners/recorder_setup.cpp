#include "runners/recorder_setup.h"

#include "util/files.h"
#include "util/paths.h"
#include "util/resources.h"

namespace whichtests {
namespace {

std::string format_plan(const Plan& plan) {
    std::string text;
    if (!plan.keeps_order || plan.skips_tests())
        for (const auto& test : plan.first)
            text += format_record({"first", test.id, test.file, test.name});
    for (const auto& test : plan.skip)
        text += format_record({"skip", test.id, test.file, test.name});
    for (const auto& file : plan.skippable_files)
        text += format_record({"settled", file});
    for (const auto& cache : plan.caches)
        text += format_record({"cache", cache.file, std::to_string(cache.line), std::to_string(cache.end_line)});
    if (!plan.runs_unknown)
        text += format_record({"unknown", "skip"});
    if (plan.keeps_order)
        text += format_record({"keep-order"});
    if (plan.fail_fast)
        text += format_record({"fail-fast"});
    return text;
}

} // namespace

Invocation make_recorded_invocation(const Plan& plan) {
    const auto plan_file = join_path(plan.scratch_directory, "plan");
    write_file(plan_file, format_plan(plan));
    // An empty scope hides the one of an outer run, whose test may have started this program.
    return {.arguments = plan.command,
            .variables = {{"WHICHTESTS_ROOT", plan.root},
                          {"WHICHTESTS_EVENTS", plan.events_directory},
                          {"WHICHTESTS_PLAN", plan_file},
                          {"WHICHTESTS_SCOPE", ""}}};
}

std::string unpack_recorder(const Plan& plan, std::string_view directory) {
    for (const auto name : list_resources(directory))
        write_file(join_path(plan.scratch_directory, name), get_resource(name));
    return join_path(plan.scratch_directory, directory);
}

void prepend_variable(Invocation& invocation, const std::string& name, const std::string& value, char separator) {
    const auto set = invocation.variables.find(name);
    const auto present = set != invocation.variables.end() ? set->second : get_environment_variable(name.c_str());
    invocation.variables[name] = present ? value + separator + *present : value;
}

} // namespace whichtests
