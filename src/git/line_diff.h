#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace whichtests {

/// Lines of an old text that are replaced by lines of a new one. Positions count from 0, and either count may be 0.
struct LineEdit {
    std::uint32_t old_start = 0;
    std::uint32_t old_count = 0;
    std::uint32_t new_start = 0;
    std::uint32_t new_count = 0;
};

/// In order. Line endings and spaces at the ends of lines do not count. A Repository must be open.
std::vector<LineEdit> diff_lines(std::string_view old_text, std::string_view new_text);

} // namespace whichtests
