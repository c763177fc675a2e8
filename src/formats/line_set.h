#pragma once

#include <cstdint>
#include <vector>

namespace whichtests {

/// A set of line numbers, kept as runs of consecutive lines. Its memory follows the distinct lines, however often and
/// in whatever order they are added.
class LineSet {
public:
    struct Interval {
        std::uint32_t first = 0;
        std::uint32_t last = 0; ///< Inclusive.
    };

    void add(std::uint32_t line) { add(line, line); }
    void add(std::uint32_t first, std::uint32_t last);
    void add(const LineSet& other);

    bool empty() const { return m_intervals.empty(); }
    bool contains(std::uint32_t line) const;
    std::size_t size() const;
    /// Ascending, and neither overlapping nor adjacent.
    const std::vector<Interval>& intervals() const;
    /// The lines up to `limit`, ascending.
    std::vector<std::uint32_t> lines(std::uint32_t limit) const;

private:
    bool sorted_prefix_contains(std::uint32_t first, std::uint32_t last) const;
    void normalize() const;

    mutable std::vector<Interval> m_intervals;
    mutable std::uint32_t m_sorted_count = 0; ///< How many stretches at the front are in order.
};

} // namespace whichtests
