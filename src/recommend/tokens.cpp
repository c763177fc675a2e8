#include "recommend/tokens.h"

#include "syntax/words.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Far quicker than a parse. A wrong token only makes a ranking less accurate.
class ApproximateLexer {
public:
    ApproximateLexer(const LanguageTraits& traits, std::string_view source) : m_rest(source), m_traits(traits) {}

    std::vector<LexicalToken> run() {
        while (!m_rest.empty()) {
            if (static_cast<unsigned char>(m_rest.front()) <= ' ')
                m_rest.remove_prefix(1);
            else if (!take_comment() && !take_string())
                take_plain();
        }
        return std::move(m_tokens);
    }

private:
    void take(LexicalToken::Kind kind, std::size_t size, std::size_t quotes = 0) {
        const std::string_view text = m_rest.substr(quotes, size - 2 * quotes);
        m_tokens.push_back({kind, text, make_symbol(text)});
        m_rest.remove_prefix(std::min(size, m_rest.size()));
    }

    bool take_comment() {
        const bool block = m_traits.line_comment == "//" && m_rest.starts_with("/*");
        if (!block && !m_rest.starts_with(m_traits.line_comment))
            return false;
        const std::string_view closer = block ? "*/" : "\n";
        take(LexicalToken::Kind::comment, std::min(m_rest.find(closer, 1), m_rest.size()) + closer.size());
        return true;
    }

    bool take_string() {
        const char quote = m_rest.front();
        if (quote != '"' && quote != '`' && (quote != '\'' || starts_lifetime()))
            return false;
        const bool tripled = m_rest.size() > 2 && m_rest[1] == quote && m_rest[2] == quote;
        const std::string_view quotes = m_rest.substr(0, tripled ? 3 : 1);
        const bool documents = m_traits.has_docstrings && tripled && !m_tokens.empty() && m_tokens.back().text == ":";
        for (std::size_t index = quotes.size(); index < m_rest.size(); index += m_rest[index] == '\\' ? 2 : 1) {
            if (m_rest[index] == '\n' && !tripled && quote != '`')
                break;
            if (m_rest.substr(index).starts_with(quotes)) {
                take(documents ? LexicalToken::Kind::comment : LexicalToken::Kind::string, index + quotes.size(),
                     quotes.size());
                return true;
            }
        }
        return false;
    }

    bool starts_lifetime() const {
        return m_traits.has_lifetimes && m_rest.size() > 2 && m_rest[1] != '\\' && m_rest[2] != '\'';
    }

    void take_plain() {
        if (!is_word_byte(m_rest.front())) {
            take(LexicalToken::Kind::mark, 1);
            return;
        }
        const bool number = is_digit(m_rest.front());
        std::size_t size = 1;
        while (size < m_rest.size() && (is_word_byte(m_rest[size]) || (number && m_rest[size] == '.')))
            ++size;
        take(number ? LexicalToken::Kind::number : LexicalToken::Kind::name, size);
    }

    std::string_view m_rest;
    const LanguageTraits& m_traits;
    std::vector<LexicalToken> m_tokens;
};

} // namespace

std::vector<LexicalToken> SourceReader::read_tokens(const UnitRef& unit_ref) {
    if (!unit_ref)
        return {};
    const auto [entry, is_new] = m_texts.try_emplace(unit_ref.path());
    if (const auto file = is_new ? m_snapshot.find(unit_ref.path()) : std::nullopt)
        entry->second = m_snapshot.text(*file).value_or("");
    const std::string_view text = entry->second;

    const std::vector<Unit>& units = unit_ref.file->outline->units;
    const auto next = static_cast<std::size_t>(unit_ref.index) + 1;
    const bool has_members = next < units.size() && units[next].parent == unit_ref.index;
    const std::size_t end = std::min<std::size_t>(has_members ? units[next].begin : unit_ref.unit()->end, text.size());
    const std::size_t begin = std::min<std::size_t>(unit_ref.unit()->begin, end);
    return ApproximateLexer(unit_ref.file->outline->traits(), text.substr(begin, end - begin)).run();
}

} // namespace whichtests
