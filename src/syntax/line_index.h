#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace whichtests {

/// Turns byte offsets into lines, which count from 1.
class LineIndex {
public:
    explicit LineIndex(std::string_view text) {
        for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
            m_breaks.push_back(static_cast<std::uint32_t>(at));
    }

    std::uint32_t get_line(std::uint32_t offset) const {
        return static_cast<std::uint32_t>(std::lower_bound(m_breaks.begin(), m_breaks.end(), offset) -
                                          m_breaks.begin()) +
               1;
    }

private:
    std::vector<std::uint32_t> m_breaks;
};

} // namespace whichtests
