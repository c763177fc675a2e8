#pragma once

#include "recording/file_locator.h"
#include "recording/recording.h"

namespace whichtests {

/// Resolves the tests and dependencies of `recording` against the snapshot that was executed. Tests that the user's
/// filter excluded are omitted. With `interrupted`, a test without an end is unfinished instead of failed.
Run build_run(const Recording& recording, const Snapshot& executed, FileLocator& files, bool interrupted);

} // namespace whichtests
