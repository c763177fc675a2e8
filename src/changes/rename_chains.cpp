#include "changes/matching.h"

#include "changes/pairing.h"
#include "changes/similarity.h"
#include "symbols/symbol_index.h"

#include <unordered_map>

namespace whichtests {
namespace {

/// The minimum similarity of a candidate, and its minimum margin over the unit that has the same name.
constexpr float min_type_overlap = 0.6F;
constexpr float min_body_similarity = 0.8F;
constexpr float min_margin = 0.15F;
/// A body with fewer names can be similar to another by coincidence.
constexpr std::size_t min_body_mentions = 3;
constexpr std::size_t max_comparisons = 1'000'000;

/// The unit without a match that is most similar to a given one.
struct MatchCandidate {
    SideUnit* unit = nullptr;
    float similarity = 0;

    void consider(SideUnit& other, float other_similarity) {
        if (other.match == nullptr && other_similarity > similarity)
            *this = {&other, other_similarity};
    }

    bool exceeds(float current_similarity, float minimum) const {
        return unit != nullptr && unit->match == nullptr &&
               similarity >= std::max(minimum, current_similarity + min_margin);
    }
};

void clear_match(SideUnit& unit) {
    if (unit.match != nullptr)
        unit.match->match = nullptr;
    unit.match = nullptr;
}

void clear_match_with_members(SideUnit& type) {
    for (SideUnit* unit = &type; unit <= &type.file->units.back() && (*unit)->begin < type->end; ++unit)
        clear_match(*unit);
}

std::vector<SideUnit*> list_types(Side& side) {
    std::vector<SideUnit*> types;
    for (SideFile& file : side.files())
        for (SideUnit& unit : file.units)
            if (unit->kind == UnitKind::type)
                types.push_back(&unit);
    return types;
}

bool is_edited_function(const SideUnit& before) {
    return before->kind == UnitKind::function && before.match != nullptr && before->symbol == (*before.match)->symbol &&
           before->sketch != (*before.match)->sketch;
}

/// The function of another name that has the body of `unit` on the side of its match. One that the match calls was
/// extracted or inlined, which is no rename.
MatchCandidate find_best_candidate(const SideUnit& unit) {
    MatchCandidate candidate;
    if (unit->mentions.size() < unit->header_mentions + min_body_mentions)
        return candidate;
    for (SideUnit& other : unit.match->file->units)
        if (other.match == nullptr && other->kind == UnitKind::function && other.parent == unit.match->parent &&
            other->owner == (*unit.match)->owner && other->symbol != unit->symbol &&
            !has_mention(*unit.match->unit, other->symbol))
            candidate.consider(other, compute_body_similarity(*unit.unit, *other.unit));
    return candidate;
}

/// Callers reach a function by its name, so one that only leaves a copy of its old body keeps its match. A test has no
/// callers.
bool rematch_function(SideUnit& before) {
    SideUnit& after = *before.match;
    const float current_similarity = compute_body_similarity(*before.unit, *after.unit);
    const MatchCandidate rename_target = find_best_candidate(before);
    const MatchCandidate rename_source = find_best_candidate(after);
    const bool has_target = rename_target.exceeds(current_similarity, min_body_similarity);
    const bool has_source = rename_source.exceeds(current_similarity, min_body_similarity);
    if (!(has_target && has_source) && !rename_source.exceeds(current_similarity, 1) &&
        !(before->has(UnitFlag::test_case) && rename_target.exceeds(current_similarity, 1)))
        return false;
    clear_match(before);
    if (has_target)
        set_match(before, *rename_target.unit);
    if (has_source)
        set_match(*rename_source.unit, after);
    return true;
}

} // namespace

std::vector<SideUnit*> follow_type_chains(Side& before, Side& after) {
    const UnmatchedItems<SideUnit> types{list_types(before), list_types(after)};
    if (!types.filter([](const SideUnit&) { return true; }).can_pair())
        return {};
    std::unordered_map<const SideUnit*, MatchCandidate> best_candidates;
    std::vector<float> current_similarity(types.before.size());
    for (const ScoredPair& pair :
         find_overlapping_sets(compute_key_sets(types.before), compute_key_sets(types.after))) {
        SideUnit& old_type = *types.before[pair.before];
        SideUnit& new_type = *types.after[pair.after];
        if (old_type.match == &new_type) {
            current_similarity[pair.before] = pair.score;
        } else if (old_type->symbol != new_type->symbol &&
                   old_type.file->outline().family() == new_type.file->outline().family()) {
            best_candidates[&old_type].consider(new_type, pair.score);
            best_candidates[&new_type].consider(old_type, pair.score);
        }
    }
    std::vector<SideUnit*> renamed;
    for (std::size_t index = 0; index < types.before.size(); ++index) {
        SideUnit& old_type = *types.before[index];
        SideUnit* new_type = old_type.match;
        if (new_type == nullptr || old_type->symbol != (*new_type)->symbol)
            continue;
        const MatchCandidate rename_target = best_candidates[&old_type];
        const MatchCandidate rename_source = best_candidates[new_type];
        if (!rename_target.exceeds(current_similarity[index], min_type_overlap) ||
            !rename_source.exceeds(current_similarity[index], min_type_overlap))
            continue;
        clear_match_with_members(old_type);
        set_match(old_type, *rename_target.unit);
        set_match(*rename_source.unit, *new_type);
        renamed.insert(renamed.end(), {&old_type, rename_source.unit});
    }
    std::erase_if(renamed, [](const SideUnit* type) { return type->match == nullptr; });
    return renamed;
}

void follow_function_chains(SideFile& before) {
    // Each rematch releases the unit that the next one needs.
    std::size_t comparisons = 0;
    for (bool followed = true; followed;) {
        followed = false;
        for (SideUnit& unit : before.units) {
            if (!is_edited_function(unit))
                continue;
            comparisons += before.units.size() + unit.match->file->units.size();
            if (comparisons > max_comparisons)
                return;
            followed |= rematch_function(unit);
        }
    }
}

} // namespace whichtests
