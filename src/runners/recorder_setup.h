#pragma once

#include "recording/events.h"
#include "runners/runner.h"

#include <string>
#include <string_view>

namespace whichtests {

/// Writes the plan file, and returns the user's command with the variables of recording/events.h.
Invocation make_recorded_invocation(const Plan& plan);

/// Copies the resources below `directory` ("recorders/python") into the scratch directory, and returns their path.
std::string unpack_recorder(const Plan& plan, std::string_view directory);

/// Prepends `value` to a list variable such as PATH or JAVA_TOOL_OPTIONS.
void prepend_variable(Invocation& invocation, const std::string& name, const std::string& value, char separator);

} // namespace whichtests
