#include "impact/rules/unit_properties.h"

#include <algorithm>

namespace whichtests {

bool has_active_annotation(const Unit& unit) {
    return !get_combined_traits().passive_annotations.has_all(unit.annotations);
}

bool is_called_implicitly(const Unit& unit) {
    const std::string_view name = unit.own_name();
    return unit.kind == UnitKind::constructor || unit.has(UnitFlag::overrides) || unit.has(UnitFlag::implicit) ||
           get_combined_traits().implicit_methods.has(unit.symbol) ||
           (name.starts_with("__") && name.ends_with("__")) || name.starts_with("operator") || name.starts_with('~') ||
           name.ends_with(']');
}

bool has_side_effects(const UnitRef& declaration) {
    const WordList& pure_calls = get_file_traits(declaration.path()).pure_calls;
    return !std::ranges::all_of(declaration.unit()->calls, [&](const Call& call) { return pure_calls.has(call.name); });
}

bool describes_its_type(const UnitRef& field) {
    const Unit& unit = *field.unit();
    const LanguageTraits& traits = get_file_traits(field.path());
    return unit.parent >= 0 && (traits.is_scripted || !unit.has(UnitFlag::is_static) || has_active_annotation(unit) ||
                                traits.file_hooks.has(unit.symbol));
}

bool extends_library(const Resolver& symbols, const std::vector<UnitId>& types) {
    return !get_combined_traits().passive_supertypes.has_all(symbols.types.find_external_supertypes(types));
}

} // namespace whichtests
