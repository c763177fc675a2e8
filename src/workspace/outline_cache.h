#pragma once

#include "model/snapshot.h"

#include <string>
#include <string_view>

/// The cache keys of encode_outline() of each version of a file.
namespace whichtests {

constexpr std::string_view outline_key_prefix = "outline";

/// Empty for a file that has no outline.
std::string make_outline_key(const FileEntry& file);

} // namespace whichtests
