#include "impact/rules/rule_context.h"

#include <algorithm>
#include <format>
#include <utility>

namespace whichtests {
namespace {

bool is_still_declared(const SymbolIndex& index, const UnitRef& old_unit) {
    const auto file = index.get_snapshot().find(old_unit.path());
    return file && std::ranges::all_of(old_unit.unit()->declares, [&](Symbol symbol) {
               return std::ranges::any_of(index.get_units(*file), [&](const Unit& unit) {
                   return unit.parent < 0 && std::ranges::contains(unit.declares, symbol);
               });
           });
}

/// For a top-level name that a script no longer has: each file that still imports it fails to load.
void add_broken_importer_rule(const RuleContext& context, const Change& change, RuleSet& rules) {
    const SymbolIndex& index = context.symbols.index;
    const Unit& unit = *change.before.unit();
    ChangePropagator propagator = context.propagate();
    for (const Symbol symbol : unit.declares) {
        for (const UnitId id : context.symbols.find_referrers(change.before, symbol)) {
            const Unit& referrer = index.get_unit(id);
            const bool imports_it =
                is_import(referrer) && index.get_path(id.file) != change.before.path() &&
                (!is_import(unit) || contains_symbol(referrer, get_module_symbol(change.before.path())));
            if (imports_it || std::ranges::contains(referrer.annotations, symbol))
                propagator.add_file(index.get_path(id.file));
        }
    }
    rules.add(make_rule(change, ImpactKind::use, "loads a file that needs", propagator.finish()));
}

/// Loading a script runs its declarations, and the decorators, defaults and annotations of its functions.
void add_loading_rules(const RuleContext& context, const Change& change, RuleSet& rules) {
    if (change.before && change.before.unit()->parent < 0 && !is_still_declared(context.symbols.index, change.before))
        add_broken_importer_rule(context, change, rules);
    if (!change.after || change.after.unit()->has(UnitFlag::inert))
        return;
    if (const Unit& unit = *change.after.unit(); unit.is_function()) {
        const bool evaluates_header = !unit.annotations.empty() || unit.required_parameters < unit.parameters.size() ||
                                      std::ranges::any_of(unit.parameters, [](Symbol type) { return type != 0; });
        if (!evaluates_header || (change.before && change.before.unit()->header == unit.header))
            return;
    }
    rules.add(make_rule(change, ImpactKind::loading, "shows that the file still loads with",
                        {.loaded = {change.after.path()}}));
}

/// For a source file whose units cannot be compared.
void add_unparsed_file_rule(const RuleContext& context, const Change& change, RuleSet& rules) {
    ChangePropagator propagator = context.propagate();
    for (const UnitRef& version : list_versions(change)) {
        propagator.add_file(version.path());
        for (std::int32_t index = 0; version.file->outline && index < std::ssize(version.file->outline->units);
             ++index) {
            if (const UnitRef unit{version.file, index}; !unit.unit()->is_function())
                propagator.add_referrers(unit);
            else if (version.file == change.before.file)
                propagator.add_removed(unit);
        }
    }
    ImpactRule rule = make_rule(change, ImpactKind::widening, "depends on", propagator.finish());
    rule.reason += change.note.empty() ? "" : std::format(" ({})", change.note);
    rules.add(std::move(rule));
}

/// A unit that no longer parses may have a real syntax error, and an unparsed declaration may declare anything. A
/// function that was unparsed before too holds a construct that the grammar lacks, and is treated like any other.
bool may_invalidate_file(const Change& change) {
    const auto is_unparsed = [](const UnitRef& unit) { return unit && unit.unit()->has(UnitFlag::unparsed); };
    return is_unparsed(change.after) && !(is_unparsed(change.before) && change.after.unit()->is_function());
}

/// Only an import leads to the declarations of a new script, and only the type leads to an instance field of a new
/// class that no other file can extend. Imports and types have rules of their own.
bool is_new_file_declaration(const RuleContext& context, const Change& change) {
    if (change.before || change.after.unit()->is_function() ||
        !context.diff.find_old_files(change.after.path()).empty())
        return false;
    const Unit& unit = *change.after.unit();
    const LanguageTraits& traits = get_file_traits(change.after.path());
    return traits.is_scripted || (traits.is_class_based && !traits.has_open_types && unit.kind == UnitKind::field &&
                                  unit.parent >= 0 && !unit.has(UnitFlag::is_static));
}

} // namespace

void add_code_rules(const RuleContext& context, RuleSet& rules) {
    std::string_view last_unparsed_path;
    for (const Change& change : context.diff.comparison().changes) {
        const UnitRef& subject = change.get_ref();
        if (!context.is_code(subject.path()))
            continue;
        if (!change.relevant) {
            rules.exempt(describe_unit(subject), Exemption::refactoring);
        } else if (subject.unit() == nullptr) {
            add_unparsed_file_rule(context, change, rules);
        } else if (may_invalidate_file(change)) {
            if (std::exchange(last_unparsed_path, subject.path()) != subject.path())
                add_unparsed_file_rule(context, change, rules);
        } else if (is_new_file_declaration(context, change)) {
            rules.exempt(subject.path(), Exemption::new_file_declaration);
        } else {
            if (is_import(*subject.unit()))
                add_import_rules(context, change, rules);
            else if (subject.unit()->is_function())
                add_function_rules(context, change, rules);
            else
                add_declaration_rules(context, change, rules);
            if (get_file_traits(subject.path()).is_scripted)
                add_loading_rules(context, change, rules);
        }
    }
}

} // namespace whichtests
