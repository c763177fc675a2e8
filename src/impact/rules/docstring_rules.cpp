#include "impact/rules/rule_context.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// A library can read the docstring of what is registered with it: by a decorator, by a base class or as an argument.
DependencySet find_library_readers(const RuleContext& context, const UnitRef& documented) {
    const Resolver& symbols = context.symbols;
    const Unit& unit = *documented.unit();
    ChangePropagator propagator = context.propagate();
    if (has_active_annotation(unit) || extends_library(symbols, symbols.types.find_declaring_types(documented)))
        return (unit.kind == UnitKind::type ? propagator.add_type_users(documented)
                                            : propagator.add_enclosing_scope(documented))
            .finish();
    if (!unit.is_function() || unit.has(UnitFlag::implicit))
        return {};
    for (const UnitId id : symbols.find_referrers(documented, unit.symbol)) {
        const Unit& referrer = symbols.index.get_unit(id);
        const bool is_called = std::ranges::contains(referrer.calls, unit.symbol, &Call::name);
        if (!is_called && !is_import(referrer) && referrer.symbol != unit.symbol)
            propagator.add_unit(id);
    }
    return propagator.finish();
}

} // namespace

void add_docstring_rules(const RuleContext& context, RuleSet& rules) {
    const Snapshot& old_snapshot = context.diff.old_snapshot();
    const Snapshot& new_snapshot = context.diff.new_snapshot();
    for (const FileDiff& diff : context.diff.file_diffs()) {
        const std::string& path = diff.path();
        const LanguageTraits& traits = get_file_traits(path);
        if (diff.new_entry == nullptr || !traits.has_docstrings || !context.is_code(path))
            continue;
        const FileId file = new_snapshot.find(path).value();
        const OutlinePtr& outline = new_snapshot.version(file)->outline;
        const auto old_file = old_snapshot.find(path);
        const OutlinePtr old_outline = old_file ? old_snapshot.version(*old_file)->outline : nullptr;
        if (!outline)
            continue;
        bool has_changed = old_outline && old_outline->docstring != outline->docstring;
        for (UnitId id{file, 0}; id.unit < outline->units.size(); ++id.unit) {
            const UnitRef documented = new_snapshot.get_unit(id);
            const auto old_id = context.diff.map_to_old(id);
            if (!old_id || old_snapshot.get_unit(*old_id).unit()->docstring == documented.unit()->docstring)
                continue;
            has_changed = true;
            if (!is_test_code(documented.file->role, *documented.unit()))
                rules.add({ImpactKind::use,
                           std::format("may read the docstring of {}, which changed", documented.unit()->name), path,
                           find_library_readers(context, documented)});
        }
        if (has_changed)
            rules.add({.kind = ImpactKind::use,
                       .reason = std::format("reads docstrings, and one in {} changed", path),
                       .file = path,
                       .triggers = context.propagate().add_mentions(traits.docstring_readers).finish(),
                       .guard = context.propagate().add_file(path).finish()});
    }
}

} // namespace whichtests
