#pragma once

#include "cli/terminal.h"
#include "gaps/analysis.h"

namespace whichtests {

/// Prints the headline, the first `limit` gaps and the notes. With analyse_gaps(), all that a summary needs.
void print_gaps(const Terminal& terminal, const GapAnalysis& analysis, std::size_t limit);
/// Prints the tested methods with changed lines left out, and the accepted gaps.
void print_partial_gaps(const Terminal& terminal, const GapAnalysis& analysis);

} // namespace whichtests
