#pragma once

#include "runners/go/go_command.h"
#include "runners/runner.h"

namespace whichtests {

/// Returns the packages of `command` without those that have no test to run and import no changed source file, since
/// linking a test binary takes longer than most tests.
ArgumentList select_go_packages(const Plan& plan, const GoCommand& command);

} // namespace whichtests
