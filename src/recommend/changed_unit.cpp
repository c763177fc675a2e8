#include "recommend/changed_unit.h"

namespace whichtests {
namespace {

EditTerms compute_edit_terms(const std::vector<LexicalToken>& before, const std::vector<LexicalToken>& after) {
    constexpr std::size_t edited_tokens = 5;
    constexpr std::size_t nearby_tokens = 24;
    const Terms old_terms(before);
    const Terms new_terms(after);
    return {old_terms.subtract(new_terms), new_terms.subtract(old_terms),
            collect_terms_near_edits(before, after, edited_tokens),
            collect_terms_near_edits(before, after, nearby_tokens)};
}

} // namespace

bool needs_tests(const Change& change) {
    const UnitRef& unit_ref = change.get_ref();
    return change.relevant && !change.test && unit_ref.file->role == Role::production && unit_ref.unit() != nullptr &&
           unit_ref.unit()->kind != UnitKind::import;
}

std::vector<ChangedUnit> collect_changed_units(std::span<const Change> changes, SourceReader& before,
                                               SourceReader& after) {
    std::vector<ChangedUnit> changed_units;
    for (const Change& change : changes) {
        if (!needs_tests(change))
            continue;
        ChangedUnit& changed = changed_units.emplace_back(ChangedUnit{&change});
        if (!changed.is_added())
            changed.terms = compute_edit_terms(before.read_tokens(change.before), after.read_tokens(change.after));
    }
    return changed_units;
}

EditTerms merge_terms(ChangedUnits changed_units) {
    EditTerms all;
    for (const auto part : {&EditTerms::removed, &EditTerms::added, &EditTerms::edited, &EditTerms::nearby}) {
        for (const ChangedUnit& changed : changed_units)
            (all.*part).append(changed.terms.*part);
        (all.*part).remove_duplicates();
    }
    return all;
}

} // namespace whichtests
