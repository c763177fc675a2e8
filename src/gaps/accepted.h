#pragma once

#include "gaps/analysis.h"
#include "gaps/timeline.h"

namespace whichtests {

/// The file of gaps that were left on purpose. It has a JSON object a line, sorted, so that branches merge well.
constexpr std::string_view accepted_gaps_file = ".whichtests-accepted.jsonl";

/// Marks the gaps that were accepted and have not changed since.
void apply_accepted_gaps(Workspace& workspace, const Range& range, Timeline& timeline, GapAnalysis& analysis);

/// Adds methods of the working tree to the file, replacing earlier entries for them.
void accept_gaps(Workspace& workspace, const std::vector<const Method*>& methods, const std::string& reason);

} // namespace whichtests
