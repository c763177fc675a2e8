#pragma once

#include "model/unit.h"
#include "util/sorted.h"

#include <string>
#include <string_view>
#include <vector>

/// Small readers of source text that need no tree.
namespace whichtests {

constexpr bool is_whitespace(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}
constexpr bool is_upper_case(char byte) {
    return byte >= 'A' && byte <= 'Z';
}
constexpr bool is_lower_case(char byte) {
    return byte >= 'a' && byte <= 'z';
}
constexpr bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}
constexpr bool is_word_byte(char byte) {
    return is_lower_case(byte) || is_upper_case(byte) || is_digit(byte) || byte == '_' ||
           static_cast<unsigned char>(byte) >= 0x80;
}

/// The letters, digits and underscores that a text starts with.
std::string_view get_leading_word(std::string_view text);
/// The length of the C literal that a text starts with, quotes included.
std::size_t get_literal_length(std::string_view text);
/// The length of the blank, line continuation or C comment that a text starts with; else 0.
std::size_t get_trivia_length(std::string_view text);
/// Returns the offset of the first carriage return from `offset` on that no line feed follows, or npos.
std::size_t find_lone_cr(std::string_view text, std::size_t offset = 0);
/// Adds each word that could be an identifier. The `n` of `\n` is no part of the word after it.
void add_words(std::string_view text, std::vector<Symbol>& words);

std::string remove_whitespace(std::string_view text);
/// By the convention that all the languages share: `Cart`, but neither `cart` nor `CART`.
bool looks_like_type(std::string_view name);
/// `List[]` for `final java.util.List<T>[]`: no qualifier, argument, modifier or pointer.
std::string get_simple_type_name(std::string_view type);
/// 0 for what says nothing of a value, such as `var` or a type variable.
Symbol get_type_symbol(std::string_view type);

} // namespace whichtests
