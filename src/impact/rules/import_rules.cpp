#include "impact/rules/rule_context.h"

#include <algorithm>

namespace whichtests {
namespace {

std::vector<Import> list_imports(const Snapshot& snapshot, std::string_view path) {
    std::vector<Import> imports;
    if (const auto file = snapshot.find(path); file && snapshot.version(*file)->outline)
        for (const Unit& unit : snapshot.version(*file)->outline->units)
            if (is_import(unit))
                imports.append_range(unit.imports);
    return imports;
}

bool has_load_effects(const SymbolIndex& index, FileId file) {
    for (const auto [unit_index, unit] : std::views::enumerate(index.get_units(file))) {
        const UnitRef ref = index.get_snapshot().get_unit({file, static_cast<std::uint32_t>(unit_index)});
        if (unit.is_function() || unit.kind == UnitKind::type
                ? has_active_annotation(unit) || get_file_traits(ref.path()).file_hooks.has(unit.symbol)
                : unit.kind == UnitKind::statement && has_side_effects(ref))
            return true;
    }
    return false;
}

/// Whether `import` loads a file of the tree that has load effects, and that `other_imports` do not load.
bool adds_load_effects(const Resolver& symbols, const Import& import, Family family,
                       const std::vector<Import>& other_imports) {
    std::vector<FileId> files = symbols.modules.find_files_by_name(import.member, family);
    if (!std::ranges::contains(other_imports, import.module, &Import::module))
        files.append_range(symbols.modules.find_files_by_name(import.module, family));
    return std::ranges::any_of(files, [&](FileId file) { return has_load_effects(symbols.index, file); });
}

/// Propagates the names that `version` binds differently from `other_imports`, those of the file's other version.
void propagate_import(const Resolver& symbols, const UnitRef& version, const std::vector<Import>& other_imports,
                      ChangePropagator& propagator) {
    const LanguageTraits& traits = get_file_traits(version.path());
    if (version.unit()->imports.empty())
        propagator.add_file(version.path());
    for (const Import& import : version.unit()->imports) {
        if (std::ranges::contains(other_imports, import))
            continue;
        if (import.name == 0 ||
            (traits.is_scripted && adds_load_effects(symbols, import, traits.family, other_imports)))
            propagator.add_file(version.path());
        for (const UnitId id : symbols.find_referrers(version, import.name))
            if (symbols.index.get_path(id.file) != version.path() || !is_import(symbols.index.get_unit(id)))
                propagator.add_referrer(id, import.name);
    }
}

} // namespace

void add_import_rules(const RuleContext& context, const Change& change, RuleSet& rules) {
    const Snapshot& old_snapshot = context.diff.old_snapshot();
    const Snapshot& new_snapshot = context.diff.new_snapshot();
    ChangePropagator propagator = context.propagate();
    if (change.before)
        propagate_import(context.symbols, change.before, list_imports(new_snapshot, change.before.path()), propagator);
    if (change.after)
        propagate_import(context.symbols, change.after, list_imports(old_snapshot, change.after.path()), propagator);
    // With the same names from the same modules, what differs is their order or a modifier.
    const std::string& path = change.get_ref().path();
    if (std::ranges::is_permutation(list_imports(old_snapshot, path), list_imports(new_snapshot, path)))
        propagator.add_file(path);
    rules.add(make_rule(change, ImpactKind::use, "depends on", propagator.finish()));
}

} // namespace whichtests
