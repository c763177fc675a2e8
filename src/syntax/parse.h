#pragma once

#include "model/outline.h"

#include <string_view>

namespace whichtests {

/// Raise it with each change to what parse_outline() returns: cached outlines and the history index are keyed by it.
Hash get_syntax_version();

/// Never throws: a syntax error or a limit is reported in Outline::problem. `text` has no byte order mark. Safe on any
/// thread.
Outline parse_outline(std::string_view language, std::string_view text);

} // namespace whichtests
