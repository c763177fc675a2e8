#pragma once

#include "formats/imported_coverage.h"

namespace whichtests {

struct ImportedRun {
    Run run;                                            ///< Its stage and commit are left to the caller.
    std::vector<std::string> notes{};                   ///< What was left out or assumed.
    std::vector<std::vector<FileId>> files_by_report{}; ///< The snapshot's files that each report measures.
};

/// Makes one run of reports that describe `snapshot`. Throws an Error if any of them is of no use for it.
ImportedRun import_reports(const std::vector<ToolReport>& reports, const Snapshot& snapshot,
                           RunRepository& previous_runs, const ImportSettings& settings);

} // namespace whichtests
