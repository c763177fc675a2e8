#pragma once

#include "runners/go/go_command.h"
#include "runners/runner.h"

namespace whichtests {

/// Writes instrumented copies of the Go sources to the scratch directory, and returns the flags that make go compile
/// them in place of the originals. Sets the variables that they need, and may change the command's program.
std::vector<std::string> instrument_go_sources(const Plan& plan, GoCommand& command, Invocation& invocation);

} // namespace whichtests
