#include "runners/jvm/inputs.h"

#include "command/options.h"
#include "recording/events.h"
#include "runners/jvm/built_files.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <format>

#include <unordered_map>

namespace whichtests {
namespace {

/// No build tool says what its generators read, so this is any file except documentation and the settings of other
/// tools.
std::string format_generator_inputs(const Plan& plan) {
    std::string text;
    std::set<std::string_view> directories;
    for (const auto& path : plan.other_files) {
        if (contains('/' + path, "/.") || is_one_of(get_extension(path), ".md .adoc .rst"))
            continue;
        text += format_record({"read", BuiltFiles::generated_scope, join_path(plan.root, path)});
        if (contains('/' + path, "/src/") && directories.insert(get_parent_directory(path)).second)
            text +=
                format_record({"list", BuiltFiles::generated_scope, join_path(plan.root, get_parent_directory(path))});
    }
    return text;
}

/// The build tool's JVM has no agent, so every test depends on the variables that a build file names.
std::string format_build_variables(const Plan& plan) {
    static const Regex reference(R"((?:\benv\.|\b(?:getenv|environmentVariable)(?:\(\))?\s*[(\[]\s*["'])(\w+))");
    std::set<std::string> names;
    for (const auto* files : {&plan.sources, &plan.other_files})
        for (const auto& path : *files)
            if (get_file_name(path) == "pom.xml" || path.ends_with(".gradle") || path.ends_with(".gradle.kts"))
                names.insert_range(reference.find_all(read_file_if_present(join_path(plan.root, path)).value_or("")));
    std::string text;
    for (const auto& name : names)
        text += format_record({"variable", "process", name});
    return text;
}

/// Libraries such as Mockito load classes from a jar that they delete on exit.
bool names_temporary_jar(std::string_view line) {
    return line.starts_with("package\t") && !line.contains('\\') &&
           !path_exists(std::string(line.substr(line.rfind('\t') + 1)));
}

std::string trace_events(std::string_view text, const BuiltFiles& files, std::int64_t start_time) {
    std::unordered_map<std::string, std::optional<std::vector<ScopeEvent>>> traces;
    std::string traced;
    for (const auto line : split_lines(text.substr(0, text.rfind('\n') + 1))) {
        if (names_temporary_jar(line))
            continue;
        const bool names_file = is_one_of(line.substr(0, line.find('\t')), "read list load seek");
        const auto fields = names_file ? split(line, '\t') : std::vector<std::string_view>{};
        if (fields.size() != 3) {
            traced.append(line) += '\n';
            continue;
        }
        const ScopeEvent event{std::string(fields[0]), std::string(fields[2])};
        const auto [entry, added] = traces.try_emplace(event.kind + event.object);
        if (added)
            entry->second = files.trace(event, start_time);
        if (!entry->second) {
            traced.append(line) += '\n';
            continue;
        }
        // The scope is escaped already.
        for (const auto& [kind, object] : *entry->second)
            traced += std::format("{}\t{}\t{}", kind, fields[1], format_record({object}));
    }
    return traced;
}

} // namespace

void trace_built_inputs(const Plan& plan, std::vector<JvmModule> modules) {
    const BuiltFiles files(plan, std::move(modules));
    const auto build_variables = format_build_variables(plan);
    bool uses_generated_files = false;
    for (const auto& name : list_directory(plan.events_directory)) {
        if (!name.starts_with("jvm-"))
            continue;
        const auto path = join_path(plan.events_directory, name);
        const auto text = trace_events(read_file(path), files, parse_integer(split(name, '-')[1]).value_or(0));
        uses_generated_files = uses_generated_files || contains(text, BuiltFiles::generated_scope);
        write_file(path, text + build_variables);
    }
    if (uses_generated_files)
        write_file(join_path(plan.events_directory, "generated.events"), format_generator_inputs(plan));
}

} // namespace whichtests
