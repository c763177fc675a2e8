#pragma once

#include "workspace/workspace.h"

#include <unordered_map>
#include <unordered_set>

namespace whichtests {

/// What the working tree and the most recent branches hold: the code that recorded runs can still apply to.
struct LiveBranches {
    static constexpr std::size_t max_count = 60;

    std::size_t count = 0;
    std::unordered_map<ObjectId, std::uint64_t> reached_by; ///< For each commit, a bit for each branch that has it.
    std::unordered_set<ObjectId> blobs;
    std::unordered_set<Hash> shapes; ///< Of every function, so that a renamed one is still found.
};

LiveBranches find_live_branches(Workspace& workspace);

} // namespace whichtests
