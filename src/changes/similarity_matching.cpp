#include "changes/matching.h"

#include "changes/similarity.h"

#include <functional>

namespace whichtests {
namespace {

/// Past this many pairs, only those in one file, of one name or of one shape are scored.
constexpr std::size_t max_pairs = 1'000'000;

/// The weight of each feature, and the threshold for the weighted sum.
struct LinearModel {
    SimilarityFeatures weights;
    float threshold = 0;

    float compute_margin(const SimilarityFeatures& features) const {
        return weights.body * features.body + weights.symbols * features.symbols + weights.name * features.name +
               weights.parameters * features.parameters + weights.result * features.result +
               weights.shape * features.shape + weights.size * features.size +
               weights.neighbours * features.neighbours + weights.callers * features.callers +
               weights.related * features.related - threshold;
    }
};

// Rounded from a logistic regression on half of RefactoringMiner's oracle, and relaxed so that an unedited function
// always passes. benchmarks/refactorings.py scores them.
constexpr LinearModel rename_model{{.body = 2,
                                    .symbols = 2.8F,
                                    .name = 1,
                                    .parameters = 1.6F,
                                    .result = 0.4F,
                                    .shape = 1.3F,
                                    .size = 0.3F,
                                    .neighbours = 1.3F,
                                    .callers = 1.3F},
                                   5.7F};
constexpr LinearModel move_model{
    {.body = 1.3F, .symbols = 3.5F, .parameters = 0.2F, .shape = 0.2F, .size = 0.5F, .related = 1.1F}, 4.5F};
constexpr LinearModel move_and_rename_model{
    {.body = 2, .symbols = 2, .name = 1.2F, .parameters = 0.3F, .size = 1.2F, .callers = 1.3F}, 5.4F};
/// A name that stays in its type outranks any similarity.
constexpr float same_name_bonus = 100;

float score_declaration(const Unit& unit, bool same_container, bool same_name, const SimilarityFeatures& features) {
    if (unit.kind == UnitKind::statement)
        return same_container && same_name && features.symbols >= 0.5F ? features.symbols : 0;
    if (same_container && same_name)
        return same_name_bonus + features.symbols;
    if (same_name)
        return features.symbols >= 0.5F ? 1 + features.symbols : 0;
    const bool same_rest = features.shape > 0 && features.symbols == 1;
    return same_rest ? features.name + features.callers + features.neighbours : 0;
}

/// Adds the non-linear terms to the margin of `rename_model`.
float score_rename(const Unit& before, const Unit& after, const SimilarityFeatures& features) {
    constexpr float dissimilar_names = 0.4F;
    constexpr float similar_names = 0.7F;
    // The tests of sibling classes share their boilerplate, so it takes a name or a whole body to tell them apart.
    if (before.has(UnitFlag::test_case) && before.owner != after.owner && features.shape == 0 &&
        features.name < dissimilar_names)
        return 0;
    const float similar_name_bonus = features.name > similar_names ? 0.8F : 0;
    const float rewrite_bonus = features.callers > 0 && features.name > 0.3F ? 2 : 0;
    const float role_penalty = before.has(UnitFlag::test_case) != after.has(UnitFlag::test_case) ? -1 : 0;
    return rename_model.compute_margin(features) + similar_name_bonus + rewrite_bonus + role_penalty;
}

/// Many types have the same tiny method, so one moves only between types that mention each other, or with a caller.
float score_move(const Unit& before, const Unit& after, const SimilarityFeatures& features) {
    constexpr float min_size = 0.25F;
    const bool changes_type =
        before.owner != 0 && after.owner != 0 && before.owner != after.owner && !before.has(UnitFlag::is_static);
    const bool is_coincidence =
        before.is_function() && features.size < min_size && features.related == 0 && features.callers == 0;
    return changes_type && is_coincidence ? 0 : move_model.compute_margin(features);
}

/// Above 0 if the two are likely one unit.
float score_pair(const UnitProfile& before, const UnitProfile& after, const Replacements& replacements) {
    const Unit& old_unit = *before.unit.unit;
    const Unit& new_unit = *after.unit.unit;
    if (old_unit.kind != new_unit.kind && !(old_unit.is_function() && new_unit.is_function()))
        return 0;
    const bool same_container = share_container(before.unit, after.unit);
    const bool constructors = old_unit.kind == UnitKind::constructor && new_unit.kind == UnitKind::constructor;
    const bool same_name = old_unit.symbol == new_unit.symbol || (same_container && constructors);
    const bool is_callable = old_unit.is_function() || old_unit.kind == UnitKind::prototype;
    if (!same_container && !same_name &&
        (old_unit.kind != UnitKind::function || compute_body_similarity(old_unit, new_unit) < 0.5F))
        return 0;
    if (before.unit.file->outline().family() != after.unit.file->outline().family())
        return 0;
    const SimilarityFeatures features = compute_features(before, after, replacements);
    if (!is_callable)
        return score_declaration(old_unit, same_container, same_name, features);
    if (same_container && same_name)
        return same_name_bonus + rename_model.compute_margin(features);
    if (same_container)
        return score_rename(old_unit, new_unit, features);
    return same_name ? score_move(old_unit, new_unit, features) : move_and_rename_model.compute_margin(features);
}

std::vector<UnitProfile> build_profiles(const std::vector<SideUnit*>& units) {
    return units | std::views::transform([](const SideUnit* unit) { return UnitProfile(*unit); }) |
           std::ranges::to<std::vector>();
}

/// The pairs to score when there are more than `max_pairs`.
std::vector<ScoredPair> find_close_pairs(const UnmatchedItems<SideUnit>& units) {
    const auto get_keys = [](const SideUnit* unit, bool is_old) {
        const SideFile* file = is_old && unit->file->match != nullptr ? unit->file->match : unit->file;
        return KeySet{(*unit)->symbol, (*unit)->shape, (*unit)->fingerprint, hash_bytes(file->path())};
    };
    return find_overlapping_sets(
        units.before | std::views::transform(std::bind_back(get_keys, true)) | std::ranges::to<std::vector>(),
        units.after | std::views::transform(std::bind_back(get_keys, false)) | std::ranges::to<std::vector>());
}

} // namespace

void match_by_similarity(UnmatchedItems<SideUnit>& units, const Side& before) {
    if (!units.can_pair())
        return;
    const Replacements replacements = find_replacements(before, units);
    const std::vector<UnitProfile> old_profiles = build_profiles(units.before);
    const std::vector<UnitProfile> new_profiles = build_profiles(units.after);
    std::vector<ScoredPair> candidates;
    const auto add_candidate = [&](std::uint32_t old_index, std::uint32_t new_index) {
        const float score = score_pair(old_profiles[old_index], new_profiles[new_index], replacements);
        if (score > 0)
            candidates.push_back({score, old_index, new_index});
    };
    if (old_profiles.size() * new_profiles.size() > max_pairs) {
        for (const ScoredPair& pair : find_close_pairs(units))
            add_candidate(pair.before, pair.after);
    } else {
        for (std::uint32_t old_index = 0; old_index < old_profiles.size(); ++old_index)
            for (std::uint32_t new_index = 0; new_index < new_profiles.size(); ++new_index)
                add_candidate(old_index, new_index);
    }
    pair_best(units, std::move(candidates));
}

} // namespace whichtests
