#include "formats/numbers.h"

#include "formats/report_limits.h"
#include "util/error.h"
#include "util/text.h"

#include <cmath>
#include <format>

namespace whichtests {
namespace {

double to_number(std::string_view text) {
    // Nearly every number is a few digits, and a report has millions.
    std::uint32_t integer = 0;
    std::size_t digits = 0;
    for (; digits < text.size() && digits < 9 && text[digits] >= '0' && text[digits] <= '9'; ++digits)
        integer = integer * 10 + static_cast<std::uint32_t>(text[digits] - '0');
    if (digits > 0 && digits == text.size())
        return integer;
    if (const auto number = parse_number(trim(text)))
        return *number;
    throw Error(std::format("\"{}\" is not a number", text.substr(0, 40)));
}

} // namespace

std::uint32_t to_line(double number) {
    if (!(number <= report_limits::line_number))
        throw Error(std::format("line number {} is above the limit of {}", number, report_limits::line_number));
    return number < 0 ? 0 : static_cast<std::uint32_t>(number);
}

std::uint32_t to_line(std::string_view text) {
    return to_line(to_number(text));
}

double to_count(std::string_view text) {
    return text.empty() || text == "NaN" || text == "undefined" ? 0 : to_number(text);
}

double to_seconds(std::string_view text) {
    const std::size_t point = text.find_last_of(".,");
    std::string plain(trim(text.substr(0, point)));
    std::erase_if(plain, [](char character) { return character == ',' || character == '.' || character == ' '; });
    if (point != std::string_view::npos)
        plain.append(".").append(trim(text.substr(point + 1)));
    return to_seconds(parse_number(plain).value_or(0));
}

double to_seconds(double number) {
    constexpr double year = 365.0 * 24 * 3600;
    return number > 0 && number < year ? number : 0;
}

} // namespace whichtests
