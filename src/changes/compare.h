#pragma once

#include "model/snapshot.h"

#include <string>
#include <vector>

namespace whichtests {

enum class ChangeKind : std::uint8_t { added, modified, deleted, renamed, moved };

std::string_view get_name(ChangeKind kind);

/// What happened to one unit, or to a file that has none.
struct Change {
    ChangeKind kind = ChangeKind::modified;
    bool relevant = true; ///< It can alter behaviour. False for a pure refactoring.
    bool test = false;    ///< It is in test code.
    UnitRef before;       ///< Empty if added.
    UnitRef after;        ///< Empty if deleted.
    std::string note;     ///< Why it is or is not relevant, where that is not obvious.

    const UnitRef& get_ref() const { return after ? after : before; }
};

/// The units of one old file, each with its match, or an empty reference if it was deleted.
struct UnitMapping {
    FilePtr before;
    std::vector<UnitRef> units{};
};

struct Comparison {
    std::vector<Change> changes;            ///< By path and line. Edits of comments or layout alone have no entry.
    std::vector<UnitMapping> unit_mappings; ///< One for each old source file that differs, by path.

    /// Null for a file that is the same on both sides, whose units keep their indexes.
    const UnitMapping* find_unit_mapping(std::string_view old_path) const;
};

/// Compares the files that differ: their old versions and their new ones. It needs outlines only, no old text.
/// `whole_after` supplies the unchanged files for name resolution; it may be null.
Comparison compare(const std::vector<FilePtr>& before, const std::vector<FilePtr>& after, const Snapshot* whole_after);
Comparison compare(const Snapshot& before, const Snapshot& after);

} // namespace whichtests
