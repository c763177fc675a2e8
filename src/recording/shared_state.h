#pragma once

#include "recording/recording.h"

namespace whichtests {

/// Makes each scope that read shared state use the scopes that wrote it earlier. Processes have no order among each
/// other, so a reader of a file that another process wrote uses all of its writers. Adds O(accesses) scopes and uses.
void link_state_readers(Recording& recording);

} // namespace whichtests
