#pragma once

#include "cli/command.h"
#include "gaps/analysis.h"
#include "trackers/tickets.h"

namespace whichtests {

/// `options` with the range, --ticket and --stage in front.
std::vector<Option> with_gap_options(std::vector<Option> options = {});

struct GapResult {
    Range range;
    std::string subject; ///< The range and the filters, for display.
    GapAnalysis analysis;
};

/// Analyses by those options.
GapResult find_gaps(Session& session, GapScope scope);

/// Writes the fields `changed`, `tested`, `accepted` and `gaps`.
void write_gap_counts(JsonWriter& json, const GapCounts& counts);

TicketLookup fetch_ticket_details(Session& session, const GapAnalysis& analysis);

} // namespace whichtests
