#pragma once

#include "changes/configuration_search.h"
#include "changes/sides.h"
#include "symbols/resolver.h"

namespace whichtests {

/// A Resolver for the whole tree of one side: its own files and the unchanged ones.
class SideSymbols {
public:
    /// The unchanged files are those of `whole_after`, which may be null, that are not in `after`.
    SideSymbols(const Side& side, const Side& after, const Snapshot* whole_after);

    const Resolver* operator->() const { return &m_resolver; }
    FileId get_id(const SideFile& file) const { return m_snapshot.find(file.path()).value(); }
    UnitId get_id(const SideUnit& unit) const { return m_snapshot.get_unit_id(unit.get_ref()); }
    /// These two return null for an unchanged file.
    const SideFile* find_file(FileId file) const { return m_side.find(m_snapshot.files()[file].path); }
    const SideUnit* find_unit(UnitId unit) const;
    /// The same unit in `other`; nothing if it was added or deleted.
    std::optional<UnitId> find_match(UnitId unit, const SideSymbols& other) const;
    /// Whether `resolution` and `other_resolution` have the same candidates, wherever those went.
    bool corresponds(const Resolution& resolution, const SideSymbols& other, const Resolution& other_resolution) const;

private:
    const Side& m_side;
    Snapshot m_snapshot;
    Resolver m_resolver{m_snapshot};
};

/// The repository around a change. It loads every outline, so it is built only for a rename or a move.
struct ChangeContext {
    ChangeContext(const Side& old_side, const Side& new_side, const Snapshot* whole_after)
        : before(old_side, new_side, whole_after), after(new_side, new_side, whole_after), configuration(whole_after) {}

    SideSymbols before;
    SideSymbols after;
    ConfigurationSearch configuration;
};

} // namespace whichtests
