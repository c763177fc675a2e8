#pragma once

#include "changes/snapshot_diff.h"
#include "history/history.h"
#include "workspace/range.h"

#include <map>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace whichtests {

/// The point in history at which a run, or a person who accepted a gap, saw the code.
struct ObservedRevision {
    ObjectId commit; ///< This clone need not have it.
    std::int64_t commit_time = 0;
    bool edited = false; ///< The files differed from the commit.
};

/// A unit of the range's head, as the head commit has it.
struct CommittedUnit {
    UnitRef location{};  ///< Null if it was added in the working tree.
    bool edited = false; ///< The working tree has a relevant change of it.
};

enum class Validity : std::uint8_t {
    current,
    superseded, ///< The method was something else in between.
    unknown,    ///< The commits in between are beyond a shallow clone.
};

/// When the methods at the head of a range changed. History is mined lazily, and no further back than needed.
class Timeline {
public:
    /// `range_diff` is between the two snapshots of `range`, and must outlive the timeline.
    Timeline(Workspace& workspace, const Range& range, const SnapshotDiff& range_diff);

    /// That of the range.
    const History& history() { return get_history_since(m_range.base); }
    const Commit& commit(const ObjectId& id);
    CommittedUnit find_committed_unit(const UnitRef& location) const;
    /// Oldest first, refactorings included.
    std::vector<Edit> find_edits(const UnitRef& location, const History& history) const;

    /// True if `revision` is of the base or an ancestor of it, and so of no change in the range. Amortised over
    /// many calls, at the cost of rare false negatives.
    bool precedes_changes(const ObservedRevision& revision);

    /// Whether a method that was seen as it is now has stayed so. Of the changes that the revision's commit did not
    /// have, one may be that which brought the observed code here: its commit, its squash or its rebased copy. With
    /// two, the first must have led somewhere else.
    Validity check_validity(const ObservedRevision& revision, const UnitRef& location);

private:
    /// A history that has every change since an observed revision.
    struct LaterHistory {
        const History* history = nullptr; ///< Null if the clone ends too early.
        bool precedes_base = false;       ///< The revision's commit is an ancestor of the base.
    };

    const History& get_history_since(const ObjectId& excluded);
    const LaterHistory& get_later_history(const ObservedRevision& revision);
    LaterHistory find_later_history(const ObservedRevision& revision);
    bool includes_change(const ObservedRevision& revision, const ObjectId& change);

    Workspace& m_workspace;
    const Range& m_range;
    std::optional<SnapshotDiff> m_owned_diff;
    const SnapshotDiff* m_uncommitted = nullptr; ///< From HEAD to the working tree, if the range ends there.
    std::map<ObjectId, History> m_histories;
    std::map<ObjectId, LaterHistory> m_later_histories;
    std::unordered_map<ObjectId, Commit> m_commits;
    std::unordered_set<ObjectId> m_base_ancestors;
    std::priority_queue<std::pair<std::int64_t, ObjectId>> m_unvisited;
};

} // namespace whichtests
