#pragma once

#include "recording/recording.h"

namespace whichtests {

/// Converts each spawned process into dependencies of its parent scope: a use of the child's scope, reads of the files
/// in its arguments, and `has_untraced_process` if its inputs are unknown.
void resolve_spawns(Recording& recording, const std::string& root);

} // namespace whichtests
