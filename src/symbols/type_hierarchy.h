#pragma once

#include "symbols/symbol_index.h"

namespace whichtests {

/// Inheritance and membership by name. Where two types share a name both count, so no related type is left out.
class TypeHierarchy {
public:
    explicit TypeHierarchy(const SymbolIndex& index) : m_index(index) {}

    /// The types that are called `name`.
    std::vector<UnitId> find_types(Symbol name) const;
    /// The definitions of the type that `unit` is or belongs to. `unit` may be from another snapshot.
    std::vector<UnitId> find_declaring_types(const UnitRef& unit) const;
    /// `types`, followed by all that inherit from them.
    std::vector<UnitId> add_descendants(std::vector<UnitId> types) const;
    /// `types`, followed by all of the snapshot that they inherit from.
    std::vector<UnitId> add_ancestors(std::vector<UnitId> types) const;
    /// The names of the library types that `types` inherit from, directly or not.
    std::vector<Symbol> find_external_supertypes(const std::vector<UnitId>& types) const;
    /// Whether a type called `name` is or inherits from one called `ancestor`, which may be a library's.
    bool inherits(Symbol name, Symbol ancestor) const;
    std::vector<UnitId> find_members(UnitId type) const;
    /// Whether `type` declares or inherits a test case.
    bool has_test_cases(UnitId type) const;

private:
    std::vector<UnitId> find_supertypes(UnitId type, Symbol name) const;

    const SymbolIndex& m_index;
    mutable std::unordered_map<Symbol, std::vector<Symbol>> m_ancestor_names;
};

} // namespace whichtests
