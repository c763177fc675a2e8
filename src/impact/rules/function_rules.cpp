#include "impact/rules/rule_context.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

bool accepts_argument_count(const Unit& function, std::size_t count) {
    return count >= function.required_parameters &&
           (function.has(UnitFlag::variadic) || count <= function.parameters.size());
}

/// Whether a unit that mentions the name of `function` can mean this overload.
bool can_mean_overload(const Unit& referrer, const Unit& function) {
    std::ptrdiff_t other_overload_count = 0;
    if (referrer.symbol == function.symbol) {
        if (accepts_argument_count(function, referrer.parameters.size()) ||
            accepts_argument_count(referrer, function.parameters.size()))
            return true;
        ++other_overload_count;
    }
    for (const Call& call : referrer.calls) {
        if (call.name != function.symbol)
            continue;
        if (call.any_arguments || accepts_argument_count(function, call.arguments.size()))
            return true;
        ++other_overload_count;
    }
    return std::ranges::count(referrer.mentions, function.symbol) > other_overload_count;
}

/// Whether a library, the runtime or a computed name may call the method, so that no code of the tree names it.
bool may_be_called_unnamed(const Resolver& symbols, const UnitRef& method) {
    const Unit& unit = *method.unit();
    const LanguageTraits& traits = get_file_traits(method.path());
    if (unit.owner == 0 || (unit.has(UnitFlag::is_private) && !is_called_implicitly(unit)))
        return false;
    if (is_called_implicitly(unit) || has_active_annotation(unit))
        return true;
    return (traits.is_scripted || !unit.has(UnitFlag::is_static)) &&
           extends_library(symbols, symbols.types.add_descendants(symbols.types.find_declaring_types(method)));
}

/// Whether the runtime or a runner looks up a top-level function by its name or its directory.
bool is_file_hook(const UnitRef& function) {
    const LanguageTraits& traits = get_file_traits(function.path());
    return function.unit()->owner == 0 &&
           (traits.file_hooks.matches(function.unit()->own_name()) ||
            std::ranges::any_of(split(get_parent_directory(function.path()), '/'),
                                [&](std::string_view directory) { return traits.mock_directories.has(directory); }));
}

/// For a function that was added, removed or redeclared: calls that resolved elsewhere may now resolve here, or back.
void add_resolution_rules(const RuleContext& context, const Change& change, const UnitRef& function, RuleSet& rules) {
    const SymbolIndex& index = context.symbols.index;
    const Unit& unit = *function.unit();
    const LanguageTraits& traits = get_file_traits(function.path());
    const bool is_member = unit.owner != 0;
    std::vector<UnitId> callers =
        context.symbols.find_referrers(function, unit.symbol, index.find_mentions(unit.symbol));
    std::erase_if(callers, [&](UnitId id) {
        const Unit& caller = index.get_unit(id);
        return &caller == &unit || (is_import(caller) && std::ranges::contains(caller.declares, unit.symbol)) ||
               (traits.has_exact_arity && !can_mean_overload(caller, unit)) ||
               (unit.has(UnitFlag::test_case) && !is_member && caller.symbol == unit.symbol);
    });
    ImpactRule rule =
        make_rule(change, ImpactKind::use, "uses the name of", context.propagate().add_units(callers).finish());
    if (!callers.empty() && (traits.is_scripted || (is_member && !unit.has(UnitFlag::is_static))))
        rule.guard = context.propagate().add_enclosing_scope(function).finish();
    rules.add(std::move(rule));

    if (!unit.has(UnitFlag::test_case) &&
        (unit.has(UnitFlag::fixture) || may_be_called_unnamed(context.symbols, function) || is_file_hook(function)))
        rules.add(make_rule(change, ImpactKind::widening, "may implicitly call",
                            context.propagate().add_enclosing_scope(function).finish()));
}

} // namespace

void add_function_rules(const RuleContext& context, const Change& change, RuleSet& rules) {
    const bool is_modified = change.kind == ChangeKind::modified;
    ChangePropagator propagator = context.propagate();
    if (change.after)
        propagator.add_unit(context.diff.new_snapshot().get_unit_id(change.after));
    if (change.before && !is_modified)
        propagator.add_removed(change.before);
    const bool is_test = is_test_case(change.get_ref().file->role, *change.get_ref().unit());
    rules.add(make_rule(change, is_test ? ImpactKind::edited_test : ImpactKind::execution,
                        is_test ? "is or calls" : "executes", propagator.finish()));

    const bool has_new_header = is_modified && !is_test && change.before.unit()->header != change.after.unit()->header;
    if (has_new_header && get_file_traits(change.after.path()).is_scripted) {
        const UnitId id = context.diff.new_snapshot().get_unit_id(change.after);
        rules.add(make_rule(change, ImpactKind::use, "may inspect the signature of",
                            context.propagate().add_header_readers(id).finish()));
    }
    if (!is_modified || has_new_header)
        for (const UnitRef& version : list_versions(change))
            add_resolution_rules(context, change, version, rules);
}

} // namespace whichtests
