#pragma once

#include "changes/compare.h"

#include <span>
#include <vector>

/// Which tests and methods of one change belong together.
namespace whichtests {

/// An added or modified test that calls an added or modified method. Both are indexes into the changes.
struct ChangedCall {
    std::uint32_t method = 0;
    std::uint32_t test = 0;
    auto operator<=>(const ChangedCall&) const = default;
};

/// Sorted and distinct. A changed method that is in none of them is one that TRec recommends tests for.
std::vector<ChangedCall> find_changed_calls(std::span<const Change> changes);

/// TRec's links: the changed calls of a change in which a test file is named after a production file.
std::vector<ChangedCall> find_trec_links(std::span<const Change> changes);

} // namespace whichtests
