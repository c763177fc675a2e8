#include "changes/matching.h"

#include "changes/pairing.h"
#include "changes/similarity.h"
#include "util/paths.h"

namespace whichtests {
namespace {

/// What the overlap of two files or types must reach, with the similarity of their names added.
constexpr float min_overlap = 0.5F;
constexpr float name_weight = 0.4F;

/// A function and a prototype have one key, so that a function still matches when it loses or gains its body.
Hash get_kind_key(const Unit& unit) {
    return static_cast<Hash>(unit.is_function() || unit.kind == UnitKind::prototype ? UnitKind::function : unit.kind) +
           1;
}

std::string_view get_comparable_name(const SideFile& file) {
    return get_stem(file.path());
}

std::string_view get_comparable_name(const SideUnit& type) {
    return type->own_name();
}

const Outline& get_outline(const SideFile& file) {
    return file.outline();
}

const Outline& get_outline(const SideUnit& unit) {
    return unit.file->outline();
}

template <class Item>
std::vector<ScoredPair> find_overlapping_items(const UnmatchedItems<Item>& items) {
    if (!items.can_pair())
        return {};
    std::vector<ScoredPair> candidates;
    for (ScoredPair candidate : find_overlapping_sets(compute_key_sets(items.before), compute_key_sets(items.after))) {
        const Item& before = *items.before[candidate.before];
        const Item& after = *items.after[candidate.after];
        candidate.score +=
            name_weight * compute_name_similarity(get_comparable_name(before), get_comparable_name(after));
        if (candidate.score >= min_overlap && get_outline(before).family() == get_outline(after).family())
            candidates.push_back(candidate);
    }
    return candidates;
}

void match_files(Side& before, Side& after) {
    UnmatchedItems<SideFile> files;
    for (SideFile& file : before.files())
        files.before.push_back(&file);
    for (SideFile& file : after.files())
        files.after.push_back(&file);
    files.pair_by([](const SideFile& file) { return hash_bytes(file.path()); });
    files.pair_by([](const SideFile& file) {
        return hash_bytes(file.version->blob.raw(), hash_bytes(get_file_name(file.path())));
    });
    files.pair_by([](const SideFile& file) {
        return hash_bytes(file.version->blob.raw(), hash_bytes(get_extension(file.path())));
    });
    files = files.filter([](const SideFile& file) { return file.version->outline != nullptr; });
    pair_best(files, find_overlapping_items(files));
}

/// `get_name` gives the name by which the units of both sides are known.
template <class Name>
void pair_by_name(UnmatchedItems<SideUnit>& units, const Name& get_name) {
    const auto identity = [&](const SideUnit& unit) {
        return hash_bytes(unit->signature, hash_bytes(get_name(unit), get_kind_key(*unit.unit)));
    };
    const auto named = [&](const SideUnit& unit) {
        return unit->kind == UnitKind::statement && unit->symbol == 0 ? 0 : identity(unit);
    };
    const auto with_header = [&](const SideUnit& unit, Hash key) {
        return key == 0 || unit.parent == nullptr ? key : mix(key, unit.parent->unit->fingerprint);
    };
    units.pair_by([&](const SideUnit& unit) {
        return with_header(unit, mix(mix(identity(unit), unit->scope), unit->fingerprint));
    });
    units.pair_by([&](const SideUnit& unit) { return mix(identity(unit), unit->fingerprint); });
    units.pair_by([&](const SideUnit& unit) {
        return named(unit) == 0 ? 0 : with_header(unit, mix(mix(named(unit), unit->scope), unit->header));
    });
    units.pair_by([&](const SideUnit& unit) { return with_header(unit, named(unit)); });
    units.pair_by(named);
    units.pair_by(
        [&](const SideUnit& unit) { return unit->kind == UnitKind::statement ? mix(identity(unit), unit->shape) : 0; });
}

bool is_unchanged(const SideUnit& before, const SideUnit& after) {
    return before->fingerprint == after->fingerprint && before->name == after->name && before->scope == after->scope &&
           before->kind == after->kind &&
           (before.parent == nullptr ||
            (after.parent != nullptr && before.parent->unit->fingerprint == after.parent->unit->fingerprint));
}

/// Most edits touch a few units in the middle of a file, so both ends are paired without any look-up.
void match_in_file(SideFile& before, SideFile& after) {
    std::span<SideUnit> old_units = before.units;
    std::span<SideUnit> new_units = after.units;
    while (!old_units.empty() && !new_units.empty() && is_unchanged(old_units.front(), new_units.front())) {
        set_match(old_units.front(), new_units.front());
        old_units = old_units.subspan(1);
        new_units = new_units.subspan(1);
    }
    while (!old_units.empty() && !new_units.empty() && is_unchanged(old_units.back(), new_units.back())) {
        set_match(old_units.back(), new_units.back());
        old_units = old_units.first(old_units.size() - 1);
        new_units = new_units.first(new_units.size() - 1);
    }
    UnmatchedItems<SideUnit> units;
    for (SideUnit& unit : old_units)
        units.before.push_back(&unit);
    for (SideUnit& unit : new_units)
        units.after.push_back(&unit);
    pair_by_name(units, [](const SideUnit& unit) { return std::string_view(unit->name); });
    units.pair_by([](const SideUnit& unit) -> Hash { return unit->has(UnitFlag::package) ? 1 : 0; });
    units.pair_by([](const SideUnit& unit) {
        return unit->kind == UnitKind::import && !unit->imports.empty() ? hash_bytes(unit->imports.front().module) : 0;
    });
    units.pair_by([](const SideUnit& unit) {
        return unit->kind == UnitKind::import && !unit->declares.empty() ? mix(1, unit->declares.front()) : 0;
    });
}

std::vector<SideUnit*> list_unmatched_members(SideUnit& type) {
    std::vector<SideUnit*> members;
    for (SideUnit* unit = &type + 1; unit <= &type.file->units.back() && (*unit)->begin < type->end; ++unit)
        if (unit->parent == &type && unit->match == nullptr)
            members.push_back(unit);
    return members;
}

void match_members(SideUnit& before, SideUnit& after) {
    UnmatchedItems<SideUnit> members{list_unmatched_members(before), list_unmatched_members(after)};
    const std::vector<SideUnit*> old_members = members.before;
    pair_by_name(members,
                 [](const SideUnit& unit) { return unit->symbol == unit->owner ? "" : unit.get_relative_name(); });
    for (SideUnit* member : old_members)
        if (member->match != nullptr && (*member)->kind == UnitKind::type)
            match_members(*member, *member->match);
}

/// Outer types go first, so that they take their inner types with them.
void match_types(const UnmatchedItems<SideUnit>& units) {
    const UnmatchedItems<SideUnit> types =
        units.filter([](const SideUnit& unit) { return unit->kind == UnitKind::type; });
    std::vector<ScoredPair> candidates = find_overlapping_items(types);
    for (ScoredPair& candidate : candidates) {
        const SideUnit& before = *types.before[candidate.before];
        const SideUnit& after = *types.after[candidate.after];
        candidate.score += (before.parent == nullptr ? 1.0F : 0) + (before.file->match == after.file ? 0.5F : 0);
    }
    sort_pairs(candidates);
    for (const ScoredPair& candidate : candidates) {
        SideUnit& before = *types.before[candidate.before];
        SideUnit& after = *types.after[candidate.after];
        if (before.match == nullptr && after.match == nullptr) {
            set_match(before, after);
            match_members(before, after);
        }
    }
}

std::vector<SideUnit*> list_unmatched_units(Side& side) {
    std::vector<SideUnit*> units;
    for (SideFile& file : side.files())
        for (SideUnit& unit : file.units)
            if (unit.match == nullptr && unit->kind != UnitKind::import)
                units.push_back(&unit);
    return units;
}

} // namespace

void match_sides(Side& before, Side& after) {
    match_files(before, after);
    for (SideFile& file : before.files())
        if (file.match != nullptr)
            match_in_file(file, *file.match);
    for (SideUnit* type : follow_type_chains(before, after))
        match_members(*type, *type->match);
    match_types({list_unmatched_units(before), list_unmatched_units(after)});
    for (SideFile& file : before.files())
        if (file.match != nullptr)
            follow_function_chains(file);
    UnmatchedItems<SideUnit> units{list_unmatched_units(before), list_unmatched_units(after)};
    units = units.filter([](const SideUnit& unit) { return unit->kind != UnitKind::type; });
    match_by_similarity(units, before);
}

} // namespace whichtests
