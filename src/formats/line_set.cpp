#include "formats/line_set.h"

#include <algorithm>

namespace whichtests {

void LineSet::add(std::uint32_t first, std::uint32_t last) {
    if (m_sorted_count == m_intervals.size() && (m_sorted_count == 0 || first >= m_intervals.back().first)) {
        if (m_sorted_count > 0 && first <= m_intervals.back().last + 1) {
            m_intervals.back().last = std::max(m_intervals.back().last, last);
        } else {
            m_intervals.push_back({first, last});
            ++m_sorted_count;
        }
        return;
    }
    if (sorted_prefix_contains(first, last))
        return;
    m_intervals.push_back({first, last});
    if (m_intervals.size() > 2 * std::size_t{m_sorted_count} + 16)
        normalize();
}

void LineSet::add(const LineSet& other) {
    for (const Interval& interval : other.intervals())
        add(interval.first, interval.last);
}

bool LineSet::contains(std::uint32_t line) const {
    normalize();
    return sorted_prefix_contains(line, line);
}

std::size_t LineSet::size() const {
    std::size_t count = 0;
    for (const Interval& interval : intervals())
        count += interval.last - interval.first + 1;
    return count;
}

const std::vector<LineSet::Interval>& LineSet::intervals() const {
    normalize();
    return m_intervals;
}

std::vector<std::uint32_t> LineSet::lines(std::uint32_t limit) const {
    std::vector<std::uint32_t> all;
    for (const Interval& interval : intervals())
        for (std::uint32_t line = interval.first; line <= std::min(interval.last, limit); ++line)
            all.push_back(line);
    return all;
}

bool LineSet::sorted_prefix_contains(std::uint32_t first, std::uint32_t last) const {
    const auto end = m_intervals.begin() + m_sorted_count;
    const auto found = std::ranges::lower_bound(m_intervals.begin(), end, last, {}, &Interval::last);
    return found != end && found->first <= first;
}

void LineSet::normalize() const {
    if (m_sorted_count == m_intervals.size())
        return;
    std::ranges::sort(m_intervals, {}, &Interval::first);
    std::size_t last_merged = 0;
    for (const Interval& interval : m_intervals) {
        if (interval.first <= m_intervals[last_merged].last + 1)
            m_intervals[last_merged].last = std::max(m_intervals[last_merged].last, interval.last);
        else
            m_intervals[++last_merged] = interval;
    }
    m_intervals.resize(last_merged + 1);
    m_sorted_count = static_cast<std::uint32_t>(m_intervals.size());
}

} // namespace whichtests
