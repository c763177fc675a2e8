#pragma once

#include "model/run.h"

namespace whichtests {

struct TestwiseExport {
    std::string json;
    std::size_t tests = 0;
    std::size_t outdated = 0; ///< Tests left out because they, or a function that they executed, changed since.
};

/// Each test's latest coverage in version 1 of Teamscale's test-wise format, with the line numbers of `target`.
/// Runs know functions rather than lines, so each executed function counts with its whole body.
TestwiseExport export_testwise(RunRepository& repository, const Snapshot& target);

} // namespace whichtests
