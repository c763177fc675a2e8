#include "changes/similarity.h"

#include "symbols/module_path.h"
#include "symbols/symbol_index.h"
#include "util/sorted.h"
#include "util/text.h"

#include <bit>
#include <cmath>
#include <iterator>
#include <unordered_map>

namespace whichtests {
namespace {

constexpr std::size_t sketch_bits = 256;
constexpr std::size_t max_replacements = 1'000'000;
/// A body with so many pairs of tokens is not similar to another by coincidence.
constexpr float significant_pair_count = 40;

/// The number of token pairs that probably set so many bits.
float estimate_pair_count(int bits) {
    static const auto table = [] {
        std::array<float, sketch_bits + 1> counts{};
        for (std::size_t set = 0; set <= sketch_bits; ++set)
            counts[set] = -static_cast<float>(sketch_bits) * std::log(1 - static_cast<float>(set) / (sketch_bits + 1));
        return counts;
    }();
    return table[static_cast<std::size_t>(bits)];
}

int count_bits(const Sketch& sketch) {
    return std::popcount(sketch[0]) + std::popcount(sketch[1]) + std::popcount(sketch[2]) + std::popcount(sketch[3]);
}

/// Sorted and distinct, without its own name.
std::vector<Symbol> collect_symbols(const Unit& unit) {
    std::vector<Symbol> symbols = unit.mentions;
    symbols.append_range(unit.string_words);
    std::erase(symbols, unit.symbol);
    sort_distinct(symbols);
    return symbols;
}

std::vector<Symbol> collect_trigrams(std::string_view name) {
    const std::string letters = '^' + replace_all(to_lower_case(name), "_", "") + '$';
    std::vector<Symbol> trigrams;
    for (std::size_t index = 0; index + 3 <= letters.size(); ++index)
        trigrams.push_back(make_symbol(std::string_view(letters).substr(index, 3)));
    sort_distinct(trigrams);
    return trigrams;
}

float compute_parameter_similarity(const Unit& before, const Unit& after) {
    const auto [old_rest, new_rest] = std::ranges::mismatch(before.parameters, after.parameters);
    const std::size_t longest = std::max(before.parameters.size(), after.parameters.size());
    return longest == 0 ? 1 : static_cast<float>(old_rest - before.parameters.begin()) / static_cast<float>(longest);
}

/// The share of the two neighbours of a unit whose matches are the other's neighbours.
float compute_neighbour_similarity(const SideUnit& before, const SideUnit& after) {
    const auto neighbour = [](const SideUnit& unit, std::ptrdiff_t step) -> const SideUnit* {
        const std::ptrdiff_t index = &unit - unit.file->units.data() + step;
        return index >= 0 && index < std::ssize(unit.file->units) ? &unit + step : nullptr;
    };
    const auto shared = std::ranges::count_if(std::array{-1, 1}, [&](int step) {
        const SideUnit* old_neighbour = neighbour(before, step);
        const SideUnit* new_neighbour = neighbour(after, step);
        return old_neighbour == nullptr ? new_neighbour == nullptr && before.file->match == after.file
                                        : new_neighbour != nullptr && old_neighbour->match == new_neighbour;
    });
    return static_cast<float>(shared) / 2;
}

bool mentions_container(const SideFile* file, const SideUnit& unit) {
    const Symbol container = unit->owner != 0 ? unit->owner : make_symbol(get_module_name(*unit.file->version));
    return file != nullptr && file->version->outline && has_mention(file->outline(), container);
}

float to_indicator(bool condition) {
    return condition ? 1 : 0;
}

} // namespace

float compute_body_similarity(const Unit& before, const Unit& after) {
    if (before.sketch == after.sketch)
        return 1;
    Sketch either{};
    for (std::size_t symbol = 0; symbol < either.size(); ++symbol)
        either[symbol] = before.sketch[symbol] | after.sketch[symbol];
    const float sum = estimate_pair_count(count_bits(before.sketch)) + estimate_pair_count(count_bits(after.sketch));
    return std::max(0.0F, 2 * (sum - estimate_pair_count(count_bits(either))) / sum);
}

float compute_name_similarity(std::string_view before, std::string_view after) {
    return compute_dice_coefficient(collect_trigrams(before), collect_trigrams(after));
}

UnitProfile::UnitProfile(const SideUnit& side_unit)
    : unit(side_unit), symbols(collect_symbols(*side_unit.unit)),
      name_trigrams(collect_trigrams(side_unit->own_name())) {}

Replacements find_replacements(const Side& before, const UnmatchedItems<SideUnit>& units) {
    std::unordered_set<Symbol> unmatched_names;
    for (const auto* list : {&units.before, &units.after})
        for (const SideUnit* unit : *list)
            unmatched_names.insert((*unit)->symbol);
    const auto subtract = [&](const std::vector<Symbol>& current_similarity, const std::vector<Symbol>& other) {
        std::vector<Symbol> names;
        std::set_difference(current_similarity.begin(), current_similarity.end(), other.begin(), other.end(),
                            std::back_inserter(names));
        std::erase_if(names, [&](Symbol name) { return !unmatched_names.contains(name); });
        return names;
    };
    // A caller that got other parameters has no match yet.
    std::unordered_map<Hash, const SideUnit*> units_by_name;
    for (const SideUnit* unit : units.after)
        units_by_name.emplace(hash_bytes((*unit)->name, hash_bytes(unit->file->path())), unit);
    const auto find_successor = [&](const SideUnit& unit) -> const SideUnit* {
        if (unit.match != nullptr || unit.file->match == nullptr || !unit->is_function())
            return unit.match;
        const auto found = units_by_name.find(hash_bytes(unit->name, hash_bytes(unit.file->match->path())));
        return found != units_by_name.end() ? found->second : nullptr;
    };
    Replacements replacements;
    for (const SideFile& file : before.files()) {
        for (const SideUnit& unit : file.units) {
            const SideUnit* successor = find_successor(unit);
            if (successor == nullptr || unit->fingerprint == (*successor)->fingerprint ||
                replacements.size() > max_replacements)
                continue;
            const std::vector<Symbol> old_symbols = collect_symbols(*unit.unit);
            const std::vector<Symbol> new_symbols = collect_symbols(*successor->unit);
            const std::vector<Symbol> added_names = subtract(new_symbols, old_symbols);
            for (const Symbol name : old_symbols)
                if (unmatched_names.contains(name) && std::ranges::binary_search(new_symbols, name))
                    replacements.insert(mix(name, name));
            for (const Symbol dropped : subtract(old_symbols, new_symbols))
                for (const Symbol name : added_names)
                    replacements.insert(mix(dropped, name));
        }
    }
    return replacements;
}

bool share_container(const SideUnit& before, const SideUnit& after) {
    if (before.parent != nullptr || after.parent != nullptr)
        return before.parent != nullptr && after.parent != nullptr &&
               (before.parent->match == after.parent ||
                (before.file->match == after.file && before->owner == after->owner));
    return before.file->match == after.file;
}

SimilarityFeatures compute_features(const UnitProfile& before, const UnitProfile& after,
                                    const Replacements& replacements) {
    const Unit& old_unit = *before.unit.unit;
    const Unit& new_unit = *after.unit.unit;
    const float size = estimate_pair_count(std::min(count_bits(old_unit.sketch), count_bits(new_unit.sketch)));
    return {.body = compute_body_similarity(old_unit, new_unit),
            .symbols = compute_dice_coefficient(before.symbols, after.symbols),
            .name = compute_dice_coefficient(before.name_trigrams, after.name_trigrams),
            .parameters = compute_parameter_similarity(old_unit, new_unit),
            .result = to_indicator(old_unit.value_type == new_unit.value_type),
            .shape = to_indicator(old_unit.shape == new_unit.shape),
            .size = std::min(1.0F, size / significant_pair_count),
            .neighbours = compute_neighbour_similarity(before.unit, after.unit),
            .callers = to_indicator(replacements.contains(mix(old_unit.symbol, new_unit.symbol))),
            .related = to_indicator(
                before.unit.file->match == after.unit.file ||
                (old_unit.symbol == new_unit.symbol && (mentions_container(before.unit.file->match, after.unit) ||
                                                        mentions_container(after.unit.file, before.unit) ||
                                                        mentions_container(after.unit.file->match, before.unit))))};
}

} // namespace whichtests
