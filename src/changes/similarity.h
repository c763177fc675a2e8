#pragma once

#include "changes/pairing.h"

#include <unordered_set>

namespace whichtests {

/// From 0 to 1: how much two bodies, or two names, have in common.
float compute_body_similarity(const Unit& before, const Unit& after);
float compute_name_similarity(std::string_view before, std::string_view after);

/// What is compared of a unit many times.
struct UnitProfile {
    explicit UnitProfile(const SideUnit& side_unit);

    const SideUnit& unit;
    std::vector<Symbol> symbols;       ///< Its mentions and string words, without its own name.
    std::vector<Symbol> name_trigrams; ///< The trigrams of its own name.
};

/// The features that indicate that an old and a new unit match, each from 0 to 1.
struct SimilarityFeatures {
    float body = 0;
    float symbols = 0;
    float name = 0;
    float parameters = 0;
    float result = 0;     ///< They have the same result type.
    float shape = 0;      ///< They differ in names only.
    float size = 0;       ///< Of the smaller body: small ones are similar by coincidence.
    float neighbours = 0; ///< The units next to them are matches.
    float callers = 0;    ///< An edited unit replaced the old name with the new, or kept the one they share.
    float related = 0;    ///< The type or file of one names that of the other.
};

/// Each pair of names, mixed, of which an edited unit removed the first and added the second. A name that it
/// kept is paired with itself.
using Replacements = std::unordered_set<Hash>;
Replacements find_replacements(const Side& before, const UnmatchedItems<SideUnit>& units);

SimilarityFeatures compute_features(const UnitProfile& before, const UnitProfile& after,
                                    const Replacements& replacements);

/// Whether an old and a new unit are in one type, or at the top of one file.
bool share_container(const SideUnit& before, const SideUnit& after);

} // namespace whichtests
