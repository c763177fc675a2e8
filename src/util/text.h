#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// Every piece, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines without their LF or CRLF. A final line break adds no line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string_view trim(std::string_view text);
std::string to_lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view old, std::string_view replacement);
inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// Nothing unless the whole text is the number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

/// "1 test", "2 tests".
std::string format_count(std::size_t count, std::string_view noun);
/// "40 ms", "3.2 s", "4 min 10 s".
std::string format_duration(double seconds);
/// "2024-05-31", in UTC.
std::string format_date(std::int64_t unix_seconds);

} // namespace whichtests
