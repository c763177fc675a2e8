#pragma once

#include "impact/selection.h"
#include "impact/selection/test_catalog.h"

namespace whichtests {

/// Returns Selection::skippable_files: those without a selected test that have loaded no test code that differs now.
std::vector<std::string> find_skippable_test_files(const RunDiffs& diffs, const RunList& runs, const Suite& suite,
                                                   const Selection& selection);

} // namespace whichtests
