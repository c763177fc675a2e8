#pragma once

#include "syntax/tree.h"

#include <span>

/// Divides a text into declarations by its indentation, for where its syntax tree cannot be trusted.
namespace whichtests {

struct TextRange {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    std::string_view get_text(std::string_view text) const { return text.substr(begin, end - begin); }
};

/// A line of code without the whitespace around it. A multi-line literal or a valid function is part of one line.
struct LayoutLine : TextRange {
    std::uint32_t indentation = 0;
    std::string_view text{};
};

/// The lines of one declaration: its annotations, its first line, the more indented lines, and its closing brackets.
using LayoutBlock = std::span<const LayoutLine>;

/// Replaces each byte of `range` in `text`, except line breaks, with a space.
void blank_range(std::string& text, TextRange range);

/// Returns the lines of `code`, the text of `nodes` with its comments blanked, without directives and labels.
std::vector<LayoutLine> find_layout_lines(const LanguageTraits& language, std::string_view code,
                                          const std::vector<Node>& nodes);
/// Omits the lines that open and close a block without indenting it, as those of a namespace can.
std::vector<LayoutBlock> split_blocks(const LanguageTraits& language, std::string_view code, LayoutBlock lines);
/// Returns the indented lines between the header and the closing brackets of `block`, which can be none.
LayoutBlock find_block_body(LayoutBlock block);

} // namespace whichtests
