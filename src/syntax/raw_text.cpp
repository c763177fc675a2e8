#include "syntax/raw_text.h"

#include "syntax/words.h"

#include <algorithm>

namespace whichtests {

void hash_raw_text(std::string_view text, Unit& unit) {
    constexpr std::size_t chunk_size = std::size_t{1} << 20U; // Bounds the memory for a huge file.
    unit.fingerprint = unit.shape = unit.header = hash_bytes(text, unit.fingerprint);
    std::vector<Symbol> words;
    while (!text.empty() && words.size() < chunk_size) {
        const std::size_t length =
            text.size() <= chunk_size ? text.size() : chunk_size + get_leading_word(text.substr(chunk_size)).size();
        add_words(text.substr(0, length), words);
        sort_distinct(words);
        text.remove_prefix(length);
    }
    if (!unit.qualifiers)
        unit.qualifiers.emplace();
    for (const Symbol word : words) {
        unit.qualifiers->push_back({static_cast<std::uint32_t>(unit.mentions.size()), Qualifier::unparsed});
        unit.mentions.push_back(word);
    }
}

Unit make_file_unit(std::string_view name, std::string_view text) {
    Unit unit{{.kind = UnitKind::statement, .name = std::string(name), .line = 1, .body_line = 1}, {}, {}};
    unit.end_line = static_cast<std::uint32_t>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
    unit.end = static_cast<std::uint32_t>(text.size());
    return unit;
}

} // namespace whichtests
