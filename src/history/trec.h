#pragma once

#include "history/history.h"

#include <span>
#include <vector>

/// TRec's ranking, from "Which Tests to Modify? A History-Based Test Recommender" (Bhrugumalla, 2024).
namespace whichtests {

/// A method and a test, with the commits that linked them.
struct CountedLink {
    UnitRef method;
    UnitRef test;
    std::vector<std::uint32_t> commits; ///< Indexes into History::commits(), newest first.
};

/// Counts links by method and test, as these are in `at_head`, and leaves out those that were deleted. The order is the
/// paper's: most commits first, then the most recent.
std::vector<CountedLink> count_links(const History& history, std::span<const Link> links, const Snapshot& at_head);

/// All tests linked to a method, best first. For a change, pass the history of its base, the method before
/// the change, and the base's snapshot.
std::vector<CountedLink> rank_by_trec(const History& history, const UnitRef& method, const Snapshot& at_head);

} // namespace whichtests
