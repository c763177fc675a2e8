#pragma once

#include "syntax/node.h"
#include "util/regex.h"

#include <optional>
#include <string>
#include <vector>

struct TSLanguage;

namespace whichtests {

/// A condition on the text of a node: `(#is? "a" "b")`, `(#match? "^a")`, or their `#not-` forms.
struct TextTest {
    std::vector<std::string_view> words{};
    std::optional<Regex> expression{};
    bool negated = false;
};

/// One bracket of a query file, with its names turned into the numbers of a grammar.
struct NodePattern {
    enum class Accepts : std::uint8_t { one_kind, any_named, any, alternatives };
    static constexpr std::uint16_t unknown = 0xfffe; ///< A kind or field of another grammar that shares the file.

    Accepts accepts = Accepts::one_kind;
    std::uint16_t kind = 0;
    std::uint16_t field = 0;
    bool is_token = false; ///< It was written in quotes.
    bool optional = false;
    bool repeated = false;     ///< It ends a run of patterns that dots join, and takes each further sibling that fits.
    bool anchored = false;     ///< A dot precedes it: it is the first child, or directly follows the pattern before it.
    bool last = false;         ///< A dot follows it at the end: it is the last child.
    bool has_captures = false; ///< It or a pattern within it has captures.
    Captures captures{};
    std::vector<NodePattern> children{}; ///< Or the alternatives.
    std::vector<NodePattern> absent{};   ///< No child may match one of these: `!field` or `!(kind)`.
    std::vector<TextTest> tests{};
};

struct QueryFile {
    std::vector<NodePattern> patterns;
    std::vector<std::string> unknown_names; ///< Kinds and fields that the grammar lacks.
};

/// Reads the part of tree-sitter's query syntax that docs/adding-a-language.md describes. The result refers to `text`.
QueryFile read_query(const TSLanguage* grammar, std::string_view text);

} // namespace whichtests
