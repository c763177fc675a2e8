#pragma once

#include "recording/file_locator.h"
#include "recording/recording.h"
#include "recording/unit_locator.h"

namespace whichtests {

/// Returns the dependencies of each scope of `recording`, at the scope's index.
std::vector<TestDependencies> resolve_dependencies(const Recording& recording, const Snapshot& snapshot,
                                                   FileLocator& files, UnitLocator& units);

/// Marks each dependency set of `run` that transitively uses one that is set in `marked`.
void propagate_to_users(const Run& run, std::vector<bool>& marked);

} // namespace whichtests
