#pragma once

#include <string>
#include <string_view>

/// Text from a repository, made to stay text in other formats.
namespace whichtests {

/// Valid UTF-8 in which control characters have become spaces.
std::string to_single_line(std::string_view text);
/// At most `limit` characters, the last an ellipsis if some were cut.
std::string truncate_text(std::string_view text, std::size_t limit);
/// One line for HTML or XML, as content or as an attribute's value.
std::string escape_markup(std::string_view text);
/// As the path of a URI.
std::string encode_percent(std::string_view bytes);

} // namespace whichtests
