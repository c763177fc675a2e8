#pragma once

#include "recommend/call_graph.h"
#include "recommend/changed_unit.h"
#include "recommend/feature_matrix.h"

namespace whichtests {

/// Which tests, or their files, are named after the changed units, or share rare names and words with the edits. It
/// needs no test's text, so it can look at every test.
void add_name_signals(const TestIndex& index, ChangedUnits changed_units, FeatureMatrix& matrix);
/// How long each candidate's name is, and how many tests share its file: both weaken a match.
void add_size_signals(const TestIndex& index, FeatureMatrix& matrix);

/// Which tests call a changed unit, reach it through helpers and callers, or were recorded executing it.
void add_structure_signals(const TestIndex& index, CallGraph& graph, ChangedUnits changed_units, FeatureMatrix& matrix);

} // namespace whichtests
