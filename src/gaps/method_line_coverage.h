#pragma once

#include "gaps/method_text.h"
#include "model/run.h"

namespace whichtests {

/// Merges the line coverage of one method from imported reports.
class MethodLineCoverage {
public:
    /// `recorded` is the method in the run's own snapshot. If its lines have shifted within it, the run is ignored.
    void add(const Unit& current, const Unit& recorded, const LineCoverage& coverage);
    /// Whether another report could change the result.
    bool is_incomplete() const { return m_lines.empty() || has_misses(); }
    bool has_misses() const;
    /// The changed lines that reports measured and none shows as executed.
    std::vector<std::uint32_t> list_missed_changed_lines(const Unit& current, const MethodText& text) const;

private:
    enum class LineStatus : std::uint8_t { unmeasured, missed, executed };
    void mark_lines(const std::vector<std::uint32_t>& lines, const Unit& recorded, LineStatus value);

    std::vector<LineStatus> m_lines; ///< From the method's first line.
};

} // namespace whichtests
