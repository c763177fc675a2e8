#include "impact/rules/rule_context.h"
#include "impact/rules/rule_matcher.h"
#include "util/sorted.h"
#include "util/text.h"

#include <algorithm>
#include <format>
#include <map>

namespace whichtests {
namespace {

/// The functions that ran in one dependency set with changed code or data: all that can have cached a result of it.
struct CacheCandidates {
    std::vector<UnitId> functions{};
    std::map<UnitId, std::size_t> affected{}; ///< Those that changed or read changed data, with the index of the rule.
};

bool is_cache_name(std::string_view name) {
    const std::string lower = to_lower_case(name);
    return lower.contains("cache") || lower.contains("memo") || lower.contains("registry");
}

std::vector<UnitId> find_fields(const SymbolIndex& index, FileId file, const auto& predicate) {
    std::vector<UnitId> fields;
    for (const auto [unit_index, unit] : std::views::enumerate(index.get_units(file)))
        if (unit.kind == UnitKind::field && predicate(unit))
            fields.push_back({file, static_cast<std::uint32_t>(unit_index)});
    return fields;
}

bool is_built_by_container(const SymbolIndex& index, UnitId id) {
    const WordList& annotations = get_combined_traits().container_annotations;
    const Unit& function = index.get_unit(id);
    return annotations.has_any(function.annotations) ||
           (function.kind == UnitKind::constructor && function.parent >= 0 &&
            annotations.has_any(index.get_units(id.file)[function.parent].annotations));
}

CacheCandidates find_cache_candidates(const RuleContext& context, const std::vector<ImpactRule>& rules) {
    const SymbolIndex& index = context.symbols.index;
    std::map<UnitId, std::size_t> changed_units;
    std::map<std::string_view, std::size_t> changed_data;
    std::vector<bool> has_changed_unit(context.run_diff.old_snapshot().files().size());
    for (const auto [rule_index, rule] : std::views::enumerate(rules)) {
        if (rule.kind == ImpactKind::edited_test || rule.guard)
            continue;
        for (const UnitId id : map_units_to_run(rule.triggers, context.run_diff)) {
            changed_units.emplace(id, rule_index);
            has_changed_unit[id.file] = true;
        }
        for (const std::string& path : rule.triggers.reads)
            changed_data.emplace(path, rule_index);
    }

    CacheCandidates candidates;
    std::vector<std::vector<bool>> seen(has_changed_unit.size());
    const auto is_changed = [&](UnitId id) { return has_changed_unit[id.file] && changed_units.contains(id); };
    for (const TestDependencies& dependencies : context.run.dependency_sets) {
        const auto data =
            std::ranges::find_if(dependencies.reads, [&](const auto& path) { return changed_data.contains(path); });
        const bool reads_changed_data = data != dependencies.reads.end();
        if (!reads_changed_data && std::ranges::none_of(dependencies.executed, is_changed))
            continue;
        for (const UnitId old_id : dependencies.executed) {
            std::vector<bool>& seen_in_file = seen[old_id.file];
            seen_in_file.resize(std::max<std::size_t>(seen_in_file.size(), old_id.unit + 1));
            const auto id =
                !seen_in_file[old_id.unit] || reads_changed_data ? context.run_diff.map_to_new(old_id) : std::nullopt;
            seen_in_file[old_id.unit] = true;
            if (!id || id->unit >= index.get_units(id->file).size())
                continue;
            candidates.functions.push_back(*id);
            if (is_changed(old_id))
                candidates.affected.emplace(*id, changed_units.at(old_id));
            else if (reads_changed_data && get_combined_traits().file_readers.has_any(index.get_unit(*id).mentions))
                candidates.affected.emplace(*id, changed_data.at(*data));
        }
    }
    sort_distinct(candidates.functions);
    return candidates;
}

/// Marks as affected the candidates that call an affected one, directly or not.
void add_affected_callers(const SymbolIndex& index, CacheCandidates& candidates) {
    using Mention = std::pair<Symbol, UnitId>;
    std::vector<Mention> mentions;
    for (const UnitId id : candidates.functions)
        if (!index.get_unit(id).has(UnitFlag::test_case))
            for (const Symbol symbol : index.get_unit(id).mentions)
                mentions.emplace_back(symbol, id);
    sort_distinct(mentions);

    std::vector<std::pair<UnitId, std::size_t>> pending(candidates.affected.begin(), candidates.affected.end());
    while (!pending.empty()) {
        const auto [callee, rule_index] = pending.back();
        pending.pop_back();
        const Unit& unit = index.get_unit(callee);
        for (const Symbol symbol : {get_call_name(unit), is_called_implicitly(unit) ? unit.owner : get_call_name(unit)})
            for (const auto& [name, caller] : std::ranges::equal_range(mentions, symbol, {}, &Mention::first))
                if (candidates.affected.emplace(caller, rule_index).second)
                    pending.emplace_back(caller, rule_index);
    }
}

/// The dependencies of tests that may take a cached result of the function `id`.
DependencySet find_cache_readers(const RuleContext& context, UnitId id) {
    constexpr auto instance = ChangePropagator::Aspect::instance;
    const SymbolIndex& index = context.symbols.index;
    const LanguageTraits& words = get_combined_traits();
    const Unit& function = index.get_unit(id);
    const bool keeps_state = function.has(UnitFlag::keeps_state);
    const auto is_wrapper = [&](const Unit& field) { // As in `const table = memoize(load)`.
        return has_mention(field, function.symbol) && words.memoizers.has_any(field.mentions);
    };
    const std::vector<UnitId> cache_fields = find_fields(index, id.file, [&](const Unit& field) {
        return has_mention(function, field.symbol) &&
               ((keeps_state && std::ranges::contains(function.writes, field.symbol)) ||
                is_cache_name(field.own_name()));
    });
    const bool may_cache =
        keeps_state || is_cache_name(function.name) || !cache_fields.empty() ||
        std::ranges::any_of(function.calls, [&](const Call& call) { return words.memoizers.has(call.name); });

    ChangePropagator propagator = context.propagate();
    propagator.add_units(find_fields(index, id.file, is_wrapper), instance);
    if (!context.scope.observes(Observation::reads) && is_built_by_container(index, id))
        propagator.add_mentions(words.type_scanners);
    if (may_cache && !function.has(UnitFlag::test_case)) {
        propagator.add_unit(id, instance).add_units(cache_fields, instance);
        if (keeps_state &&
            !function.annotations.empty()) // Behind a caching decorator, a hit does not enter the function.
            propagator.add_referrers(index.get_snapshot().get_unit(id), instance);
    }
    return propagator.finish();
}

} // namespace

void add_cache_rules(const RuleContext& context, RuleSet& rules) {
    if (rules.rules.empty() || context.scope.observes(Observation::state))
        return;
    CacheCandidates candidates = find_cache_candidates(context, rules.rules);
    add_affected_callers(context.symbols.index, candidates);
    for (const auto& [id, rule_index] : candidates.affected) {
        const ImpactRule& origin = rules.rules[rule_index];
        if (DependencySet triggers = find_cache_readers(context, id); !triggers.empty())
            rules.add({.kind = ImpactKind::widening,
                       .reason = std::format("may reuse a result of {} from a test that {}",
                                             context.symbols.index.get_unit(id).name, origin.reason),
                       .file = origin.file,
                       .triggers = std::move(triggers),
                       .subject = origin.subject});
    }
}

} // namespace whichtests
