#pragma once

#include "gaps/analysis.h"
#include "gaps/timeline.h"
#include "store/stored_run_repository.h"

namespace whichtests {

/// Fills in which stages and tests executed each method, or why none did. A run is loaded only if it saw a method as it
/// is now and can add to what newer runs told of it.
void aggregate_coverage(StoredRunRepository& repository, const Range& range, Timeline& timeline, const GapQuery& query,
                        GapAnalysis& analysis);

} // namespace whichtests
