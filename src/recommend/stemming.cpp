#include "recommend/stemming.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

enum class CharacterClass : std::uint8_t { none, lower, upper, digit };

/// Bytes beyond ASCII count as lower-case letters, which keeps words of other scripts whole.
CharacterClass classify_character(char byte) {
    if (is_upper_case(byte))
        return CharacterClass::upper;
    if (is_digit(byte))
        return CharacterClass::digit;
    return is_word_byte(byte) && byte != '_' ? CharacterClass::lower : CharacterClass::none;
}

std::size_t find_word_end(std::string_view text, std::size_t begin) {
    const auto classify_at = [&](std::size_t index) {
        return index < text.size() ? classify_character(text[index]) : CharacterClass::none;
    };
    std::size_t end = begin + 1;
    const bool capitalised = classify_at(begin) == CharacterClass::upper && classify_at(end) == CharacterClass::lower;
    const CharacterClass run = capitalised ? CharacterClass::lower : classify_at(begin);
    while (classify_at(end) == run)
        ++end;
    return run == CharacterClass::upper && classify_at(end) == CharacterClass::lower ? end - 1 : end;
}

Symbol compute_stem(std::string_view word) {
    constexpr std::size_t min_stem_length = 3;
    const std::string lower = to_lower_case(word);
    std::string_view stem = lower;
    for (const std::string_view ending : {"s", "ing", "ed", "e"})
        if (stem.size() >= ending.size() + min_stem_length && stem.ends_with(ending) && !stem.ends_with("ss"))
            stem.remove_suffix(ending.size());
    return make_symbol(stem);
}

} // namespace

std::vector<Word> split_words(std::string_view text) {
    std::vector<Word> words;
    for (std::size_t begin = 0; begin < text.size();) {
        if (classify_character(text[begin]) == CharacterClass::none) {
            ++begin;
            continue;
        }
        const std::string_view word = text.substr(begin, find_word_end(text, begin) - begin);
        words.push_back({compute_stem(word), word});
        begin += word.size();
    }
    return words;
}

std::vector<Symbol> compute_name_stems(std::string_view name) {
    static const std::array markers = {compute_stem("test"), compute_stem("spec"), compute_stem("unittest"),
                                       compute_stem("should")};
    std::vector<Symbol> stems;
    for (const Word& word : split_words(name))
        if (!std::ranges::contains(markers, word.stem))
            stems.push_back(word.stem);
    return stems;
}

bool contains_sequence(const std::vector<Symbol>& stems, const std::vector<Symbol>& run) {
    return !run.empty() && std::search(stems.begin(), stems.end(), run.begin(), run.end()) != stems.end();
}

float compute_stem_similarity(const std::vector<Symbol>& one, const std::vector<Symbol>& other) {
    const auto shared = std::ranges::count_if(one, [&](Symbol stem) { return std::ranges::contains(other, stem); });
    return static_cast<float>(shared + 1) / static_cast<float>(std::max(one.size(), other.size()) + 1);
}

} // namespace whichtests
