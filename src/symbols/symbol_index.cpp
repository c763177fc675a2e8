#include "symbols/symbol_index.h"

#include <bit>
#include <utility>

namespace whichtests {

const LanguageTraits& SymbolIndex::get_traits(FileId file) const {
    const OutlinePtr& outline = get_file(file).outline;
    return whichtests::get_traits(outline ? outline->language : std::string_view());
}

std::span<const UnitId> SymbolIndex::find_declarations(Symbol symbol) const {
    if (m_declarations.empty()) {
        m_snapshot.all_versions();
        std::vector<std::pair<Symbol, UnitId>> entries;
        for (const FileId file : m_snapshot.file_ids())
            for (UnitId id{file, 0}; const Unit& unit : get_units(file)) {
                for (const Symbol name : unit.kind != UnitKind::constructor ? unit.declares : std::span<const Symbol>())
                    entries.emplace_back(name, id);
                ++id.unit;
            }
        std::ranges::stable_sort(entries, {}, &std::pair<Symbol, UnitId>::first);
        m_declared_symbols.assign_range(entries | std::views::keys);
        m_declarations.assign_range(entries | std::views::values);
    }
    const auto found = std::ranges::equal_range(m_declared_symbols, symbol);
    return std::span(m_declarations)
        .subspan(static_cast<std::size_t>(found.begin() - m_declared_symbols.begin()), found.size());
}

const std::vector<Unit>& SymbolIndex::get_units(FileId file) const {
    static const std::vector<Unit> no_units;
    const OutlinePtr& outline = get_file(file).outline;
    return outline ? outline->units : no_units;
}

void SymbolIndex::fill_buckets() const {
    m_buckets.resize(std::bit_ceil(std::clamp<std::size_t>(m_snapshot.all_versions().size() * 8, 64, 1U << 16U)));
    std::vector<FileId> last_file(m_buckets.size(), to_file_id(UINT32_MAX));
    for (const FileId file : m_snapshot.file_ids()) {
        for (const Unit& unit : get_units(file)) {
            for (const auto* symbols : {&unit.mentions, &unit.string_words}) {
                for (const Symbol symbol : *symbols) {
                    const std::size_t bucket = symbol & (m_buckets.size() - 1);
                    if (std::exchange(last_file[bucket], file) != file)
                        m_buckets[bucket].push_back(file);
                }
            }
        }
    }
}

const SymbolIndex::Occurrences& SymbolIndex::find(Symbol symbol) const {
    if (m_buckets.empty())
        fill_buckets();
    const auto [entry, is_new] = m_occurrences.try_emplace(symbol);
    Occurrences& found = entry->second;
    if (!is_new)
        return found;
    for (const FileId file : m_buckets[symbol & (m_buckets.size() - 1)]) {
        for (UnitId id{file, 0}; const Unit& unit : get_units(file)) {
            const auto count = std::ranges::count(unit.mentions, symbol);
            if (count > 0)
                found.mentions.push_back(id);
            if (count > (unit.is_function() && unit.symbol == symbol ? 1 : 0))
                found.uses.push_back(id);
            if (has_string_mention(unit, symbol))
                found.strings.push_back(id);
            ++id.unit;
        }
    }
    return found;
}

bool SymbolIndex::file_mentions(FileId file, Symbol symbol) const {
    return std::ranges::binary_search(find_mentions(symbol), file, {}, &UnitId::file);
}

} // namespace whichtests
