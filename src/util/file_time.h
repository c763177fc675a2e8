#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace whichtests {

/// When a file was last written, in nanoseconds since 1970. Nothing unless it is a regular file.
std::optional<std::int64_t> get_modification_time(const std::string& path);

} // namespace whichtests
