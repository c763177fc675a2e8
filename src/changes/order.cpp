#include "changes/order.h"

#include "symbols/symbol_index.h"
#include "util/sorted.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Beyond this many inversions, each further one counts as relevant.
constexpr std::size_t max_inversions = 2'000'000;

bool share_declared_name(const Unit& one, const Unit& other) {
    return std::find_first_of(one.declares.begin(), one.declares.end(), other.declares.begin(), other.declares.end()) !=
           one.declares.end();
}

/// Whether `user` reads a name of `provider` as soon as it is loaded. A macro is read by function bodies too.
bool needs_on_load(const Unit& user, const Unit& provider) {
    const bool is_defined_in_order =
        provider.has(UnitFlag::sequential) || (provider.kind == UnitKind::field && user.kind == UnitKind::field);
    const bool only_header = user.is_function() && provider.kind != UnitKind::statement;
    const auto stop = only_header ? user.mentions.begin() + user.header_mentions : user.mentions.end();
    return is_defined_in_order &&
           std::find_first_of(user.mentions.begin(), stop, provider.declares.begin(), provider.declares.end()) != stop;
}

/// Code that runs on loading can reach a name through the functions that it calls, and can alter what an import finds.
bool may_reach(const SideUnit& initializer, const Unit& provider) {
    if (!initializer->has(UnitFlag::ordered) || !provider.has(UnitFlag::sequential))
        return false;
    if (provider.kind == UnitKind::import)
        return true;
    return !initializer->calls.empty() && std::ranges::any_of(initializer.file->units, [&](const SideUnit& unit) {
        return unit.unit != &provider && unit->is_function() && has_mention(*unit.unit, provider.symbol);
    });
}

/// Null if it does not matter that the two were swapped; else the unit to report.
const SideUnit* find_affected_unit(const SideUnit& one, const SideUnit& other) {
    const bool siblings = one.parent == other.parent;
    const bool are_evaluated_in_order = siblings || one->has(UnitFlag::sequential) || other->has(UnitFlag::sequential);
    if (are_evaluated_in_order && one->has(UnitFlag::ordered) && other->has(UnitFlag::ordered))
        return &one;
    // Of two definitions of a name, the later wins. Overloads, a prototype and further blocks of a type do not compete.
    if (siblings && one->signature == other->signature && one->owner == other->owner && one->scope == other->scope &&
        (one->has(UnitFlag::sequential) || one->is_function() || one->kind == UnitKind::import) &&
        one->kind != UnitKind::prototype && other->kind != UnitKind::prototype &&
        share_declared_name(*one.unit, *other.unit) &&
        (one->kind != UnitKind::import || other->kind != UnitKind::import ||
         std::ranges::any_of(one->imports, [](const Import& import) { return !import.member.empty(); })))
        return &one;
    if (needs_on_load(*one.unit, *other.unit) || may_reach(one, *other.unit))
        return &one;
    return needs_on_load(*other.unit, *one.unit) || may_reach(other, *one.unit) ? &other : nullptr;
}

} // namespace

std::vector<const SideUnit*> find_reordered(const SideFile& before) {
    // An insertion sort by new position passes each pair that were swapped once, and no other.
    std::vector<const SideUnit*> sorted;
    std::vector<const SideUnit*> affected;
    std::size_t inversions = 0;
    for (const SideUnit& unit : before.units) {
        if (unit.match == nullptr || unit.match->file != before.match)
            continue;
        auto position = sorted.end();
        for (; position != sorted.begin() && (*(position - 1))->match > unit.match; --position) {
            const SideUnit* affected_unit =
                ++inversions > max_inversions ? &unit : find_affected_unit(unit, **(position - 1));
            if (affected_unit != nullptr && (affected.empty() || affected.back() != affected_unit))
                affected.push_back(affected_unit);
            if (inversions > max_inversions)
                break;
        }
        sorted.insert(position, &unit);
    }
    sort_distinct(affected);
    return affected;
}

} // namespace whichtests
