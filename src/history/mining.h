#pragma once

#include "history/record.h"
#include "workspace/workspace.h"

#include <functional>
#include <span>

namespace whichtests {

/// Takes some of the commits with their records, which it may move from.
using RecordConsumer = std::function<void(std::span<const Commit* const> commits, std::span<CommitRecord> records)>;

/// Computes the records of commits, on all cores and in bounded memory, and passes them to `consume` in batches. It is
/// quickest with parents before children, where each version of a file differs little from the one before.
void mine_commits(Workspace& workspace, std::span<const Commit* const> commits, const RecordConsumer& consume);

} // namespace whichtests
