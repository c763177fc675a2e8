#pragma once

#include "changes/compare.h"
#include "history/history.h"

#include <optional>
#include <vector>

namespace whichtests {

/// A past commit, as if its author had changed the production code and no test yet.
struct Replay {
    ObjectId parent;
    const Snapshot* before = nullptr;
    Snapshot after;                        ///< The parent's tests beside the commit's production code.
    Comparison comparison{};               ///< Of those two.
    std::vector<UnitRef> modified_tests{}; ///< The ground truth: the tests that the real commit modified, in `before`.
};

/// Nothing unless the commit is eligible: it is no merge, changes at most 20 source files, and modifies 1 to 10
/// production methods and 1 to 5 existing tests.
std::optional<Replay> replay_commit(Workspace& workspace, const History& history, std::uint32_t commit);

} // namespace whichtests
