#include "syntax/token_hasher.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <utility>

namespace whichtests {
namespace {

constexpr Hash any_mention = 1;

/// `"\x1" "2"` is not `"\x12"`.
bool ends_in_numeric_escape(std::string_view text) {
    const std::size_t backslash = text.rfind('\\');
    if (backslash == std::string_view::npos || backslash + 1 == text.size())
        return false;
    const char kind = text[backslash + 1];
    return (kind == 'x' || is_digit(kind)) &&
           text.find_first_not_of("0123456789abcdefABCDEF", backslash + 2) == std::string_view::npos;
}

std::size_t get_operator_length(std::string_view text) {
    constexpr std::string_view pairs = " ++ -- && || << -> ## == != <= >= += -= *= /= %= &= |= ^= :: ";
    return text.size() > 1 && !is_whitespace(text[1]) && contains(pairs, text.substr(0, 2)) ? 2 : 1;
}

} // namespace

void TokenHasher::add(Hash value) {
    if (m_in_string)
        end_string();
    m_unit.fingerprint = mix(m_unit.fingerprint, value);
    if (m_part == Part::header)
        m_unit.header = mix(m_unit.header, value);
}

void TokenHasher::add_sketch(Hash value) {
    if (m_part == Part::header)
        return;
    const Hash bit = (std::exchange(m_previous, value) * 31 + value) * 0x9e3779b97f4a7c15ULL >> 56U;
    m_unit.sketch[bit / 64] |= std::uint64_t{1} << (bit % 64);
}

void TokenHasher::add_structure(Hash value) {
    add(value);
    m_unit.shape = mix(m_unit.shape, value);
}

void TokenHasher::add_token(Hash value) {
    add_structure(value);
    add_sketch(value);
}

void TokenHasher::add_qualifier(std::string_view name) {
    const Hash hash = hash_bytes(name);
    add(hash);
    add_sketch(static_cast<Symbol>(hash));
    m_unit.mentions.push_back(static_cast<Symbol>(hash));
}

void TokenHasher::add_qualifier_dot() {
    add(any_mention);
}

void TokenHasher::add_mention(std::string_view name) {
    add_qualifier(name);
    m_unit.shape = mix(m_unit.shape, any_mention);
}

void TokenHasher::add_access(std::string_view word) {
    const Hash hash = hash_bytes(word);
    add(hash);
    m_unit.access = static_cast<Symbol>(mix(m_unit.access, hash));
}

void TokenHasher::add_local(Hash identity, Symbol name) {
    add_structure(~identity);
    add_sketch(name);
}

std::string& TokenHasher::get_string_buffer(std::string_view prefix) {
    if (m_in_string && (prefix != m_prefix || ends_in_numeric_escape(m_string)))
        end_string();
    m_in_string = true;
    m_prefix = prefix;
    return m_string;
}

void TokenHasher::end_string() {
    m_in_string = false;
    add_words(m_string, m_unit.string_words);
    add_token(hash_bytes(m_string, hash_bytes(m_prefix)));
    m_string.clear();
}

void TokenHasher::add_raw_code(std::string_view text) {
    while (!text.empty()) {
        std::size_t length = get_trivia_length(text);
        if (length == 0 && text.front() == '"') {
            length = get_literal_length(text);
            get_string_buffer({}) += text.substr(1, length > 1 ? length - 2 : 0);
        } else if (length == 0) {
            const std::string_view word = get_leading_word(text);
            length = !word.empty()          ? word.size()
                     : text.front() == '\'' ? get_literal_length(text)
                                            : get_operator_length(text);
            if (word.empty() || is_digit(word.front()))
                add_token(hash_bytes(text.substr(0, length)));
            else
                add_mention(word);
        }
        text.remove_prefix(length);
    }
}

TokenHasher::Part TokenHasher::enter(Part part) {
    if (m_in_string)
        end_string();
    if (part == Part::body && !std::exchange(m_had_body, true))
        m_unit.header_mentions = static_cast<std::uint32_t>(m_unit.mentions.size());
    return std::exchange(m_part, part);
}

void TokenHasher::finish() {
    enter(Part::body);
    sort_distinct(m_unit.string_words);
    if (!m_unit.is_function())
        m_unit.sketch = {};
}

} // namespace whichtests
