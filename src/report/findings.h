#pragma once

#include "gaps/analysis.h"

#include <array>

namespace whichtests {

struct FindingRule {
    std::string_view id;
    std::string_view title;
    std::string_view help;
};

inline constexpr FindingRule gap_rule = {"test-gap", "Test gap",
                                         "No test has executed this method since its last change. Test it, or record "
                                         "why not with `whichtests gaps accept`."};
inline constexpr FindingRule lines_rule = {
    "unexecuted-lines", "Changed lines not executed",
    "Tests executed this method, but line coverage shows that they missed some of its changed lines."};
inline constexpr FindingRule unanalyzed_rule = {
    "unanalyzed-code", "Changed code not analyzed",
    "This code changed and could not be parsed, so its untested functions cannot be listed."};

/// Something to mark in a review.
struct Finding {
    const FindingRule* rule = nullptr;
    std::string path;
    std::uint32_t line = 0;
    std::uint32_t end_line = 0;
    std::string message;
    std::string fingerprint{}; ///< Unique in the list, and the same when lines shift.

    bool is_warning() const { return rule != &lines_rule; }
};

/// Gaps and unanalyzed code first, then tested methods with changed lines left out.
std::vector<Finding> list_findings(const GapAnalysis& analysis);

/// "line 4", "lines 4-6, 9".
std::string format_line_ranges(const std::vector<std::uint32_t>& lines);

} // namespace whichtests
