#pragma once

#include "symbols/module_path.h"
#include "symbols/symbol_index.h"

namespace whichtests {

struct ModuleFiles {
    std::vector<FileId> files{};  ///< Sorted.
    bool is_exact = false;        ///< No library of that name can be meant in their place.
    bool may_be_internal = false; ///< There are files, or the import is relative.
};

/// Maps imports to files and back. It reads no build configuration but the `module` line of a manifest.
class ModuleResolver {
public:
    explicit ModuleResolver(const SymbolIndex& index) : m_index(index) {}

    /// The files that `importer` means by `module`, a result of get_module_path().
    const ModuleFiles& find_module(FileId importer, const std::string& module) const;
    /// The text of `name` if it is the name of a module; otherwise empty.
    std::string_view find_module_name(Symbol name) const;
    /// The imports of all members of a module into the scope of `file`.
    std::span<const Import* const> get_wildcards(FileId file) const;

    /// The units of `family` that may import `path`, which need not exist. A function can be one of them.
    std::vector<UnitId> find_importers(std::string_view path, Family family) const;
    /// Every source file of `family` that an import may mean by "shop.cart" or "./cart.js", judged by the last segment.
    /// It loads no outline.
    std::vector<FileId> find_files_by_name(std::string_view module, Family family) const;

private:
    struct NamedFiles {
        std::string_view name{};
        std::vector<FileId> files{};
    };
    const NamedFiles& find_named_files(Symbol name) const;
    bool is_certain(FileId importer, std::string_view module, FileId file) const;
    bool is_declared_path(std::string_view module, FileId file) const;

    const SymbolIndex& m_index;
    mutable std::unordered_multimap<Symbol, FileId> m_files_by_symbol;
    mutable std::unordered_map<Symbol, NamedFiles> m_files_by_name;
    mutable std::unordered_map<std::string, ModuleFiles> m_modules;
    mutable std::unordered_map<FileId, std::vector<const Import*>> m_wildcards;
};

} // namespace whichtests
