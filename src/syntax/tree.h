#pragma once

#include "syntax/grammars.h"
#include "syntax/node.h"

#include <string>
#include <vector>

namespace whichtests {

/// Beyond these a file is one unit. They bound the memory of a parse and the depth of every recursion over a tree.
constexpr std::size_t max_source_bytes = std::size_t{4} << 20U;
constexpr std::size_t max_nesting = 2000;

struct SyntaxTree {
    std::vector<Node> nodes{}; ///< Empty if a limit was passed.
    std::string limit{};       ///< Which one.
    bool has_errors = false;
};

/// Parses with tree-sitter, copies the result into plain nodes, and applies the captures of the query files.
SyntaxTree parse_tree(const LanguageTraits& language, std::string_view text);

/// A text with its language: what every step after parsing reads.
struct Source {
    const LanguageTraits& language;
    std::string_view text;
    const std::vector<Hash>& kinds; ///< The hash of each kind's name, which outlasts the grammar's numbers.

    std::string_view get_text(const Node& node) const { return node.text(text); }
};

} // namespace whichtests
