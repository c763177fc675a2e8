#pragma once

#include "model/outline.h"
#include "syntax/tree.h"

/// Confines a syntax error to one unit. tree-sitter's own recovery can let an error consume the declarations after it.
///
/// The text is divided into blocks by its indentation, and each block is parsed alone, between the header and the
/// closing brackets of its type. A block that fails becomes one unit with UnitFlag::unparsed. The text is then parsed
/// again without those blocks.
namespace whichtests {

/// Returns the outline of `text`, whose syntax tree `tree` has errors.
Outline recover_outline(const LanguageTraits& language, std::string_view text, SyntaxTree& tree);

} // namespace whichtests
