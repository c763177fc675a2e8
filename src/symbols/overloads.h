#pragma once

#include "model/outline.h"

#include <cstdint>
#include <vector>

namespace whichtests {

/// The indexes of the functions of `outline` that best fit `call`: they have its name and take its number of
/// arguments. Those of the receiver's type win, and then those whose parameter types fit; several if they tie.
std::vector<std::uint32_t> select_overloads(const Call& call, const Outline& outline);

} // namespace whichtests
