#pragma once

#include "model/outline.h"
#include "syntax/tree.h"

namespace whichtests {

/// Returns the units of `tree`, the syntax tree of `text`. Those that hold an error get UnitFlag::unparsed, unless an
/// error is outside all units. It does not set Outline::problem, nor call resolve_variables().
Outline build_outline(const LanguageTraits& language, std::string_view text, SyntaxTree& tree);

/// Clears UnitFlag::unparsed, so that Outline::problem applies to the whole file.
void make_opaque(Outline& outline);

} // namespace whichtests
