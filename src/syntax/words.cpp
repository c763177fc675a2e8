#include "syntax/words.h"

#include <algorithm>

namespace whichtests {
namespace {

/// The text after the bracket that closes the one at its start.
std::string_view skip_brackets(std::string_view text, char closer) {
    int depth = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        depth += static_cast<int>(text[index] == text.front()) - static_cast<int>(text[index] == closer);
        if (depth == 0)
            return text.substr(index + 1);
    }
    return {};
}

} // namespace

std::string_view get_leading_word(std::string_view text) {
    return text.substr(
        0, static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_word_byte) - text.begin()));
}

std::size_t get_literal_length(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != text.front() && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
}

std::size_t get_trivia_length(std::string_view text) {
    if (is_whitespace(text.front()) || text.starts_with("\\\n") || text.starts_with("\\\r"))
        return 1;
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    return text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2 : 0;
}

std::size_t find_lone_cr(std::string_view text, std::size_t offset) {
    while ((offset = text.find('\r', offset)) != std::string_view::npos && text.substr(offset).starts_with("\r\n"))
        ++offset;
    return offset;
}

void add_words(std::string_view text, std::vector<Symbol>& words) {
    while (!text.empty()) {
        const std::string_view word = get_leading_word(text);
        if (!word.empty() && !is_digit(word.front()))
            words.push_back(make_symbol(word));
        const bool is_escape = text.size() > 1 && text[0] == '\\' && is_lower_case(text[1]);
        text.remove_prefix(is_escape ? 2 : std::max<std::size_t>(word.size(), 1));
    }
}

std::string remove_whitespace(std::string_view text) {
    std::string result(text);
    std::erase_if(result, is_whitespace);
    return result;
}

bool looks_like_type(std::string_view name) {
    return !name.empty() && is_upper_case(name.front()) && std::ranges::any_of(name, is_lower_case);
}

std::string get_simple_type_name(std::string_view type) {
    std::string_view name;
    std::string dimensions;
    while (!type.empty() && type.front() != '|') {
        const std::string_view word = get_leading_word(type);
        if (type.starts_with("[]"))
            dimensions += "[]";
        if (type.front() == '<' || type.front() == '[' || (type.front() == '(' && !name.empty())) {
            type = skip_brackets(type, type.front() == '<' ? '>' : type.front() == '[' ? ']' : ')');
            continue;
        }
        if (!word.empty() && word != "const")
            name = word;
        type.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
    return std::string(name) + dimensions;
}

Symbol get_type_symbol(std::string_view type) {
    const std::string name = get_simple_type_name(type);
    const std::string_view element = get_leading_word(name);
    const bool is_variable = !element.empty() && is_upper_case(element.front()) &&
                             (element.size() == 1 || (element.size() == 2 && is_digit(element[1])));
    return element.empty() || is_variable || name == "var" || name == "auto" ? 0 : make_symbol(name);
}

} // namespace whichtests
