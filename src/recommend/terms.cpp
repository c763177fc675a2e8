#include "recommend/terms.h"

#include "recommend/stemming.h"
#include "util/sorted.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace whichtests {
namespace {

constexpr std::size_t expression_size = 3;

Symbol hash_expression(std::span<const LexicalToken> tokens) {
    Hash state = 0;
    for (const LexicalToken& token : tokens)
        state = mix(state, token.symbol);
    return static_cast<Symbol>(state);
}

} // namespace

std::string_view get_text_span(std::string_view first, std::string_view last) {
    return {first.data(), static_cast<std::size_t>(last.data() - first.data()) + last.size()};
}

Terms::Terms(std::span<const LexicalToken> tokens) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const LexicalToken& token = tokens[index];
        if (token.kind == LexicalToken::Kind::name)
            add(TermKind::name, token.symbol, token.text);
        else if (token.kind == LexicalToken::Kind::number || token.kind == LexicalToken::Kind::string)
            add(TermKind::literal, token.symbol, token.text);
        if (token.kind != LexicalToken::Kind::mark)
            add_words(token);
        if (index + expression_size <= tokens.size()) {
            const auto expression = tokens.subspan(index, expression_size);
            add(TermKind::expression, hash_expression(expression), get_text_span(token.text, expression.back().text));
        }
    }
    sort();
}

void Terms::add(TermKind kind, Symbol symbol, std::string_view text) {
    m_terms[static_cast<std::size_t>(kind)].push_back({symbol, text});
}

void Terms::add_words(const LexicalToken& token) {
    const std::vector<Word> words = split_words(token.text);
    for (std::size_t index = 0; index < words.size(); ++index) {
        add(TermKind::word, words[index].stem, words[index].text);
        if (token.kind != LexicalToken::Kind::string)
            continue;
        add(TermKind::text_word, words[index].stem, words[index].text);
        if (index > 0)
            add(TermKind::phrase, static_cast<Symbol>(mix(words[index - 1].stem, words[index].stem)),
                get_text_span(words[index - 1].text, words[index].text));
    }
}

void Terms::sort() {
    for (std::vector<Term>& terms : m_terms)
        std::ranges::sort(terms);
}

Terms Terms::subtract(const Terms& other) const {
    Terms rest;
    for (std::size_t kind = 0; kind < m_terms.size(); ++kind)
        std::set_difference(m_terms[kind].begin(), m_terms[kind].end(), other.m_terms[kind].begin(),
                            other.m_terms[kind].end(), std::back_inserter(rest.m_terms[kind]));
    return rest;
}

void Terms::append(const Terms& other) {
    for (std::size_t kind = 0; kind < m_terms.size(); ++kind)
        m_terms[kind].insert(m_terms[kind].end(), other.m_terms[kind].begin(), other.m_terms[kind].end());
}

void Terms::remove_duplicates() {
    for (std::vector<Term>& terms : m_terms)
        sort_distinct(terms);
}

Terms collect_terms_near_edits(std::span<const LexicalToken> before, std::span<const LexicalToken> after,
                               std::size_t radius) {
    const auto same = [](const LexicalToken& one, const LexicalToken& other) { return one.symbol == other.symbol; };
    const auto first_edit = static_cast<std::size_t>(
        std::mismatch(before.begin(), before.end(), after.begin(), after.end(), same).first - before.begin());
    std::vector<bool> is_near(before.size());
    const auto mark = [&](std::size_t index) {
        for (std::size_t near = index - std::min(index, radius); near < std::min(index + radius + 1, before.size());
             ++near)
            is_near[near] = true;
    };
    mark(first_edit);

    // An expression that the new code has lost shows an edit, wherever the rest has moved.
    std::unordered_map<Symbol, int> kept;
    for (std::size_t index = 0; index + expression_size <= after.size(); ++index)
        ++kept[hash_expression(after.subspan(index, expression_size))];
    for (std::size_t index = 0; index + expression_size <= before.size(); ++index)
        if (--kept[hash_expression(before.subspan(index, expression_size))] < 0)
            mark(index + 1);

    std::vector<LexicalToken> near;
    for (std::size_t index = 0; index < before.size(); ++index)
        if (is_near[index])
            near.push_back(before[index]);
    return Terms(near);
}

} // namespace whichtests
