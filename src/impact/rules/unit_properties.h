#pragma once

#include "model/language_traits.h"
#include "symbols/resolver.h"

/// What the word lists of the languages say about a unit.
namespace whichtests {

/// Whether an annotation or decorator may register the unit with a library.
bool has_active_annotation(const Unit& unit);
/// Whether code can run the function without naming it.
bool is_called_implicitly(const Unit& unit);
/// Whether evaluating a declaration can do more than give it a value.
bool has_side_effects(const UnitRef& declaration);
/// Whether a library can read the field without any code naming it: a column, an enum member, an option.
bool describes_its_type(const UnitRef& field);
/// Whether one of `types` inherits from a library's type, which may call its methods or register it.
bool extends_library(const Resolver& symbols, const std::vector<UnitId>& types);

} // namespace whichtests
