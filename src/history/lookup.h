#pragma once

#include "model/snapshot.h"

#include <string_view>
#include <vector>

namespace whichtests {

/// The functions that `name` specifies: "total", "Cart.total", "Cart#total" or "Cart::total", with or without a
/// package or path in front and "(int)" behind; a type; a file; or "FILE:LINE".
std::vector<UnitRef> find_functions(const Snapshot& snapshot, std::string_view name);

} // namespace whichtests
