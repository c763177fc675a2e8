#include "syntax/trivia.h"

#include "syntax/query.h"
#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <utility>

namespace whichtests {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

/// Nowhere for a comment that holds another, as only some languages nest them.
std::size_t find_block_comment_end(std::string_view text, std::size_t start) {
    for (std::size_t at = text.find('/', start + 2); at != no_position; at = text.find('/', at + 1)) {
        if (text[at - 1] == '*' && at > start + 2)
            return at + 1;
        if (text.substr(at).starts_with("/*"))
            break;
    }
    return no_position;
}

/// Nowhere for a comment that a backslash may continue, or that some languages end at a lone carriage return.
std::size_t find_line_comment_end(std::string_view text, std::size_t start) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view comment = text.substr(start, end - start - (text[end - 1] == '\r' ? 1 : 0));
    return comment.ends_with('\\') || comment.find('\r') != no_position ? no_position : end;
}

/// Nowhere for a literal that may span lines or hold code: one with three quotes, or with `@` or `$` in front.
std::size_t find_literal_end(std::string_view text, std::size_t start) {
    if (text.substr(start).starts_with(R"(""")") || (start > 0 && (text[start - 1] == '@' || text[start - 1] == '$')))
        return no_position;
    for (std::size_t at = start + 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1)
        if (text[at] == text[start])
            return at + 1;
    return no_position;
}

/// The end of what must be kept as it is, from a byte that is no trivia on.
std::size_t find_verbatim_end(std::string_view text, std::size_t start) {
    const char first = text[start];
    if (first == '"' || first == '\'')
        return std::min(find_literal_end(text, start), text.size());
    if (first == '#') {
        const std::string_view directive = text.substr(start, text.find('\n', start) - start);
        return contains(directive, "/*") ? text.size() : start + directive.size();
    }
    if (first == '/' && (text.substr(start).starts_with("//") || text.substr(start).starts_with("/*")))
        return text.size();
    return start + std::max<std::size_t>(get_leading_word(text.substr(start)).size(), 1);
}

} // namespace

bool has_context_free_members(const LanguageTraits& language) {
    return !language.has_significant_layout && !language.is_preprocessed &&
           std::ranges::none_of(language.queries.words(),
                                [](auto name) { return contains(get_query_text(name), "@directive"); });
}

std::uint32_t skip_trivia(const LanguageTraits& language, std::string_view text, std::uint32_t offset) {
    while (offset < text.size()) {
        if (is_whitespace(text[offset])) {
            ++offset;
            continue;
        }
        const std::string_view rest = text.substr(offset);
        const std::size_t end = rest.starts_with(language.line_comment) ? find_line_comment_end(text, offset)
                                : rest.starts_with("/*")                ? find_block_comment_end(text, offset)
                                                                        : no_position;
        if (end == no_position)
            break;
        offset = static_cast<std::uint32_t>(end);
    }
    return offset;
}

CompactText strip_trivia(const LanguageTraits& language, std::string_view text) {
    CompactText compact{std::string(text.size(), ' '), std::vector<std::uint32_t>(text.size() + 1)};
    std::size_t size = 0;
    for (std::uint32_t at = 0; at < text.size();) {
        const std::uint32_t next = is_whitespace(text[at]) || text[at] == '/' ? skip_trivia(language, text, at) : at;
        if (next > at) {
            const auto is_line_break = [](char byte) { return byte == '\n' || byte == '\r'; };
            compact.text[size] = std::ranges::any_of(text.substr(at, next - at), is_line_break) ? '\n' : ' ';
            compact.origins[size++] = std::exchange(at, next);
            continue;
        }
        for (const std::size_t end = find_verbatim_end(text, at); at < end; ++at) {
            compact.text[size] = text[at];
            compact.origins[size++] = at;
        }
    }
    compact.text.resize(size);
    compact.origins.resize(size + 1);
    compact.origins.back() = static_cast<std::uint32_t>(text.size());
    return compact;
}

} // namespace whichtests
