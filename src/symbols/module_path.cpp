#include "symbols/module_path.h"

#include "util/paths.h"
#include "util/text.h"

namespace whichtests {
namespace {

std::string_view remove_extension(std::string_view path) {
    return path.substr(0, path.size() - get_extension(path).size());
}

std::string make_rooted(std::string_view directory, std::string_view relative) {
    return "/" + normalize_path(join_path(directory, relative));
}

} // namespace

bool is_directory_module(std::string_view path) {
    return get_combined_traits().directory_modules.has(get_stem(path));
}

Symbol get_module_symbol(std::string_view path) {
    std::string_view name = get_file_name(is_directory_module(path) ? get_parent_directory(path) : path);
    name.remove_prefix(name.starts_with('.') ? 1 : 0);
    return make_symbol(name.substr(0, name.find_first_of(".- ")));
}

std::string get_module_path(const FileVersion& importer, const Import& import) {
    const std::string_view directory = get_parent_directory(importer.path);
    std::string_view module = import.module;
    switch (importer.outline->traits().import_style) {
    case ImportStyle::dotted_module: {
        const std::size_t dot_count = std::min(module.find_first_not_of('.'), module.size());
        std::string path = replace_all(module.substr(dot_count), ".", "/");
        for (std::size_t level = 1; level < dot_count; ++level)
            path.insert(0, "../");
        return dot_count == 0 ? path : make_rooted(directory, path);
    }
    case ImportStyle::relative_path:
        module = get_file_traits(module).import_style == ImportStyle::relative_path ? remove_extension(module) : module;
        module = module.ends_with("/index") ? get_parent_directory(module) : module;
        module.remove_prefix(module.starts_with("@/") || module.starts_with("~/") ? 2 : 0);
        [[fallthrough]];
    case ImportStyle::include:
        return module.starts_with('.') ? make_rooted(directory, module) : std::string(module);
    case ImportStyle::crate_path: {
        const std::string path = replace_all(module, "::", "/");
        if (path.starts_with("super") || path.starts_with("self"))
            return make_rooted(get_module_location(importer),
                               replace_all(replace_all(path, "super", ".."), "self", "."));
        return path.starts_with("crate/") ? path.substr(path.find('/') + 1) : path;
    }
    case ImportStyle::package:
        return replace_all(module, ".", "/");
    case ImportStyle::directory:
        break;
    }
    return import.module;
}

std::string_view get_module_location(const FileVersion& file) {
    const LanguageTraits& traits = file.outline->traits();
    if (traits.import_style == ImportStyle::directory || traits.directory_modules.has(get_stem(file.path)))
        return get_parent_directory(file.path);
    return traits.import_style == ImportStyle::include ? file.path : remove_extension(file.path);
}

std::string_view get_module_name(const FileVersion& file) {
    const std::string_view location = get_module_location(file);
    return location == file.path ? get_stem(location) : get_file_name(location);
}

bool is_module_of(std::string_view module, const FileVersion& file) {
    const std::string_view location = get_module_location(file);
    const ImportStyle style = file.outline->traits().import_style;
    if (module.empty() || module.starts_with('/'))
        return !module.empty() && module.substr(1) == location;
    if (style == ImportStyle::directory)
        return location.empty() ? get_file_name(module) == file.outline->package : ends_with_segments(module, location);
    if (style == ImportStyle::package)
        return std::ranges::equal(module, file.outline->package, {}, {},
                                  [](char byte) { return byte == '.' ? '/' : byte; });
    return module == "crate" ? get_file_name(location) == "lib" || get_file_name(location) == "main"
                             : ends_with_segments(location, module);
}

bool share_namespace(const FileVersion& left, const FileVersion& right) {
    const LanguageTraits& traits = left.outline->traits();
    if (traits.name_scope == NameScope::module ||
        (traits.name_scope == NameScope::package && left.outline->package != right.outline->package))
        return false;
    return traits.family == right.outline->family() &&
           (traits.import_style != ImportStyle::directory ||
            get_parent_directory(left.path) == get_parent_directory(right.path));
}

} // namespace whichtests
