#pragma once

#include "model/object_id.h"

#include <string>

namespace whichtests {

/// The blob id of the unfiltered content of `path`. None unless it is a regular file that can be read.
ObjectId hash_file_blob(const std::string& path);

} // namespace whichtests
