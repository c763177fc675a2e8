#pragma once

#include "gaps/method.h"
#include "gaps/unanalyzed_code.h"
#include "workspace/range.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

enum class GapScope : std::uint8_t {
    changes, ///< The changed methods.
    tickets, ///< The same, refused where the clone lacks commits that may name tickets.
    system,  ///< Every production method, with the tests that executed it.
};

struct GapQuery {
    GapScope scope = GapScope::changes;
    std::optional<std::string> ticket; ///< Only the methods that its commits changed count as changed.
    std::vector<std::string> stages;   ///< Only their runs count. Empty for all.
    /// With `ticket`: also the methods that it changed and that are again as at the base.
    bool counts_undone_changes = false;
};

struct GapCounts {
    std::size_t changed = 0;
    std::size_t tested = 0;
    std::size_t accepted = 0;
    std::size_t gaps = 0;

    void add(const Method& method);
};

struct TicketGaps {
    std::string id;
    GapCounts counts;
};

struct GapAnalysis {
    std::vector<Method> methods; ///< By path and line.
    std::vector<ChangingCommit> commits{};
    std::vector<std::string> stages{};
    std::vector<std::string> test_names{};
    std::size_t accessors_left_out = 0;
    std::vector<UnanalyzedCode> unanalyzed{};
    bool ticket_is_unknown = false;   ///< No commit of the range names the query's ticket.
    std::vector<std::string> notes{}; ///< What the reader must know to trust the counts.

    GapCounts counts() const;
    /// Most gaps first.
    std::vector<TicketGaps> group_by_ticket() const;
    /// "2 test gaps in 5 changed methods, not counting 1 accepted gap".
    std::string headline() const;
};

/// Test-Gap Analysis: which relevant changes of production methods no run has executed since they were made.
GapAnalysis analyse_gaps(Workspace& workspace, const Range& range, const GapQuery& query);

} // namespace whichtests
