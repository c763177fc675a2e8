#include "util/text.h"

#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <format>

namespace whichtests {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines = split(text, '\n');
    if (lines.back().empty())
        lines.pop_back();
    for (std::string_view& line : lines)
        if (line.ends_with('\r'))
            line.remove_suffix(1);
    return lines;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data())
            text += separator;
        text += piece;
    }
    return text;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string to_lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::string replace_all(std::string_view text, std::string_view old, std::string_view replacement) {
    std::string result;
    for (std::size_t at = text.find(old); !old.empty() && at != std::string_view::npos; at = text.find(old)) {
        result.append(text.substr(0, at)).append(replacement);
        text.remove_prefix(at + old.size());
    }
    result += text;
    return result;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::optional<double> parse_number(std::string_view text) {
    // Apple's library has no from_chars for doubles. The program never leaves the C locale.
    const std::string terminated(text);
    char* end = nullptr;
    const double value = std::strtod(terminated.c_str(), &end);
    if (text.empty() || end != terminated.c_str() + terminated.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::string format_count(std::size_t count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_duration(double seconds) {
    if (seconds < 0.9995)
        return std::format("{:.0f} ms", seconds * 1000);
    if (seconds < 59.95)
        return std::format("{:.1f} s", seconds);
    const long whole = std::lround(seconds);
    if (whole < 3600)
        return std::format("{} min {} s", whole / 60, whole % 60);
    return std::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string format_date(std::int64_t unix_seconds) {
    return std::format("{:%F}", std::chrono::sys_seconds(std::chrono::seconds(unix_seconds)));
}

} // namespace whichtests
