#pragma once

#include "workspace/workspace.h"

namespace whichtests {

enum class Verdict : std::uint8_t { fine, advice, problem };

/// One line of `doctor`.
struct Check {
    Verdict level = Verdict::fine;
    std::string text;
    std::string next_step{};
    std::string topic{};
};

/// Looks at the checkout, the settings, the source and the recorded runs. A failure in one is a result, not an Error.
std::vector<Check> check_set_up(Workspace& workspace);

} // namespace whichtests
