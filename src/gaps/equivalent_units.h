#pragma once

#include "changes/snapshot_diff.h"

#include <map>
#include <optional>
#include <unordered_set>

namespace whichtests {

/// Finds the functions of the current snapshot in old ones, unchanged except for refactorings. Most runs have nearly
/// the same files, so diffs of single files are cached, and whole snapshots are compared only where a function may have
/// been renamed or moved.
class EquivalentUnitFinder {
public:
    explicit EquivalentUnitFinder(const Snapshot& current) : m_current(current) {}

    /// Sets the snapshot that find_equivalent() searches.
    void set_old_snapshot(const Snapshot& old_snapshot);
    std::optional<UnitId> find_equivalent(const UnitRef& function);

private:
    /// The diff between an old version of a file and the current file at its path.
    struct VersionDiff {
        VersionDiff(const FilePtr& old_file, const Snapshot& current);
        Snapshot old_snapshot;
        Snapshot new_snapshot;
        SnapshotDiff diff;
    };
    using VersionKey = std::pair<ObjectId, std::string>;

    const std::unordered_set<Hash>& get_removed_shapes();
    std::vector<Hash> list_removed_shapes(const FileVersion& old_file) const;
    std::optional<UnitId> find_in_full_diff(const UnitRef& function);

    const Snapshot& m_current;
    std::map<VersionKey, VersionDiff> m_version_diffs;
    std::map<VersionKey, std::vector<Hash>> m_removed_shapes_by_version;

    const Snapshot* m_old = nullptr;
    const FileVersion* m_last_file = nullptr;
    std::optional<FileId> m_last_old_file; ///< At the path of `m_last_file`.
    std::optional<std::unordered_set<Hash>> m_removed_shapes;
    std::optional<SnapshotDiff> m_full_diff;
};

} // namespace whichtests
