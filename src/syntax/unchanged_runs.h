#pragma once

#include "model/language_traits.h"
#include "model/outline.h"

#include <string_view>
#include <vector>

namespace whichtests {

/// A position in a text. Lines count from 1.
struct TextPosition {
    std::uint32_t offset = 0;
    std::uint32_t line = 1;
};

/// A unit of the old outline, together with the units within it, whose text the new text has too.
struct UnchangedMember {
    std::uint32_t unit = 0;
    std::uint32_t stop = 0; ///< The first unit that is not within it.
    TextPosition begin;     ///< In the new text.
};

/// Members that follow each other in both texts, with only whitespace and comments between them.
struct UnchangedRun {
    std::vector<UnchangedMember> members;
    TextPosition end;
};

/// `from`, moved on to an offset of the text.
TextPosition advance_position(std::string_view text, TextPosition from, std::uint32_t offset);

/// In order. It goes by text alone, so a run may turn out to lie in a comment, in a string or in another type.
std::vector<UnchangedRun> find_unchanged_runs(const LanguageTraits& language, const Outline& old_outline,
                                              std::string_view old_text, std::string_view text);

} // namespace whichtests
