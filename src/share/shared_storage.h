#pragma once

#include "store/run_objects.h"
#include "workspace/workspace.h"

namespace whichtests {

/// The content of a SharedStorage. Untrusted.
struct SharedRuns {
    std::vector<Hash> runs{};
    std::vector<Hash> format_1_runs{}; ///< In the ref of format 1, which is read but never written.
    std::vector<Hash> dropped{};       ///< Runs that `gc` removed, which no push restores. Oldest first.
    ObjectSet objects{};               ///< Those of `runs`.
    ObjectSource source;
};

/// Where runs are shared: a ref of a git remote, or a file.
class SharedStorage {
public:
    virtual ~SharedStorage() = default;
    /// The result's `source` is valid until the next read().
    virtual SharedRuns read() = 0;
    /// Compare-and-swap: returns false, with nothing changed, if another writer updated it since read().
    virtual bool replace(const SharedRuns& shared) = 0;
};

std::vector<Hash> subtract_ids(std::vector<Hash> ids, const std::vector<Hash>& removed);

struct PullResult {
    std::size_t added = 0;
    std::vector<Hash> damaged;       ///< Not added.
    std::vector<std::string> causes; ///< One for each damaged run.
};

/// Validates the runs of `storage` and adds them to the store. Also repairs the store's damaged copies of them.
PullResult pull_runs(Workspace& workspace, SharedStorage& storage);

/// Adds the store's runs to `storage`, and returns how many were new to it.
std::size_t push_runs(Workspace& workspace, SharedStorage& storage);

/// Removes `runs` from `storage` permanently, and returns how many of them it held.
std::size_t remove_shared_runs(SharedStorage& storage, const std::vector<Hash>& runs);

} // namespace whichtests
