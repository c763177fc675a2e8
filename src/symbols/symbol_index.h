#pragma once

#include "model/snapshot.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace whichtests {

/// Finds the units of a snapshot by symbol. The first search loads every outline; the accessors load one. Every result
/// is sorted.
class SymbolIndex {
public:
    explicit SymbolIndex(const Snapshot& snapshot) : m_snapshot(snapshot) {}

    const Snapshot& get_snapshot() const { return m_snapshot; }
    const FileVersion& get_file(FileId file) const { return *m_snapshot.version(file); }
    const std::string& get_path(FileId file) const { return m_snapshot.files()[file].path; }
    /// The defaults for a file that is not source.
    const LanguageTraits& get_traits(FileId file) const;
    Family get_family(FileId file) const { return get_traits(file).family; }
    /// Empty for a file that is not source.
    const std::vector<Unit>& get_units(FileId file) const;
    const Unit& get_unit(UnitId id) const { return get_units(id.file)[id.unit]; }

    /// The units that declare or import `symbol`. A constructor does not declare the name of its type.
    std::span<const UnitId> find_declarations(Symbol symbol) const;
    const std::vector<UnitId>& find_mentions(Symbol symbol) const { return find(symbol).mentions; }
    /// find_mentions() without the functions whose only mention of `symbol` is their own name.
    const std::vector<UnitId>& find_uses(Symbol symbol) const { return find(symbol).uses; }
    /// The units that have `symbol` in a string literal.
    const std::vector<UnitId>& find_string_mentions(Symbol symbol) const { return find(symbol).strings; }
    bool file_mentions(FileId file, Symbol symbol) const;

private:
    struct Occurrences {
        std::vector<UnitId> mentions{};
        std::vector<UnitId> uses{};
        std::vector<UnitId> strings{};
    };
    const Occurrences& find(Symbol symbol) const;
    void fill_buckets() const;

    const Snapshot& m_snapshot;
    /// By the low bits of a symbol, the files that may contain it. Far quicker to build than an exact index.
    mutable std::vector<std::vector<FileId>> m_buckets;
    mutable std::vector<Symbol> m_declared_symbols; ///< Sorted, and parallel to `m_declarations`.
    mutable std::vector<UnitId> m_declarations;
    mutable std::unordered_map<Symbol, Occurrences> m_occurrences;
};

inline bool has_mention(const Unit& unit, Symbol symbol) {
    return std::ranges::contains(unit.mentions, symbol);
}
inline bool has_mention(const Outline& outline, Symbol symbol) {
    return std::ranges::any_of(outline.units, [&](const Unit& unit) { return has_mention(unit, symbol); });
}
inline bool has_string_mention(const Unit& unit, Symbol symbol) {
    return std::ranges::binary_search(unit.string_words, symbol);
}
/// Whether `unit` has `symbol` as an identifier or in a string literal.
inline bool contains_symbol(const Unit& unit, Symbol symbol) {
    return has_mention(unit, symbol) || has_string_mention(unit, symbol);
}
/// Also true for a variable that is initialised by `require`.
inline bool is_import(const Unit& unit) {
    return unit.kind == UnitKind::import || (unit.kind == UnitKind::field && !unit.imports.empty());
}

} // namespace whichtests
