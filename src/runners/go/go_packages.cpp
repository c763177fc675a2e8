#include "runners/go/go_packages.h"

#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>

namespace whichtests {
namespace {

/// Returns the absolute directories in which every file with a test is skippable.
std::set<std::string> find_skippable_go_directories(const Plan& plan) {
    const std::set<std::string_view> skippable(std::from_range, plan.skippable_files);
    std::set<std::string> directories;
    for (const std::string_view file : skippable)
        directories.insert(normalize_path(join_path(plan.root, get_parent_directory(file))));
    for (const std::string& file : plan.sources) {
        if (!file.ends_with("_test.go") || skippable.contains(file))
            continue;
        // A file of helpers has no test, and so is never listed as skippable.
        const std::string text = read_file_if_present(join_path(plan.root, file)).value_or("");
        if (replace_all(text, "func TestMain(", "").contains("func Test") || text.contains("func Fuzz") ||
            (text.contains("func Example") && to_lower_case(text).contains("output:")))
            directories.erase(normalize_path(join_path(plan.root, get_parent_directory(file))));
    }
    return directories;
}

} // namespace

ArgumentList select_go_packages(const Plan& plan, const GoCommand& command) {
    std::set<std::string> skippable = find_skippable_go_directories(plan);
    const auto is_file = [](const std::string& name) { return name.ends_with(".go"); };
    // Benchmarks and fuzzing are not selected, and a coverage profile lists the blocks of every package.
    const auto has_flag = [&](const char* name) { return command.find_flag(name).has_value(); };
    if (skippable.empty() || std::ranges::any_of(command.packages, is_file) ||
        std::ranges::any_of(std::array{"bench", "fuzz", "coverprofile"}, has_flag))
        return command.packages;
    const std::string output_template =
        "{{if not .Standard}}{{.ImportPath}}\t{{.Dir}}\t{{and .Match (not .ForTest) true}}"
        "{{range .Imports}}\t{{.}}{{end}}{{end}}";
    ArgumentList arguments = {"list", "-deps", "-test", "-f", output_template};
    for (const char* name : {"tags", "mod", "modfile"})
        if (const auto value = command.find_flag(name))
            arguments.push_back(std::format("-{}={}", name, *value));
    if (has_flag("race")) // It sets a build tag.
        arguments.emplace_back("-race");
    arguments.append_range(command.packages);
    const ProcessResult listing = run_captured({command.make_command(arguments)});

    std::set<std::string> changed_directories;
    for (const std::string& file : plan.changed_sources)
        changed_directories.insert(normalize_path(join_path(plan.root, get_parent_directory(file))));
    std::set<std::string_view> changed_packages;
    std::vector<std::pair<std::string, std::string>> matches;      // Import path and directory.
    for (const std::string_view line : split_lines(listing.out)) { // Each package follows its imports.
        const auto fields = split(line, '\t');
        if (fields.size() < 3)
            continue;
        const std::string directory = get_real_path(std::string(fields[1]));
        const auto is_changed = [&](std::string_view path) { return changed_packages.contains(path); };
        if (changed_directories.contains(directory) || std::any_of(fields.begin() + 3, fields.end(), is_changed)) {
            changed_packages.insert(fields[0]);
            skippable.erase(directory);
        }
        if (fields[2] == "true")
            matches.emplace_back(fields[0], directory);
    }
    ArgumentList packages;
    for (const auto& [import_path, directory] : matches)
        if (!skippable.contains(directory))
            packages.push_back(import_path);
    std::ranges::sort(packages);
    return listing.status != 0 || packages.empty() || packages.size() == matches.size() ? command.packages : packages;
}

} // namespace whichtests
