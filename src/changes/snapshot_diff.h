#pragma once

#include "changes/compare.h"

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace whichtests {

/// A path whose content or mode differs. One side is null if it was added or deleted.
struct FileDiff {
    const FileEntry* old_entry = nullptr;
    const FileEntry* new_entry = nullptr;

    const FileEntry& entry() const { return new_entry != nullptr ? *new_entry : *old_entry; }
    const std::string& path() const { return entry().path; }
    bool is_added_or_deleted() const { return old_entry == nullptr || new_entry == nullptr; }
};

/// Maps the files and units of an old snapshot to those of a new one and back, through renames and moves.
/// Both snapshots must outlive it.
class SnapshotDiff {
public:
    SnapshotDiff(const Snapshot& old_snapshot, const Snapshot& new_snapshot);

    const Snapshot& old_snapshot() const { return m_old_snapshot; }
    const Snapshot& new_snapshot() const { return m_new_snapshot; }
    /// Sorted by path.
    const std::vector<FileDiff>& file_diffs() const { return m_file_diffs; }
    const Comparison& comparison() const { return m_comparison; }

    /// Whether the new snapshot has the same content at the same path.
    bool is_unchanged(FileId old_file) const { return m_is_unchanged[old_file]; }
    /// The file with the same path, if there is one.
    std::optional<FileId> map_to_new(FileId old_file) const { return m_new_files[old_file]; }
    /// Nothing if the unit was deleted.
    std::optional<UnitId> map_to_new(UnitId old_unit) const;
    /// Nothing if the unit was added.
    std::optional<UnitId> map_to_old(UnitId new_unit) const;
    /// The old file at `path`, and the old files whose units moved to `path`.
    std::vector<FileId> find_old_files(std::string_view path) const;
    /// Whether the unit was added, or has a change that can alter behaviour.
    bool has_relevant_change(UnitId new_unit) const;

private:
    /// For the files that differ, the counterpart of each unit.
    class UnitMap {
    public:
        void add(UnitId key, UnitId value);
        std::span<const std::optional<UnitId>> get_file(FileId file) const;
        std::optional<UnitId> find(UnitId key) const;

    private:
        std::unordered_map<FileId, std::vector<std::optional<UnitId>>> m_files;
    };

    void match_files();
    void match_units();

    const Snapshot& m_old_snapshot;
    const Snapshot& m_new_snapshot;
    std::vector<FileDiff> m_file_diffs;
    std::vector<std::optional<FileId>> m_new_files;           ///< By old file.
    std::vector<bool> m_is_unchanged;                         ///< By old file.
    std::vector<std::optional<FileId>> m_unchanged_old_files; ///< By new file.
    Comparison m_comparison;
    UnitMap m_new_units;
    UnitMap m_old_units;
    std::vector<UnitId> m_relevant_units; ///< Sorted.
};

/// Locates `unit`, which may be from an unrelated snapshot, without a comparison: the unit itself if `snapshot` has
/// its version of the file, and otherwise the units of that path with its name, overloads included.
std::vector<UnitId> find_units_by_name(const Snapshot& snapshot, const UnitRef& unit);

} // namespace whichtests
