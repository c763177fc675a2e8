#pragma once

#include <string_view>
#include <vector>

namespace whichtests {

/// A file compiled into the program, by its path in the project: "queries/java.scm". See cmake/Resources.cmake.
std::string_view get_resource(std::string_view name);
/// The names of the resources below a directory.
std::vector<std::string_view> list_resources(std::string_view directory);

} // namespace whichtests
