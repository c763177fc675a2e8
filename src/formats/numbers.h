#pragma once

#include <cstdint>
#include <string_view>

/// Numbers as reports write them. What is not a number, or is past a limit, throws an Error.
namespace whichtests {

/// Negative lines, which some tools write for code without a source location, become 0.
std::uint32_t to_line(double number);
std::uint32_t to_line(std::string_view text);
/// How often something ran. Empty text counts as 0, and so does what JavaScript tools write for a lost count.
double to_count(std::string_view text);
/// Seconds as any locale writes them: "1.5", "1,5", "1,234.5". Never throws: a duration is only an estimate.
double to_seconds(std::string_view text);
double to_seconds(double number);

} // namespace whichtests
