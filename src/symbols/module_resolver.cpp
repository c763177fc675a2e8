#include "symbols/module_resolver.h"

#include "util/paths.h"
#include "util/sorted.h"
#include "util/text.h"

#include <format>
#include <utility>

namespace whichtests {

const ModuleResolver::NamedFiles& ModuleResolver::find_named_files(Symbol name) const {
    if (m_files_by_name.empty()) {
        m_index.get_snapshot().all_versions();
        for (const FileId id : m_index.get_snapshot().file_ids()) {
            const FileVersion& file = m_index.get_file(id);
            if (!file.outline)
                continue;
            const std::string_view package = file.outline->package;
            const bool is_named_by_package =
                file.outline->traits().import_style == ImportStyle::package || get_module_name(file).empty();
            const std::string_view text =
                is_named_by_package ? package.substr(package.rfind('.') + 1) : get_module_name(file);
            m_files_by_name.try_emplace(make_symbol(text), text).first->second.files.push_back(id);
        }
    }
    return m_files_by_name[name];
}

std::string_view ModuleResolver::find_module_name(Symbol name) const {
    return find_named_files(name).name;
}

/// Whether `module` is the path that the nearest manifest declares, followed by the directory of `file`.
bool ModuleResolver::is_declared_path(std::string_view module, FileId file) const {
    const std::string_view location = get_module_location(m_index.get_file(file));
    for (std::string_view root = location;; root = get_parent_directory(root)) {
        for (const std::string_view name : m_index.get_traits(file).manifest_files.words())
            if (const auto manifest = m_index.get_snapshot().find(join_path(root, name))) {
                const std::string text = m_index.get_snapshot().text(*manifest).value_or("");
                return std::ranges::any_of(split_lines(text), [&](std::string_view line) {
                    return line.starts_with("module ") &&
                           normalize_path(std::format("{}/{}", trim(line.substr(7)), location.substr(root.size()))) ==
                               module;
                });
            }
        if (root.empty())
            return false;
    }
}

/// A module that only matches the end of a path could be a library's, unless the rest of the path is a source root.
bool ModuleResolver::is_certain(FileId importer, std::string_view module, FileId file) const {
    const LanguageTraits& traits = m_index.get_traits(file);
    if (module.starts_with('/') || module == "crate" || traits.import_style == ImportStyle::package)
        return true;
    if (traits.import_style == ImportStyle::directory)
        return is_declared_path(module, file);
    const std::string_view path = m_index.get_path(file);
    std::string_view root = get_module_location(m_index.get_file(file));
    root.remove_suffix(std::min(module.size() + 1, root.size()));
    const bool is_sibling = root == get_parent_directory(m_index.get_path(importer));
    if (traits.import_style == ImportStyle::relative_path)
        return module.contains('/');
    if (traits.import_style != ImportStyle::dotted_module)
        return is_sibling || module.contains('/') || get_file_name(root) == "src";
    const auto is_package_marker = [&](std::string_view stem) {
        return m_index.get_snapshot().find(join_path(root, stem) + std::string(get_extension(path))).has_value();
    };
    return std::ranges::none_of(traits.directory_modules.words(), is_package_marker) &&
           (module.contains('/') || is_directory_module(path) || root.empty() || get_file_name(root) == "src" ||
            (is_sibling && m_index.get_file(importer).role == Role::test));
}

const ModuleFiles& ModuleResolver::find_module(FileId importer, const std::string& module) const {
    const LanguageTraits& traits = m_index.get_traits(importer);
    // Only where a module is a file does the importer matter.
    const FileId context = traits.name_scope == NameScope::package ? FileId{} : importer;
    const auto [entry, is_new] =
        m_modules.try_emplace(std::format("{} {} {}", traits.name, std::to_underlying(context), module));
    ModuleFiles& found = entry->second;
    if (!is_new)
        return found;
    const std::string_view last = get_file_name(module);
    for (const std::string_view name :
         module == "crate" ? std::array<std::string_view, 2>{"lib", "main"} : std::array{last, get_stem(last)})
        for (const FileId file : find_named_files(make_symbol(name)).files)
            if (m_index.get_family(file) == traits.family && is_module_of(module, m_index.get_file(file)))
                found.files.push_back(file);
    sort_distinct(found.files);
    found.may_be_internal = !found.files.empty() || module.starts_with('/');
    std::vector<FileId> certain;
    std::ranges::copy_if(found.files, std::back_inserter(certain),
                         [&](FileId file) { return is_certain(importer, module, file); });
    found.is_exact = !certain.empty();
    if (found.is_exact)
        found.files = std::move(certain);
    return found;
}

std::span<const Import* const> ModuleResolver::get_wildcards(FileId file) const {
    const auto [entry, is_new] = m_wildcards.try_emplace(file);
    for (const Unit& unit : is_new ? m_index.get_units(file) : std::span<const Unit>())
        for (const Import& import : unit.imports)
            if (import.member == "*" && import.name == 0 && !unit.is_function())
                entry->second.push_back(&import);
    return entry->second;
}

std::vector<UnitId> ModuleResolver::find_importers(std::string_view path, Family family) const {
    const Symbol module = get_module_symbol(path);
    std::vector<UnitId> importers;
    std::ranges::set_union(m_index.find_mentions(module), m_index.find_string_mentions(module),
                           std::back_inserter(importers));
    std::erase_if(importers, [&](UnitId id) {
        return m_index.get_unit(id).imports.empty() || m_index.get_path(id.file) == path ||
               m_index.get_family(id.file) != family;
    });
    return importers;
}

std::vector<FileId> ModuleResolver::find_files_by_name(std::string_view module, Family family) const {
    if (m_files_by_symbol.empty())
        for (const FileId file : m_index.get_snapshot().file_ids())
            m_files_by_symbol.emplace(get_module_symbol(m_index.get_path(file)), file);
    const Symbol name = get_module_symbol(
        get_traits(family).import_style == ImportStyle::dotted_module ? module.substr(module.rfind('.') + 1) : module);
    std::vector<FileId> files;
    for (auto [entry, end] = m_files_by_symbol.equal_range(name); entry != end; ++entry)
        if (get_file_traits(m_index.get_path(entry->second)).family == family)
            files.push_back(entry->second);
    return files;
}

} // namespace whichtests
