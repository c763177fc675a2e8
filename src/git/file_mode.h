#pragma once

#include "model/snapshot.h"

namespace whichtests {

/// From the octal digits that git writes in a tree or a listing.
inline FileMode parse_file_mode(std::string_view digits) {
    if (digits == "120000")
        return FileMode::link;
    if (digits == "160000")
        return FileMode::submodule;
    return digits.starts_with("1007") ? FileMode::executable : FileMode::regular;
}

} // namespace whichtests
