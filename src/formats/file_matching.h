#pragma once

#include "formats/path_matcher.h"
#include "formats/tool_report.h"

namespace whichtests {

/// For each file of a report, the snapshot's files that it may be: none, one, or a tie.
using FileMatches = std::vector<std::vector<FileId>>;

/// Matches a report's paths as a whole, since they usually share one prefix mapping.
/// `report_directory` is where the report lies, from the root; empty if that is outside the work tree.
FileMatches match_files(const ToolReport& report, const Snapshot& snapshot, const PathMatcher& matcher,
                        std::string_view report_directory);

} // namespace whichtests
