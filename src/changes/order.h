#pragma once

#include "changes/sides.h"

namespace whichtests {

/// The units of an old file whose new position among the others can alter behaviour.
std::vector<const SideUnit*> find_reordered(const SideFile& before);

} // namespace whichtests
