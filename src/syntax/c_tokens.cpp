#include "syntax/c_tokens.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::size_t min_comment_length = 4;
constexpr std::size_t max_raw_delimiter_length = 16;

std::size_t get_raw_string_length(std::string_view text) {
    const std::size_t start = text.find('"') + 1;
    const std::string_view head = text.substr(start, max_raw_delimiter_length);
    const std::string closer = ")" + std::string(head.substr(0, head.find('('))) + '"';
    const std::size_t close = text.find(closer, start);
    return close == std::string_view::npos ? text.size() : close + closer.size();
}

/// `text` must start with neither whitespace nor a directive.
std::size_t get_token_length(std::string_view text) {
    if (text.front() == '"' || text.front() == '\'') {
        const std::size_t length = get_literal_length(text);
        return text[length - 1] == '\n' ? length - 1 : length;
    }
    std::size_t length = get_leading_word(text).size();
    while (is_digit(text.front()) && length + 1 < text.size() && text[length] == '\'' && is_word_byte(text[length + 1]))
        length += 1 + get_leading_word(text.substr(length + 1)).size();
    if (text.substr(length).starts_with('"') && is_one_of(text.substr(0, length), {"R", "LR", "uR", "UR", "u8R"}))
        return get_raw_string_length(text);
    if (text.substr(length).starts_with('"') && is_one_of(text.substr(0, length), {"L", "u", "U", "u8"}))
        return length + get_token_length(text.substr(length));
    return std::max<std::size_t>(length, 1);
}

/// A line continuation or a block comment extends a directive over several lines.
std::size_t get_directive_length(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != '\n') {
        const std::string_view rest = text.substr(length);
        if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n"))
            length += rest.find('\n') + 1;
        else if (rest.starts_with("//") || rest.starts_with("/*"))
            length += get_trivia_length(rest);
        else
            length += rest.front() == '"' ? get_token_length(rest) : 1;
    }
    return std::min(length, text.size());
}

/// Also reads the literals of C# that may span lines: `@"verbatim"` and `"""raw"""`.
std::size_t get_csharp_token_length(std::string_view text) {
    if (text.starts_with(R"(""")")) {
        const std::string_view quotes = text.substr(0, text.find_first_not_of('"'));
        return std::min(text.find(quotes, quotes.size()), text.size() - quotes.size()) + quotes.size();
    }
    if (!text.starts_with("@\"") && !text.starts_with("@$\""))
        return get_token_length(text);
    std::size_t close = text.find('"', text.find('"') + 1);
    while (close != std::string_view::npos && text.substr(close).starts_with(R"("")"))
        close = text.find('"', close + 2);
    return std::min(close, text.size() - 1) + 1;
}

} // namespace

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
    return std::ranges::contains(choices, token);
}

bool is_identifier(std::string_view token) {
    return !token.empty() && is_word_byte(token.front()) && !is_digit(token.front()) && token.back() != '"';
}

bool is_macro_name(std::string_view token) {
    return token.size() > 2 && is_identifier(token) && std::ranges::none_of(token, is_lower_case);
}

std::string_view get_directive_name(std::string_view token) {
    return token.starts_with('#') ? get_leading_word(trim(token.substr(1))) : std::string_view();
}

CTokens::CTokens(std::string_view text, CDialect dialect) : m_text(text), m_result(text) {
    while (!text.empty()) {
        std::size_t length = get_trivia_length(text);
        if (length == 0) {
            length = text.front() == '#'           ? get_directive_length(text)
                     : dialect == CDialect::csharp ? get_csharp_token_length(text)
                                                   : get_token_length(text);
            m_tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(length);
    }
    match_brackets();
}

void CTokens::match_brackets() {
    m_is_hidden.assign(size(), false);
    m_bracket_ends.resize(size());
    std::vector<std::size_t> open_indices;
    for (std::size_t index = 0; index < size(); ++index) {
        m_bracket_ends[index] = index;
        const char byte = m_tokens[index].front();
        if (byte == '(' || byte == '[' || byte == '{') {
            open_indices.push_back(index);
        } else if ((byte == ')' || byte == ']' || byte == '}') && !open_indices.empty()) {
            m_bracket_ends[open_indices.back()] = index + 1;
            open_indices.pop_back();
        }
    }
}

std::string_view CTokens::get_gap(std::size_t index) const {
    return index == 0 || index >= size() ? "\n" : std::string_view(m_tokens[index - 1].end(), m_tokens[index].begin());
}

bool CTokens::starts_line(std::size_t index) const {
    return get_gap(index).contains('\n');
}

bool CTokens::is_adjacent(std::size_t index) const {
    return get_gap(index).empty();
}

bool CTokens::is_unterminated_line(std::size_t index) const {
    return m_tokens[index].end() == m_text.end();
}

std::string_view CTokens::get_text(std::size_t first, std::size_t stop) const {
    return {m_tokens[first].begin(), m_tokens[stop - 1].end()};
}

void CTokens::fill(std::string_view part, char byte) {
    m_result.replace(get_offset(part.data()), part.size(), part.size(), byte);
}

bool CTokens::hide(std::size_t first, std::size_t stop, bool is_inside_node) {
    const std::string_view part = get_text(first, stop);
    const std::size_t offset = get_offset(part.data());
    // The queries take a comment whose original text starts with `/` for a real one.
    const bool fits_comment =
        part.size() >= min_comment_length && part.front() != '/' && (offset == 0 || m_result[offset - 1] != '/');
    if (!fits_comment && !is_inside_node)
        return false;
    fill(part, ' ');
    if (fits_comment)
        m_result.replace(offset, 2, "/*").replace(offset + part.size() - 2, 2, "*/");
    for (std::size_t index = first; index < stop; ++index)
        m_is_hidden[index] = true;
    return true;
}

bool CTokens::append_semicolon(std::size_t index) {
    const std::size_t offset = get_offset(m_tokens[index].data()) + m_tokens[index].size();
    if (offset == m_text.size() || !is_whitespace(m_text[offset]))
        return false;
    m_result[offset] = ';';
    return true;
}

void CTokens::drop_hidden_tokens() {
    std::size_t count = 0;
    for (std::size_t index = 0; index < size(); ++index)
        if (!m_is_hidden[index])
            m_tokens[count++] = m_tokens[index];
    m_tokens.resize(count);
    match_brackets();
}

} // namespace whichtests
