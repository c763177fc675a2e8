#pragma once

#include "changes/compare.h"

#include <string>
#include <vector>

namespace whichtests {

/// Changed production code in which functions cannot be found, so that it may hide gaps.
struct UnanalyzedCode {
    std::string path{};
    std::uint32_t line = 1;
    std::uint32_t end_line = 1;
    std::string reason{};

    std::string describe() const { return path + " may have more gaps: " + reason + "."; }
};

/// Returns one entry for each changed file that has no grammar, exceeds a limit, or has a changed unparsed declaration.
std::vector<UnanalyzedCode> find_unanalyzed_code(const Comparison& comparison);

} // namespace whichtests
