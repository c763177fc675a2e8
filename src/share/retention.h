#pragma once

#include "share/branches.h"
#include "store/stored_run_repository.h"

namespace whichtests {

/// The runs that no result on a live branch depends on. `now` is in seconds.
///
/// For each branch, a run stays if it is the newest there to have given some test's result, the list of a suite's
/// tests, or the execution of a function or line that still exists. Manual runs always stay, and so do recent runs of
/// commits that no branch here reaches, since this clone may just not know their branch.
std::vector<Hash> find_unused_runs(StoredRunRepository& repository, const LiveBranches& branches, std::int64_t now);

} // namespace whichtests
