#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

enum class CDialect { c, cpp, csharp };

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices);
bool is_identifier(std::string_view token);
/// Upper case, as `MY_API`.
bool is_macro_name(std::string_view token);
/// `if` for the token `#if A`; empty for a token that is no directive.
std::string_view get_directive_name(std::string_view token);

/// The words, literals, whole directives and punctuation characters of a C-like text, and a copy of the text for the
/// parser, in which tokens can be replaced without moving any other.
class CTokens {
public:
    CTokens(std::string_view text, CDialect dialect);

    std::size_t size() const { return m_tokens.size(); }
    /// Empty for an index that is out of range.
    std::string_view operator[](std::size_t index) const { return index < size() ? m_tokens[index] : ""; }
    /// The index after the bracket that closes the one at `open`; `open` itself if it is no matched opening bracket.
    std::size_t skip_brackets(std::size_t open) const { return open < size() ? m_bracket_ends[open] : open; }
    /// Whether a line ends between the token at `index` and the one before it.
    bool starts_line(std::size_t index) const;
    /// Whether nothing separates the token at `index` from the one before it.
    bool is_adjacent(std::size_t index) const;
    bool is_unterminated_line(std::size_t index) const;

    /// Turns the tokens [first, stop) into a comment, which the queries recognise by its original text. Tokens that are
    /// too short for that become spaces if `is_inside_node`, since fingerprints read the gaps within a node.
    /// Returns whether it replaced them.
    bool hide(std::size_t first, std::size_t stop, bool is_inside_node = false);
    /// Overwrites `part`, a substring of the original text, with `byte`.
    void fill(std::string_view part, char byte);
    /// The original text of the tokens [first, stop).
    std::string_view get_text(std::size_t first, std::size_t stop) const;
    /// Overwrites the whitespace character after the token at `index` with `;`, if there is one.
    bool append_semicolon(std::size_t index);
    /// Drops the hidden tokens, so that the next pass sees what the parser will see.
    void drop_hidden_tokens();

    std::string take_result() { return std::move(m_result); }

private:
    std::size_t get_offset(const char* byte) const { return static_cast<std::size_t>(byte - m_text.data()); }
    std::string_view get_gap(std::size_t index) const;
    void match_brackets();

    std::string_view m_text;
    std::string m_result;
    std::vector<std::string_view> m_tokens;
    std::vector<std::size_t> m_bracket_ends;
    std::vector<bool> m_is_hidden;
};

/// Hides the directives that stand where the grammar has no rule for them, and masks what it misreads in the others.
void repair_directives(CTokens& tokens, CDialect dialect);

} // namespace whichtests
