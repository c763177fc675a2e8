#include "impact/rules/rule_context.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// "visit_" of "visit_name", and "visit" of "visitName": what a dispatcher prepends to a computed name.
Symbol get_dispatch_prefix(const Unit& unit) {
    const std::string_view name = unit.own_name();
    const std::size_t end = name.find_first_of("_ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1);
    return end == std::string_view::npos ? 0 : make_symbol(name.substr(0, name[end] == '_' ? end + 1 : end));
}

/// The names that `target` declares, and those that imports give it, directly or not.
std::vector<Symbol> list_aliases(const Resolver& symbols, const UnitRef& target) {
    std::vector<Symbol> names = target.unit()->declares;
    for (std::size_t next = 0; next < names.size() && get_file_traits(target.path()).is_scripted; ++next)
        for (const UnitId id : symbols.index.find_mentions(names[next]))
            for (const Import& import : symbols.index.get_unit(id).imports)
                if (import.name != 0 && make_symbol(import.member) == names[next] &&
                    !std::ranges::contains(names, import.name))
                    names.push_back(import.name);
    return names;
}

/// The units that can reach `target` by a name that they have in a string or compute.
std::vector<UnitId> find_lookups(const Resolver& symbols, const UnitRef& target) {
    const SymbolIndex& index = symbols.index;
    const Unit& unit = *target.unit();
    const auto looks_up = [&](UnitId id) {
        return get_combined_traits().member_lookups.has_any(index.get_unit(id).mentions);
    };
    std::vector<UnitId> lookups;
    for (const Symbol name : list_aliases(symbols, target))
        lookups.append_range(index.find_string_mentions(name));
    for (const UnitId id : index.find_string_mentions(get_dispatch_prefix(unit)))
        if (looks_up(id) ||
            (get_file_traits(target.path()).has_computed_members && index.get_path(id.file) == target.path()))
            lookups.push_back(id);
    if (unit.kind != UnitKind::type)
        for (const UnitId type : symbols.types.add_ancestors(symbols.types.find_declaring_types(target)))
            std::ranges::copy_if(symbols.types.find_members(type), std::back_inserter(lookups), looks_up);
    std::erase_if(lookups, [&](UnitId id) {
        return is_import(index.get_unit(id)) || get_combined_traits().export_lists.has(index.get_unit(id).symbol);
    });
    return lookups;
}

/// The functions that can encounter `target` while they enumerate the members of its type or module, or read its name.
std::vector<UnitId> find_inspectors(const SymbolIndex& index, const Change& change, const UnitRef& target) {
    const bool is_top_level = target.unit()->parent < 0 && target.unit()->kind != UnitKind::type;
    std::vector<Symbol> words = get_combined_traits().member_inspectors.symbols();
    if (change.kind == ChangeKind::renamed)
        words.append_range(get_combined_traits().name_inspectors.symbols());
    std::vector<UnitId> inspectors;
    for (const Symbol word : words) {
        for (const UnitId id : index.find_mentions(word)) {
            const Unit& inspector = index.get_unit(id);
            if (inspector.is_function() && (!is_top_level || index.get_path(id.file) == target.path() ||
                                            contains_symbol(inspector, get_module_symbol(target.path()))))
                inspectors.push_back(id);
        }
    }
    return inspectors;
}

/// Selects the tests that execute one of `reflecting_units` and also use the type or file of `target`.
void add_guarded_rule(const RuleContext& context, const Change& change, const UnitRef& target,
                      const std::vector<UnitId>& reflecting_units, RuleSet& rules) {
    if (reflecting_units.empty())
        return;
    ImpactRule rule =
        make_rule(change, ImpactKind::widening, "may find by reflection",
                  context.propagate().add_units(reflecting_units, ChangePropagator::Aspect::instance).finish());
    rule.guard = context.propagate().add_enclosing_scope(target).finish();
    rules.add(std::move(rule));
}

/// A refactoring updates the references in the code, but a library may look a member up by its old name: a bean
/// property, a column, a key. To do so it must call the method, or use the type.
void add_renamed_member_rule(const RuleContext& context, const Change& change, RuleSet& rules) {
    const Unit& unit = *change.before.unit();
    if (unit.owner == 0 || unit.kind == UnitKind::type || unit.symbol == change.after.unit()->symbol ||
        !get_file_traits(change.before.path()).has_reflection)
        return;
    ChangePropagator propagator = context.propagate();
    if (unit.is_function() && !unit.has(UnitFlag::is_private))
        propagator.add_removed(change.before);
    else if (unit.kind == UnitKind::prototype || (unit.kind == UnitKind::field && describes_its_type(change.before)))
        propagator.add_enclosing_scope(change.after);
    rules.add(make_rule(change, ImpactKind::widening, "may find by its old name", propagator.finish()));
}

/// A library that has inspected a type finds its members by convention, as it does bean properties, and so does
/// `object[name]`. A runner inspects every test class, but the members that it finds have rules of their own.
void add_inspected_type_rule(const RuleContext& context, const Change& change, const UnitRef& member, RuleSet& rules) {
    const Unit& unit = *member.unit();
    const LanguageTraits& traits = get_file_traits(member.path());
    if (unit.parent < 0 || unit.has(UnitFlag::is_private) ||
        (!traits.scans_class_files && !traits.has_computed_members))
        return;
    std::vector<UnitId> types = context.symbols.types.find_declaring_types(member);
    std::erase_if(types, [&](UnitId type) { return context.symbols.types.has_test_cases(type); });
    rules.add(make_rule(change, ImpactKind::widening, "uses a type whose members can be found by name, such as",
                        {.units = std::move(types)}));
}

/// A library can also look up a script's class or top-level name: `urlpatterns`, `Command`, `Meta`. A test then has the
/// class or variable among its used types, or executes a function to which no code refers.
void add_renamed_global_rule(const RuleContext& context, const Change& change, RuleSet& rules) {
    const Unit& unit = *change.before.unit();
    const bool keeps_name = unit.symbol == change.after.unit()->symbol && change.before.path() == change.after.path();
    if (keeps_name || (unit.owner != 0 && unit.kind != UnitKind::type) || is_import(unit) ||
        !get_file_traits(change.before.path()).is_scripted)
        return;
    if (!unit.is_function() || context.symbols.find_referrers(change.after, change.after.unit()->symbol).empty())
        rules.add(make_rule(change, ImpactKind::widening, "may find by its old name", {.removed = {change.before}}));
}

bool is_registered_by_supertype(const Resolver& symbols, const UnitRef& type) {
    const WordList& hooks = get_file_traits(type.path()).subclass_hooks;
    if (type.unit()->supertypes.empty() || hooks.symbols().empty())
        return false;
    const std::vector<UnitId> types = symbols.types.find_declaring_types(type);
    const auto is_hook = [&](UnitId member) { return hooks.has(symbols.index.get_unit(member).symbol); };
    for (const UnitId ancestor : symbols.types.add_ancestors(types))
        if (hooks.has_any(symbols.index.get_unit(ancestor).mentions) ||
            std::ranges::any_of(symbols.types.find_members(ancestor), is_hook))
            return true;
    return types.empty() || extends_library(symbols, types);
}

/// For a type or an annotated member that a framework may have discovered, or may discover now.
void add_discovery_rule(const RuleContext& context, const Change& change, const UnitRef& target, RuleSet& rules) {
    const Resolver& symbols = context.symbols;
    const Unit& unit = *target.unit();
    const bool is_type = unit.kind == UnitKind::type;
    const bool is_annotated = has_active_annotation(unit);
    const auto has_tests = [&](UnitId type) { return symbols.types.has_test_cases(type); };
    if (is_type ? std::ranges::any_of(symbols.types.find_declaring_types(target), has_tests) : !is_annotated)
        return;

    ChangePropagator propagator = context.propagate();
    const LanguageTraits& traits = get_file_traits(target.path());
    const bool observes_reads = context.scope.observes(Observation::reads);
    if (!traits.scans_class_files || !observes_reads)
        propagator.add_mentions(get_combined_traits().type_scanners);
    if (traits.is_scripted && (is_annotated || is_registered_by_supertype(symbols, target)))
        propagator.add_file(target.path());
    for (const Symbol annotation : unit.annotations) {
        if (traits.is_scripted || get_combined_traits().passive_annotations.has(annotation))
            continue;
        for (const UnitId id : symbols.index.find_mentions(annotation)) // Code that processes the annotation.
            if (const Unit& user = symbols.index.get_unit(id);
                user.is_function() && !std::ranges::contains(user.annotations, annotation))
                propagator.add_unit(id);
    }
    DependencySet triggers = propagator.finish();
    if (is_annotated && traits.is_class_based)
        triggers.loaded.push_back(target.path());
    if (is_type && is_annotated && !observes_reads && traits.has_runtime_annotations)
        triggers.file_sets = context.modules.list_dependents(target.path(), traits.family);
    rules.add(make_rule(change, ImpactKind::widening, "may discover", std::move(triggers)));
}

/// For a name that the code no longer has, and a template, a configuration or an expected output still does.
void add_stale_name_rules(const RuleContext& context, const Change& change, RuleSet& rules) {
    const Unit& unit = *change.before.unit();
    const bool keeps_name = change.after && change.after.unit()->name == unit.name &&
                            (unit.kind != UnitKind::type || change.after.path() == change.before.path());
    if (keeps_name || unit.own_name().empty())
        return;
    for (const std::string& path : context.modules.find_data_files_with(unit.own_name())) {
        RuleSet data_rules;
        add_data_rules(context, path, std::format("{}, which names the {} {}", path, get_name(change.kind), unit.name),
                       data_rules);
        for (ImpactRule& rule : data_rules.rules) {
            // Only a type can be found by its name alone. A member is looked up in an object that the test has.
            if (unit.kind != UnitKind::type)
                rule.guard = context.propagate().add_enclosing_scope(change.before).finish();
            rules.add(std::move(rule));
        }
    }
}

bool alters_interface(const Change& change) {
    const Unit* unit = change.get_ref().unit();
    if (unit == nullptr || is_import(*unit) || unit->kind == UnitKind::statement || unit->has(UnitFlag::test_case))
        return false;
    return change.kind != ChangeKind::modified ||
           (change.relevant && (!unit->is_function() || change.before.unit()->header != unit->header));
}

} // namespace

void add_reflection_rules(const RuleContext& context, RuleSet& rules) {
    std::set<std::pair<const FileVersion*, std::int32_t>> inspected_types;
    for (const Change& change : context.diff.comparison().changes) {
        if (!alters_interface(change) || !context.is_code(change.get_ref().path()))
            continue;
        for (const UnitRef& target : list_versions(change)) {
            if (change.kind != ChangeKind::modified || target.file != change.before.file) {
                add_guarded_rule(context, change, target, find_lookups(context.symbols, target), rules);
                const std::int32_t type = target.unit()->kind == UnitKind::type ? target.index : target.unit()->parent;
                if (inspected_types.emplace(target.file.get(), type).second)
                    add_guarded_rule(context, change, target, find_inspectors(context.symbols.index, change, target),
                                     rules);
            }
            add_inspected_type_rule(context, change, target, rules);
            add_discovery_rule(context, change, target, rules);
        }
        if (change.before)
            add_stale_name_rules(context, change, rules);
        if (change.before && change.after && !change.relevant) {
            add_renamed_member_rule(context, change, rules);
            add_renamed_global_rule(context, change, rules);
        }
    }
}

} // namespace whichtests
