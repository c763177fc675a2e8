#pragma once

#include "changes/side_symbols.h"

#include <optional>
#include <unordered_set>

namespace whichtests {

/// The renames and moves of a comparison, and the edits that they explain. Without either it resolves no name.
class Refactorings {
public:
    Refactorings(const Side& before, const Side& after, const Snapshot* whole_after);

    /// Why the rename or move of an old unit or file can alter behaviour; "" if it cannot, or there was none.
    std::string find_hazard(const SideUnit& before) const;
    std::string find_hazard(const SideFile& before) const;

    /// Whether each mention of an old unit that differs in its match resolves exactly to the same declaration on both
    /// sides, and its other tokens are equal and mean what they meant.
    bool explain_tokens(const SideUnit& before) const;
    /// Whether each name that an import of the old or the new side binds is bound on the other side too, or was only
    /// added or removed by a move.
    bool explain_import(const SideUnit& import) const;

private:
    bool follows_rename(Symbol before, Symbol after) const { return m_renames.contains(mix(before, after)); }
    bool is_same_target(const SideUnit& before, std::size_t old_mention, std::size_t new_mention,
                        bool is_requalified) const;
    bool keeps_meaning(const SideUnit& before, std::size_t old_mention, std::size_t new_mention) const;
    bool is_explained(const SideUnit& unit, const Import& import) const;

    const Side& m_before;
    std::optional<ChangeContext> m_context; ///< Empty if nothing was renamed or moved.
    std::unordered_set<Hash> m_renames;     ///< Of those that references may follow: the old name mixed with the new.
    std::unordered_map<const SideUnit*, std::string> m_capture_hazards;
};

/// Whether the match of an old unit has another name of its own.
bool is_renamed(const SideUnit& before);
/// Whether an old unit left its type, its file or its namespace, rather than moving with them.
bool is_moved(const SideUnit& before);

} // namespace whichtests
