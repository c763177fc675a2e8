#pragma once

#include "model/language_traits.h"

#include <cstdint>
#include <string>
#include <vector>

/// Whitespace and comments, found without a parser.
namespace whichtests {

/// Whether a member means the same whatever precedes and follows it, and comments mean nothing at all.
bool has_context_free_members(const LanguageTraits& language);

/// The end of the whitespace and comments that start at an offset. It stops before a comment that it is unsure of.
std::uint32_t skip_trivia(const LanguageTraits& language, std::string_view text, std::uint32_t offset);

/// A text with each range of whitespace and comments cut down to one byte. They are most of a documented file, and the
/// parser takes ten times as long to pass over them.
struct CompactText {
    std::string text;
    std::vector<std::uint32_t> origins; ///< The offset that each byte had, and then the original's size.
};

/// For a language with closed members. From the first literal or comment that it is unsure of, it keeps everything.
CompactText strip_trivia(const LanguageTraits& language, std::string_view text);

} // namespace whichtests
