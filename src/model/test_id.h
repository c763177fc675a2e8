#pragma once

#include "model/snapshot.h"

#include <string>
#include <string_view>

namespace whichtests {

/// The id that the recorders give the test, or the type of tests, at a unit: "shop.CartTest#total" on the JVM,
/// "cart::TestTotal" in Go, "Cart.Total" in C++, and otherwise the path, "::" and its names.
std::string get_conventional_test_id(const FileVersion& file, const Unit& unit);

/// The id of a Go package's test, and of its subtests. The root directory is ".".
std::string make_go_test_id(std::string_view directory, std::string_view name);

} // namespace whichtests
