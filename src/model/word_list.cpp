#include "model/word_list.h"

#include "util/paths.h"

namespace whichtests {

void WordList::add(std::string_view word) {
    const Symbol symbol = make_symbol(word);
    if (has(symbol))
        return;
    m_words.push_back(word);
    m_symbols.insert(std::ranges::lower_bound(m_symbols, symbol), symbol);
}

bool WordList::has_any(const std::vector<Symbol>& symbols) const {
    return std::ranges::any_of(symbols, [&](Symbol symbol) { return has(symbol); });
}

bool WordList::has_all(const std::vector<Symbol>& symbols) const {
    return std::ranges::all_of(symbols, [&](Symbol symbol) { return has(symbol); });
}

bool WordList::matches(std::string_view name) const {
    return std::ranges::any_of(m_words, [&](std::string_view word) {
        // Comparing the last byte first rejects most patterns.
        return (word.ends_with('*') || name.ends_with(word.back())) && matches_wildcard(word, name);
    });
}

} // namespace whichtests
