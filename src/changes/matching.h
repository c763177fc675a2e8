#pragma once

#include "changes/pairing.h"

namespace whichtests {

/// Matches the files and units that are on both sides: by path and name, and then by similarity.
void match_sides(Side& before, Side& after);

// The steps of match_sides(). In a chain of renames, one unit takes the name that another gives up: matching by name
// joins those two, and the next two functions rematch them by their contents.

/// Returns the old types that were rematched. Their members are unmatched.
std::vector<SideUnit*> follow_type_chains(Side& before, Side& after);

/// `before` must have a match.
void follow_function_chains(SideFile& before);

/// Pairs units that were renamed, moved or given other parameters, perhaps while being edited. The units of `before`
/// that have matches show which names replaced each other.
void match_by_similarity(UnmatchedItems<SideUnit>& units, const Side& before);

} // namespace whichtests
