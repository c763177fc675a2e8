#include "syntax/literals.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <bit>

namespace whichtests {
namespace {

constexpr std::string_view quote_marks = "\"'`";

std::size_t get_indentation(std::string_view line) {
    return std::min(line.find_first_not_of(" \t"), line.size());
}

} // namespace

StringParts split_string(std::string_view literal) {
    const std::size_t open = literal.find_first_of(quote_marks);
    const std::size_t close = literal.find_last_of(quote_marks);
    if (open == std::string_view::npos || open == close)
        return {.content = literal};
    const char quote = literal[open];
    const bool is_triple = close - open >= 5 && literal[open + 1] == quote && literal[open + 2] == quote;
    const std::size_t width = is_triple ? 3 : 1;
    StringParts parts{.content = literal.substr(open + width, close + 1 - open - 2 * width)};
    if (open > 0 || close + 1 < literal.size()) {
        parts.prefix = to_lower_case(literal.substr(0, open)) + std::string(literal.substr(close + 1));
        parts.raw = parts.prefix.find_first_of("r@") != std::string::npos;
    }
    if (quote == '`')
        return {"`", parts.content, true};
    return parts;
}

void append_content(std::string& value, std::string_view piece, const StringParts& literal) {
    for (std::size_t index = 0; index < piece.size(); ++index) {
        const char next = index + 1 < piece.size() ? piece[index + 1] : '\0';
        if (piece[index] == '\r' && next == '\n')
            continue;
        if (piece[index] == '\\' && !literal.raw && (next == '\\' || next == '"' || next == '\'')) {
            value.append(next == '\\' ? 2 : 1, next);
            ++index;
        } else {
            value += piece[index];
        }
    }
}

std::string unquote(std::string_view text) {
    if (text.empty() || quote_marks.find(text.front()) == std::string_view::npos)
        return remove_whitespace(text);
    const StringParts parts = split_string(text);
    std::string value;
    append_content(value, parts.content, parts);
    return replace_all(value, "\\\\", "\\");
}

std::string strip_indentation(std::string_view content) {
    const std::vector<std::string_view> lines = split(content, '\n');
    std::size_t shared = content.size();
    for (std::size_t index = 1; index < lines.size(); ++index)
        if (index + 1 == lines.size() || !trim(lines[index]).empty())
            shared = std::min(shared, get_indentation(lines[index]));
    std::string value(lines.front());
    for (std::size_t index = 1; index < lines.size(); ++index)
        (value += '\n') += lines[index].substr(std::min(shared, get_indentation(lines[index])));
    return value;
}

std::string normalize_markup(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    std::string value;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        std::string_view line = lines[index];
        if (index > 0)
            line.remove_prefix(get_indentation(line));
        if (index + 1 < lines.size())
            line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        if (!line.empty() && !value.empty())
            value += ' ';
        value += line;
    }
    return value;
}

std::string extract_doctests(std::string_view docstring) {
    std::string examples;
    constexpr std::size_t outside_example = std::string_view::npos;
    std::size_t margin = outside_example;
    for (const std::string_view line : split_lines(split_string(docstring).content)) {
        if (trim(line).starts_with(">>>"))
            margin = get_indentation(line);
        else if (trim(line).empty())
            margin = outside_example;
        if (margin != outside_example)
            (examples += line.substr(std::min(margin, get_indentation(line)))) += '\n';
    }
    return examples;
}

Hash hash_docstring(std::string_view literal) {
    const StringParts parts = split_string(literal);
    std::string value;
    append_content(value, strip_indentation(parts.content), parts);
    return hash_bytes(value, parts.raw ? 1 : 0);
}

Hash hash_number(std::string_view literal) {
    constexpr std::size_t exact_digits = 15;
    const bool may_be_octal = literal.size() > 1 && literal[0] == '0' && literal[1] != '.';
    const std::optional<double> value =
        literal.size() <= exact_digits && !may_be_octal ? parse_number(literal) : std::nullopt;
    return value ? mix(0, std::bit_cast<std::uint64_t>(*value)) : hash_bytes(to_lower_case(literal));
}

} // namespace whichtests
