#pragma once

#include "cli/command.h"
#include "recommend/weights.h"

namespace whichtests {

Option make_weights_option();
/// Those of --weights, or else the built-in ones.
Weights load_weights(const Arguments& arguments);

} // namespace whichtests
