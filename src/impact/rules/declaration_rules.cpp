#include "impact/rules/rule_context.h"
#include "util/paths.h"

namespace whichtests {
namespace {

/// Whether a library reads the variable from its module, as it does with settings.
bool is_read_by_library(const Resolver& symbols, const Change& change, const UnitRef& field) {
    const std::string_view path = field.path();
    const LanguageTraits& traits = get_file_traits(path);
    if (!traits.is_scripted || field.unit()->parent >= 0)
        return false;
    const std::string_view stem = get_stem(path);
    if (stem.contains("settings") || stem.contains("conf") || get_file_name(get_parent_directory(path)) == "settings")
        return true;
    return change.kind == ChangeKind::modified && !traits.export_lists.has(field.unit()->symbol) &&
           symbols.find_referrers(field, field.unit()->symbol).size() <= 1; // Its own declaration.
}

bool is_module_variable(const Unit& unit) {
    return unit.kind == UnitKind::field && unit.parent < 0;
}

void propagate_member(const RuleContext& context, const Change& change, const UnitRef& member,
                      ChangePropagator& propagator) {
    const Unit& unit = *member.unit();
    const LanguageTraits& traits = get_file_traits(member.path());
    const bool is_field = unit.kind == UnitKind::field;
    if (is_field ? describes_its_type(member) : unit.parent >= 0 && has_active_annotation(unit))
        propagator.add_enclosing_scope(member);
    else if (is_field && (has_side_effects(member) || traits.file_hooks.has(unit.symbol) ||
                          is_read_by_library(context.symbols, change, member)))
        propagator.add_file(member.path());
    if (traits.export_lists.has(unit.symbol))
        for (const UnitId import : context.symbols.modules.find_importers(member.path(), traits.family))
            if (context.symbols.index.get_unit(import).declares.empty()) // A wildcard import.
                propagator.add_file(context.symbols.index.get_path(import.file));
}

/// A test has the variables of a module among its used types if a library reads them. That library may also read a
/// variable that is added.
void add_sibling_variables(const RuleContext& context, const UnitRef& added, DependencySet& triggers) {
    if (!is_module_variable(*added.unit()) || !get_file_traits(added.path()).is_scripted)
        return;
    for (const FileId file : context.diff.find_old_files(added.path())) {
        const FilePtr& version = context.diff.old_snapshot().version(file);
        for (std::int32_t index = 0; version->outline && index < std::ssize(version->outline->units); ++index)
            if (const UnitRef sibling{version, index}; is_module_variable(*sibling.unit()))
                return triggers.removed.push_back(sibling);
    }
}

} // namespace

void add_declaration_rules(const RuleContext& context, const Change& change, RuleSet& rules) {
    ChangePropagator propagator = context.propagate();
    for (const UnitRef& version : list_versions(change)) {
        const Unit& unit = *version.unit();
        if (unit.has(UnitFlag::package)) {
            propagator.add_file(version.path());
        } else if (unit.kind == UnitKind::type) {
            propagator.add_type_users(version);
        } else if (unit.kind != UnitKind::statement) {
            propagate_member(context, change, version, propagator.add_referrers(version));
        } else if (unit.has(UnitFlag::inert)) {
            propagator.add_referrers(version);
            rules.exempt(describe_unit(version), Exemption::type_checking_only);
        } else {
            propagator.add_referrers(version).add_file(version.path());
        }
    }
    DependencySet triggers = propagator.finish();
    if (change.before) // An anonymous function is recorded as the declaration that contains it.
        triggers.removed.push_back(change.before);
    else
        add_sibling_variables(context, change.after, triggers);
    const bool is_statement = change.get_ref().unit()->kind == UnitKind::statement;
    rules.add(
        make_rule(change, is_statement ? ImpactKind::widening : ImpactKind::use, "depends on", std::move(triggers)));
}

} // namespace whichtests
