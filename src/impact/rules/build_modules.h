#pragma once

#include "impact/rules/file_kinds.h"
#include "impact/rules/impact_rule.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// The directories of a tree that have a manifest, and the words in its data files. Both are read on first use.
class BuildModules {
public:
    BuildModules(const Snapshot& tree, const FileClassifier& classifier) : m_tree(tree), m_classifier(classifier) {}

    /// The module of `path`, the modules below it, and those whose manifests name any of these, directly or not.
    std::vector<FileSet> list_dependents(std::string_view path, Family family) const;
    /// Whether a manifest above the file names it, as it would the input of a code generator.
    bool is_named_by_manifest(std::string_view path) const;
    /// The data and build files that contain `word`.
    std::vector<std::string> find_data_files_with(std::string_view word) const;

private:
    struct Module {
        std::string text{};               ///< Of its manifests.
        std::vector<std::string> names{}; ///< By which others can depend on it.
    };
    using ModulesByDirectory = std::map<std::string, Module, std::less<>>;
    const ModulesByDirectory& get_modules() const;
    FileSet get_own_files(const std::string& module, Family family) const;

    const Snapshot& m_tree;
    const FileClassifier& m_classifier;
    mutable std::optional<ModulesByDirectory> m_modules;
    mutable std::optional<std::vector<std::pair<std::string, std::string>>> m_data_texts;
};

} // namespace whichtests
