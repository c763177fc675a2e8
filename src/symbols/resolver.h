#pragma once

#include "symbols/module_resolver.h"
#include "symbols/type_hierarchy.h"

#include <map>

namespace whichtests {

enum class Grade : std::uint8_t {
    external, ///< The name is a library's or the language's.
    possible, ///< The outlines do not decide it: the name can mean any declaration of that name.
    exact,    ///< The name means one of the candidates.
};

struct Resolution {
    Grade grade = Grade::external;
    std::vector<UnitId> units{};     ///< The declarations that the look-up found: several for overloads.
    std::vector<FileId> files{};     ///< The same for the name of a module.
    std::string origin{};            ///< For an imported name, its module path and its member.
    Symbol receiver = 0;             ///< For a member, the name of the receiver's type or module if that is known.
    std::vector<FileId> via_files{}; ///< The modules that the look-up passed through, re-exports included.
    bool is_via_wildcard = false;

    bool has_candidates() const { return !units.empty() || !files.empty(); }
};

/// What the names of one snapshot refer to. It computes nothing until asked. The snapshot must outlive it.
class Resolver {
public:
    explicit Resolver(const Snapshot& snapshot) : index(snapshot), modules(index), types(index) {}
    Resolver(const Resolver&) = delete;
    Resolver& operator=(const Resolver&) = delete;

    /// `mention` is an index into the mentions of `user`.
    Resolution resolve_reference(UnitId user, std::size_t mention) const;
    /// What `name` would mean in `user` without a qualifier.
    Resolution resolve_name(UnitId user, Symbol name, bool is_in_header = false) const;
    Resolution resolve_import(FileId importer, const Import& import) const;

    // In these three, `declaration` may be from another snapshot.

    /// The best grade with which a mention of `symbol` in `user` means `declaration`; Grade::external if each means
    /// something else. An override is possible wherever the receiver's type is related to its own.
    Grade grade_referrer(UnitId user, const UnitRef& declaration, Symbol symbol) const;
    /// Every unit that uses `symbol` and may mean `declaration`, or may have meant it before it changed.
    std::vector<UnitId> find_referrers(const UnitRef& declaration, Symbol symbol) const;
    /// The same among `candidates`.
    std::vector<UnitId> find_referrers(const UnitRef& declaration, Symbol symbol,
                                       const std::vector<UnitId>& candidates) const;

    SymbolIndex index;
    ModuleResolver modules;
    TypeHierarchy types;

private:
    Resolution resolve_qualified(UnitId user, std::size_t mention, std::size_t qualifier) const;
    Resolution resolve_type(UnitId user, Symbol name) const;
    Resolution resolve_module(FileId importer, std::string module) const;
    Resolution find_export(FileId importer, const Resolution& module, Symbol name) const;
    Resolution find_member(const Resolution& type, Symbol name) const;
    Resolution find_enclosing_type(UnitId unit) const;
    const Resolution& find_in_type(UnitId type, Symbol name) const;
    const Resolution& find_in_file(FileId file, Symbol name) const;

    // An entry is empty while it is being computed, which ends cycles of imports and of supertypes.
    mutable std::map<std::pair<UnitId, Symbol>, Resolution> m_members;
    mutable std::map<std::pair<FileId, Symbol>, Resolution> m_file_names;
    mutable int m_depth = 0;
};

/// The Qualifier::source of a mention; nothing for a bare name.
std::optional<std::int32_t> find_qualifier(const Unit& unit, std::size_t mention);

/// The indexes at which `unit` mentions `symbol`.
inline auto find_mention_indexes(const Unit& unit, Symbol symbol) {
    return std::views::iota(0UZ, unit.mentions.size()) |
           std::views::filter([&unit, symbol](std::size_t mention) { return unit.mentions[mention] == symbol; });
}

} // namespace whichtests
