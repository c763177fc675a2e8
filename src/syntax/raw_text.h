#pragma once

#include "model/unit.h"

/// Units for text that has no reliable tokens.
namespace whichtests {

/// Adds `text` to the hashes of `unit`, so that any edit changes them, and each word of it to the unit's mentions.
void hash_raw_text(std::string_view text, Unit& unit);

/// Returns a statement named `name` that spans the lines of `text`, with empty hashes.
Unit make_file_unit(std::string_view name, std::string_view text);

} // namespace whichtests
