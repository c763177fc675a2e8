#include "impact/rules/build_modules.h"

#include "util/paths.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <cctype>

namespace whichtests {
namespace {

bool contains_word(std::string_view text, std::string_view word) {
    const auto continues_word = [&](std::size_t index) {
        return index < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[index])) != 0 || text[index] == '_');
    };
    for (std::size_t index = text.find(word); !word.empty() && index != std::string_view::npos;
         index = text.find(word, index + 1))
        if (!continues_word(index - 1) && !continues_word(index + word.size()))
            return true;
    return false;
}

/// The name that a manifest gives its own module; empty if it gives none.
std::string get_declared_name(std::string_view manifest) {
    static const Regex maven("(?s)^(?:.*</parent>)?.*?<artifactId>\\s*([^<\\s]+)");
    static const Regex others("(?m)(?:\"name\"\\s*:\\s*\"|^name\\s*=\\s*\"|^module\\s+)([^\"\\s]+)");
    const std::vector<std::string> match =
        (contains(manifest, "<artifactId>") ? maven : others).find_first_match(manifest);
    return match.empty() ? std::string() : match.back();
}

} // namespace

const BuildModules::ModulesByDirectory& BuildModules::get_modules() const {
    if (m_modules)
        return *m_modules;
    auto& modules = m_modules.emplace();
    for (const FileId file : m_tree.file_ids()) {
        const std::string& path = m_tree.files()[file].path;
        if (!m_classifier.is_manifest(path))
            continue;
        const std::string text = m_tree.text(file).value_or("");
        Module& module = modules[std::string(get_parent_directory(path))];
        module.text += text;
        module.names.emplace_back(get_file_name(get_parent_directory(path)));
        module.names.push_back(get_declared_name(text));
    }
    return modules;
}

FileSet BuildModules::get_own_files(const std::string& module, Family family) const {
    FileSet files{module, family, {}};
    for (const auto& [directory, unused] : get_modules())
        if (directory != module && is_within(directory, module))
            files.excluded.push_back(directory);
    return files;
}

std::vector<FileSet> BuildModules::list_dependents(std::string_view path, Family family) const {
    std::string module(get_parent_directory(path));
    while (!module.empty() && !get_modules().contains(module))
        module.resize(get_parent_directory(module).size());
    std::vector<FileSet> file_sets{{module, family, {}}};
    std::vector<const Module*> pending;
    std::map<std::string, const Module*> unaffected;
    for (const auto& [directory, other] : get_modules()) {
        if (is_within(directory, module))
            pending.push_back(&other);
        else
            unaffected.emplace(directory, &other);
    }
    while (!pending.empty()) {
        const std::vector<std::string>& names = pending.back()->names;
        pending.pop_back();
        std::erase_if(unaffected, [&](const auto& entry) {
            const auto is_named = [&](const std::string& name) { return contains_word(entry.second->text, name); };
            if (std::ranges::none_of(names, is_named))
                return false;
            // A manifest above the module names it in order to build it, which does not tie its siblings to it.
            if (is_within(module, entry.first)) {
                file_sets.push_back(get_own_files(entry.first, family));
            } else {
                file_sets.push_back({entry.first, family, {}});
                pending.push_back(entry.second);
            }
            return true;
        });
    }
    return file_sets;
}

bool BuildModules::is_named_by_manifest(std::string_view path) const {
    return std::ranges::any_of(get_modules(), [&](const auto& entry) {
        return is_within(path, entry.first) && contains_word(entry.second.text, get_file_name(path));
    });
}

std::vector<std::string> BuildModules::find_data_files_with(std::string_view word) const {
    if (!m_data_texts) {
        m_data_texts.emplace();
        for (const FileId file : m_tree.file_ids())
            if (const std::string& path = m_tree.files()[file].path; m_classifier.may_name_code(path))
                m_data_texts->emplace_back(path, m_tree.text(file).value_or(""));
    }
    std::vector<std::string> paths;
    for (const auto& [path, text] : *m_data_texts)
        if (contains_word(text, word))
            paths.push_back(path);
    return paths;
}

} // namespace whichtests
