#pragma once

#include "history/history.h"
#include "recommend/changed_unit.h"
#include "recommend/recommendations.h"

/// The two baseline rankers that the model is measured against. Both list every test that they know of, best first.
namespace whichtests {

/// TRec. For several methods, a test's links add up.
std::vector<Recommendation> rank_by_links(const History& history, const Snapshot& before, ChangedUnits changed_units);
/// Tests with a call that fits a changed method: those in a file named after the method's first, then those that
/// call more of the methods.
std::vector<Recommendation> rank_by_calls(const TestIndex& index, ChangedUnits changed_units);

} // namespace whichtests
