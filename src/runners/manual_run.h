#pragma once

#include "workspace/workspace.h"

namespace whichtests {

struct ManualResult {
    int status = 0;
    std::size_t function_count = 0; ///< The executed functions. If 0, nothing was stored.
    std::vector<std::string> notes;
};

/// Records an application under every ApplicationRecorder until it ends, and stores the run as one test.
ManualResult run_manually(Workspace& workspace, const std::vector<std::string>& command, const std::string& name,
                          const std::string& stage);

} // namespace whichtests
