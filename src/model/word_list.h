#pragma once

#include "model/unit.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace whichtests {

/// A set of identifiers or file name patterns from a traits file.
class WordList {
public:
    /// `word` must outlive the list.
    void add(std::string_view word);

    const std::vector<std::string_view>& words() const { return m_words; }
    /// Sorted.
    const std::vector<Symbol>& symbols() const { return m_symbols; }
    bool has(std::string_view word) const { return std::ranges::contains(m_words, word); }
    bool has(Symbol symbol) const { return std::ranges::binary_search(m_symbols, symbol); }
    bool has_any(const std::vector<Symbol>& symbols) const;
    bool has_all(const std::vector<Symbol>& symbols) const;
    /// Whether a word, read as a wildcard pattern, matches `name`.
    bool matches(std::string_view name) const;

private:
    std::vector<std::string_view> m_words;
    std::vector<Symbol> m_symbols;
};

} // namespace whichtests
