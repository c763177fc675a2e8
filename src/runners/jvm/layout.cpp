#include "runners/jvm/layout.h"

#include "command/options.h"
#include "formats/path_matcher.h"
#include "runners/recorder_setup.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

/// The module and the name of each source set, as in MODULE/src/NAME/java.
std::set<std::pair<std::string, std::string>> find_conventional_source_sets(const Plan& plan) {
    std::set<std::pair<std::string, std::string>> sets;
    for (const auto& path : plan.sources) {
        if (!is_jvm_source(path))
            continue;
        for (auto directory = get_parent_directory(path); !directory.empty();
             directory = get_parent_directory(directory)) {
            const auto set = get_parent_directory(directory);
            if (is_one_of(get_file_name(directory), "java kotlin") && get_file_name(get_parent_directory(set)) == "src")
                sets.emplace(get_parent_directory(get_parent_directory(set)), get_file_name(set));
        }
    }
    return sets;
}

bool contains_project_files(const Plan& plan, const std::string& directory) {
    const auto is_inside = [&](const std::string& path) { return is_within(path, directory); };
    return path_exists(join_path(plan.root, directory)) &&
           (std::ranges::any_of(plan.sources, is_inside) || std::ranges::any_of(plan.other_files, is_inside));
}

void add_layout_line(JvmModule& module, std::string_view kind, const std::string& path, std::string_view prefix) {
    if (kind == "build")
        module.build.insert(path);
    else if (kind == "output")
        module.output.insert(path);
    else if (kind == "code")
        module.code.insert(path);
    else if (kind == "filter")
        module.filter.insert(path);
    else
        module.resources.emplace(path, normalize_path(prefix));
}

} // namespace

std::string format_conventional_layout(const Plan& plan) {
    std::string text;
    for (const auto& source_set : find_conventional_source_sets(plan)) {
        const auto& [module, set] = source_set;
        const auto base = module.empty() ? plan.root : join_path(plan.root, module);
        const auto add = [&](std::string_view kind, const std::string& path) {
            text += format_record({kind, base, join_path(base, path), ""});
        };
        add("code", "src/" + set + "/java");
        add("code", "src/" + set + "/kotlin");
        add("resources", "src/" + set + "/resources");
        if (!contains_project_files(plan, join_path(module, "target"))) {
            add("build", "target");
            add("output", set == "main" ? "target/classes" : "target/" + set + "-classes");
        }
        if (!contains_project_files(plan, join_path(module, "build"))) {
            add("build", "build");
            for (const std::string output : {"build/classes/java/", "build/classes/kotlin/", "build/resources/"})
                add("output", output + set);
        }
    }
    return text;
}

std::vector<JvmModule> read_layout(const std::string& directory) {
    std::map<std::string, JvmModule> by_directory;
    for (const auto& name : list_directory(directory)) {
        const auto text = read_file(join_path(directory, name));
        for (const auto line : split_lines(text))
            if (const auto fields = split(line, '\t'); fields.size() == 4)
                add_layout_line(by_directory[std::string(fields[1])], fields[0], std::string(fields[2]), fields[3]);
    }
    std::vector<JvmModule> modules;
    modules.reserve(by_directory.size());
    for (auto& entry : by_directory)
        modules.push_back(std::move(entry.second));
    return modules;
}

} // namespace whichtests
