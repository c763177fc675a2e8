#include "syntax/line_breaks.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace whichtests {
namespace {

/// The width of an indentation with tab stops of 8 and of 1. Python requires that both give the same blocks.
using IndentationWidth = std::pair<std::size_t, std::size_t>;

IndentationWidth measure_indentation(std::string_view line) {
    IndentationWidth width;
    for (const char byte : line.substr(0, line.find_first_not_of(" \t\f"))) {
        const std::size_t column = byte == '\t' ? width.first / 8 * 8 + 8 : width.first + 1;
        width = byte == '\f' ? IndentationWidth{} : IndentationWidth{column, width.second + 1};
    }
    return width;
}

/// Returns the offset after the last line break in `gap`, the text between two tokens, that no backslash escapes.
std::optional<std::size_t> find_logical_line_start(std::string_view gap) {
    std::optional<std::size_t> start;
    bool is_escaped = false;
    bool is_in_comment = false;
    for (std::size_t index = 0; index < gap.size(); ++index) {
        if (gap[index] == '\n' && !is_escaped)
            start = index + 1;
        is_in_comment = gap[index] == '#' || (is_in_comment && gap[index] != '\n');
        is_escaped = !is_in_comment && (gap[index] == '\\' || (is_escaped && gap[index] == '\r'));
    }
    return start;
}

/// Validates logical lines and their indentation, token by token.
class IndentationChecker {
public:
    /// `gap` is the text since the previous token.
    bool accept_token(std::string_view gap, std::string_view token, bool starts_statement) {
        const std::string_view previous = std::exchange(m_previous, token);
        const bool is_bracketed = m_depth > 0;
        if (token.size() == 1)
            m_depth +=
                static_cast<int>(contains("([{", token)) - static_cast<int>(is_bracketed && contains(")]}", token));
        if (gap.empty() && !previous.empty() && is_word_byte(previous.back()) && is_word_byte(token.front()) &&
            (previous == "0" || get_leading_word(token).size() < token.size() || token == "as" || token == "async"))
            return false; // The tokenizer reads `0or` as one invalid literal.
        if (is_bracketed)
            return true;
        const auto start = previous.empty() ? find_logical_line_start(gap).value_or(0) : find_logical_line_start(gap);
        if (!start)
            return !starts_statement || previous == ":" || previous == ";";
        return starts_statement && accept_indentation(measure_indentation(gap.substr(*start)), previous == ":");
    }

    bool accept_end() const { return m_previous != ":"; }

private:
    bool accept_indentation(IndentationWidth width, bool opens_block) {
        if (opens_block && width.first > m_levels.back().first && width.second > m_levels.back().second) {
            m_levels.push_back(width);
            return true;
        }
        const auto level = std::ranges::find(m_levels, width);
        if (level == m_levels.end())
            return false;
        m_levels.erase(level + 1, m_levels.end());
        return !opens_block;
    }

    std::string_view m_previous;
    int m_depth = 0;
    std::vector<IndentationWidth> m_levels{{0, 0}};
};

} // namespace

void check_line_breaks(const Source& source, std::vector<Node>& nodes) {
    IndentationChecker indentation;
    Node* previous = nullptr;
    Node* same_line = nullptr;
    bool starts_statement = false;
    for (std::size_t index = 0; index < nodes.size();) {
        Node& node = nodes[index];
        const bool is_token = node.is_leaf() || node.has_any(Tags(Tag::string, Tag::comment));
        index += is_token ? node.size : 1;
        const std::string_view text = source.get_text(node);
        if (node.has(Tag::comment) || (is_token && std::ranges::all_of(text, is_whitespace)))
            continue;
        starts_statement |= node.has(Tag::statement);
        same_line = node.has(Tag::same_line) ? &node : same_line;
        if (!is_token)
            continue;
        const std::uint32_t gap_begin = previous != nullptr ? previous->end : 0;
        const std::string_view gap = source.text.substr(gap_begin, node.begin - gap_begin);
        if (source.language.has_significant_indentation) {
            node.is_error |= !indentation.accept_token(gap, text, starts_statement);
        } else if (gap.contains('\n')) {
            node.is_error |= previous != nullptr && previous->has(Tag::terminator) && !starts_statement;
            if (same_line != nullptr)
                same_line->tags.add(Tag::after_line_break);
        }
        previous = &node;
        same_line = nullptr;
        starts_statement = false;
    }
    if (!indentation.accept_end())
        previous->is_error = true;
}

} // namespace whichtests
