#pragma once

#include "recommend/tokens.h"

#include <array>
#include <span>
#include <string_view>
#include <vector>

/// Code as bags of terms, to compare an edit with a test.
namespace whichtests {

enum class TermKind : std::uint8_t {
    name,       ///< An identifier or a keyword.
    literal,    ///< A whole string or number.
    text_word,  ///< A word in a string.
    phrase,     ///< Two words in a row in a string.
    expression, ///< Three tokens in a row.
    word,       ///< A word anywhere: in an identifier, a string or a comment.
};

struct Term {
    Symbol symbol = 0;
    std::string_view text{}; ///< What to show of it. It points into the source.
    auto operator<=>(const Term& other) const { return symbol <=> other.symbol; }
    bool operator==(const Term& other) const { return symbol == other.symbol; }
};

class Terms {
public:
    Terms() = default;
    /// Keeps repeats.
    explicit Terms(std::span<const LexicalToken> tokens);

    /// Sorted.
    const std::vector<Term>& of(TermKind kind) const { return m_terms[static_cast<std::size_t>(kind)]; }
    /// The terms that occur more often here than in `other`.
    Terms subtract(const Terms& other) const;
    /// Leaves the terms unsorted until remove_duplicates().
    void append(const Terms& other);
    void remove_duplicates();

private:
    void add(TermKind kind, Symbol symbol, std::string_view text);
    void add_words(const LexicalToken& token);
    void sort();

    std::array<std::vector<Term>, static_cast<std::size_t>(TermKind::word) + 1> m_terms;
};

/// From the start of one piece of a text to the end of a later one.
std::string_view get_text_span(std::string_view first, std::string_view last);

/// The terms of the old code around each position where it differs from the new.
Terms collect_terms_near_edits(std::span<const LexicalToken> before, std::span<const LexicalToken> after,
                               std::size_t radius);

} // namespace whichtests
