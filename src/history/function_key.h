#pragma once

#include "model/snapshot.h"

#include <vector>

namespace whichtests {

/// Names a function within one commit: by its path, name and signature, and its rank among those that share all three.
/// 0 is no function. The leading bits depend on the path alone, so that a key leads back to its file.
using FunctionKey = Hash;

/// One for each unit of a source file; 0 for declarations.
std::vector<FunctionKey> compute_function_keys(const FileVersion& file);

std::uint32_t get_path_bits(FunctionKey key);
std::uint32_t get_path_bits(std::string_view path);

} // namespace whichtests
