#pragma once

#include "runners/runner.h"

namespace whichtests {

/// Makes the processes of `invocation` write the logs of process_log.h. recorders/gcov/hooks.cpp defines `role`.
/// Returns false on a system without the recorder.
bool preload_gcov_recorder(const Plan& plan, Invocation& invocation, const std::string& role);

} // namespace whichtests
