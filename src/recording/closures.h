#pragma once

#include "recording/file_locator.h"
#include "recording/unit_locator.h"

namespace whichtests {

/// Returns the closures that no scope of `recording` hit, of the functions that `run` executed. The result is sorted.
std::vector<ClosureId> find_unexecuted_closures(const Recording& recording, const Run& run, const Snapshot& snapshot,
                                                FileLocator& files, UnitLocator& units);

} // namespace whichtests
