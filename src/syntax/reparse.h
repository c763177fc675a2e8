#pragma once

#include "model/outline.h"

#include <optional>
#include <string_view>

/// Parsing only what an edit touched. Most of a file's members are as they were in its previous version, and a unit
/// depends on its own text and the headers around it alone.
///
/// Each run of unchanged members is cut down to its shortest one, the representative, and what is left is parsed. If
/// the representative comes out as before, under the same headers, then so would the run, whose units are copied in.
namespace whichtests {

/// What parse_outline() gives for `text`; nothing if there is any doubt. Safe on any thread.
std::optional<Outline> try_reparse(const Outline& old_outline, std::string_view old_text, std::string_view text);

/// try_reparse(), or else a whole parse.
Outline reparse_outline(const Outline& old_outline, std::string_view old_text, std::string_view text);

} // namespace whichtests
