#pragma once

#include "model/unit.h"

#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

struct Word {
    Symbol stem = 0; ///< The same for "Parsing", "parsed" and "PARSE".
    std::string_view text;
};

/// The words of an identifier or of natural language: "parseHTTPDate_v2" has parse, HTTP, Date, v and 2.
std::vector<Word> split_words(std::string_view text);
/// The stems of a name's words in order, without those that only say that it is a test.
std::vector<Symbol> compute_name_stems(std::string_view name);

/// Whether `run` is not empty and occurs in `stems` without a break.
bool contains_sequence(const std::vector<Symbol>& stems, const std::vector<Symbol>& run);
/// Above 0, and 1 for the same stems in any order.
float compute_stem_similarity(const std::vector<Symbol>& one, const std::vector<Symbol>& other);

} // namespace whichtests
