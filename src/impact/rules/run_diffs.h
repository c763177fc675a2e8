#pragma once

#include "changes/snapshot_diff.h"
#include "model/run.h"

#include <map>

namespace whichtests {

/// The SnapshotDiff from each run to the tree under test. Each is computed once, on first use.
class RunDiffs {
public:
    RunDiffs(RunRepository& repository, const Snapshot& tree)
        : m_repository(repository), m_tree(tree), m_digest(tree.digest()) {}

    RunRepository& repository() const { return m_repository; }
    const Snapshot& tree() const { return m_tree; }
    /// Whether the run executed exactly the tree under test.
    bool is_current(const RunInfo& run) const { return run.snapshot == m_digest; }

    const SnapshotDiff& get_diff(const RunInfo& run) const {
        if (const auto known = m_diffs.find(run.snapshot); known != m_diffs.end())
            return known->second;
        const Snapshot& executed = is_current(run) ? m_tree : m_repository.snapshot(run);
        return m_diffs.try_emplace(run.snapshot, executed, m_tree).first->second;
    }

private:
    RunRepository& m_repository;
    const Snapshot& m_tree;
    Hash m_digest;
    mutable std::map<Hash, SnapshotDiff> m_diffs;
};

} // namespace whichtests
