#include "runners/jvm/built_files.h"

#include "command/options.h"
#include "formats/path_matcher.h"
#include "util/file_time.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

/// Where annotation processors write. Their inputs are source files, which the generated classes name.
constexpr std::array processor_directories = {
    "generated-sources/annotations", "generated-test-sources/test-annotations",
    "generated/sources/annotationProcessor/java/main", "generated/sources/annotationProcessor/java/test"};

bool is_file_older_than(const std::string& path, std::int64_t milliseconds) {
    const auto written = get_modification_time(path);
    return written && *written / 1'000'000 < milliseconds;
}

std::string get_relative_path(std::string_view path, std::string_view directory) {
    return std::string(directory.empty() ? path : path.substr(std::min(path.size(), directory.size() + 1)));
}

std::string join_optional_path(const std::string& directory, const std::string& name) {
    return name.empty() ? directory : join_path(directory, name);
}

bool is_in_any(const std::string& path, const std::set<std::string>& directories) {
    return std::ranges::any_of(directories, [&](const auto& directory) { return is_within(path, directory); });
}

/// Where a name on the class path would be copied from.
std::vector<std::string> get_resource_paths(const JvmModule& module, const std::string& name) {
    std::vector<std::string> paths;
    for (const auto& [directory, prefix] : module.resources)
        if (is_within(name, prefix))
            paths.push_back(join_optional_path(directory, get_relative_path(name, prefix)));
    return paths;
}

/// These describe the commit or the build files, a change of which selects the whole module anyway.
bool is_build_metadata(std::string_view name) {
    return is_one_of(name, "META-INF/MANIFEST.MF META-INF/build-info.properties git.properties") ||
           is_within(name, "META-INF/sbom") || is_within(name, "META-INF/maven") || name.ends_with(".kotlin_module");
}

ScopeEvent make_generated_files_event() {
    return {"use", std::string(BuiltFiles::generated_scope)};
}

} // namespace

BuiltFiles::BuiltFiles(const Plan& plan, std::vector<JvmModule> modules) : m_modules(std::move(modules)) {
    for (const auto* files : {&plan.sources, &plan.other_files})
        for (const auto& path : *files)
            m_files.insert(join_path(plan.root, path));
    for (auto& module : m_modules) {
        std::erase_if(module.code, [&](const auto& directory) { return is_in_any(directory, module.build); });
        std::erase_if(module.resources, [&](const auto& entry) { return is_in_any(entry.first, module.build); });
    }
}

std::optional<std::vector<ScopeEvent>> BuiltFiles::trace(const ScopeEvent& event, std::int64_t start_time) const {
    const auto& path = event.object;
    if (m_files.contains(path))
        return std::nullopt;
    for (const auto& module : m_modules)
        for (const auto& output : module.output)
            if (is_within(path, output))
                return trace_name(module, event.kind, get_relative_path(path, output), start_time);
    for (const auto& module : m_modules) {
        if (!is_in_any(path, module.build))
            continue;
        if (const auto separator = path.rfind("!/"); separator != std::string::npos)
            return trace_entry(module, event.kind, path.substr(separator + 2), start_time);
        // What is taken out of a jar has events of its own.
        const bool is_input = event.kind == "load" || (!path.ends_with(".jar") && is_file_older_than(path, start_time));
        return is_input ? Events{make_generated_files_event()} : Events{};
    }
    return event.kind == "seek" ? std::optional(Events{}) : std::nullopt;
}

/// An archive may bundle other modules.
BuiltFiles::Events BuiltFiles::trace_entry(const JvmModule& module, const std::string& kind, std::string name,
                                           std::int64_t start_time) const {
    for (const std::string_view classes : {"BOOT-INF/classes", "WEB-INF/classes"})
        if (is_within(name, classes))
            name = get_relative_path(name, classes);
    if (kind == "list")
        return list_all_directories(module);
    auto events = trace_name(module, kind, normalize_path(name), start_time);
    if (kind == "seek")
        return events;
    for (const auto& other : m_modules)
        for (const auto& source_path : &other == &module ? std::vector<std::string>{} : get_resource_paths(other, name))
            if (m_files.contains(source_path))
                events.push_back({"read", source_path});
    return events;
}

BuiltFiles::Events BuiltFiles::trace_name(const JvmModule& module, const std::string& kind, const std::string& name,
                                          std::int64_t start_time) const {
    if (kind == "list")
        return trace_listing(module, name);
    if (name.empty()) // The output directory exists with or without a resource directory.
        return {};
    if (name.ends_with(".class"))
        return trace_class(module, kind, name);
    return kind == "load" ? trace_foreign_source(module, name) : trace_resource(module, name, start_time);
}

/// A class that no file is named after may stand in any file of its package.
BuiltFiles::Events BuiltFiles::trace_class(const JvmModule& module, const std::string& kind,
                                           const std::string& name) const {
    for (const auto& source_path : get_resource_paths(module, name))
        if (m_files.contains(source_path))
            return {{"read", source_path}};
    const std::string outermost(split(get_stem(name), '$').front());
    Events named;
    Events siblings;
    for (const auto& root : module.code) {
        const auto package = join_optional_path(root, std::string(get_parent_directory(name)));
        for (const auto& file : list_files_below(package)) {
            const std::string stem(get_stem(file));
            if (get_parent_directory(file) == package)
                (stem == outermost || stem + "Kt" == outermost ? named : siblings).push_back({kind, file});
        }
    }
    return named.empty() ? siblings : named;
}

/// The source of a class that is generated, or written in a language such as Groovy. A file beside it may add tests.
BuiltFiles::Events BuiltFiles::trace_foreign_source(const JvmModule& module, const std::string& name) const {
    for (const auto& root : module.code) {
        if (!m_files.contains(join_path(root, name)))
            continue;
        Events events = {{"read", join_path(root, name)}, {"list", root}};
        for (auto directory = get_parent_directory(name); !directory.empty();
             directory = get_parent_directory(directory))
            events.push_back({"list", join_path(root, directory)});
        return events;
    }
    for (const auto& build : module.build)
        for (const char* directory : processor_directories)
            if (path_exists(join_path(join_path(build, directory), name)))
                return {};
    return {make_generated_files_event()};
}

BuiltFiles::Events BuiltFiles::trace_resource(const JvmModule& module, const std::string& name,
                                              std::int64_t start_time) const {
    auto paths = get_resource_paths(module, name);
    if (is_jvm_source(name))
        for (const auto& root : module.code)
            paths.push_back(join_path(root, name));
    const bool is_copy = std::ranges::any_of(paths, [&](auto& source_path) { return m_files.contains(source_path); });
    if (is_copy)
        paths.insert(paths.end(), module.filter.begin(), module.filter.end());
    Events events;
    for (auto& source_path : paths)
        events.push_back({"read", std::move(source_path)});

    const auto was_built = [&](const auto& output) { return is_file_older_than(join_path(output, name), start_time); };
    if (is_copy || is_build_metadata(name) || std::ranges::none_of(module.output, was_built))
        return events;
    events.push_back(make_generated_files_event());
    // Annotation processors keep their indexes of classes here.
    if (is_within(name, "META-INF/services") || name == "META-INF/spring.components") {
        const auto directories = list_all_directories(module);
        events.insert(events.end(), directories.begin(), directories.end());
        for (const auto& root : module.code)
            for (auto& file : list_files_below(root))
                events.push_back({"load", std::move(file)});
    }
    return events;
}

/// Kotlin's convention leaves the common start of all packages out of the directories.
BuiltFiles::Events BuiltFiles::trace_listing(const JvmModule& module, const std::string& name) const {
    Events events;
    for (auto& source_path : get_resource_paths(module, name))
        events.push_back({"list", std::move(source_path)});
    for (const auto& root : module.code) {
        std::string package = name;
        events.push_back({"list", join_optional_path(root, package)});
        while (get_file_name(root) == "kotlin" && !package.empty() && !is_directory(join_path(root, package))) {
            package = get_relative_path(package, split(package, '/').front());
            if (is_directory(join_optional_path(root, package)))
                events.push_back({"list", join_optional_path(root, package)});
        }
    }
    return events;
}

BuiltFiles::Events BuiltFiles::list_all_directories(const JvmModule& module) const {
    auto roots = module.code;
    for (const auto& [directory, prefix] : module.resources)
        if (prefix.empty())
            roots.insert(directory);
    auto directories = roots;
    for (const auto& root : roots)
        for (const auto& file : list_files_below(root))
            for (auto directory = get_parent_directory(file); directories.emplace(directory).second;)
                directory = get_parent_directory(directory);
    Events events;
    for (const auto& directory : directories)
        events.push_back({"list", directory});
    return events;
}

std::vector<std::string> BuiltFiles::list_files_below(const std::string& directory) const {
    constexpr char after_slash = '/' + 1;
    return {m_files.lower_bound(directory + '/'), m_files.lower_bound(directory + after_slash)};
}

} // namespace whichtests
