#pragma once

#include "model/language_traits.h"

#include <string>
#include <string_view>

struct TSLanguage;

/// Binds the names in a traits file to compiled code.
namespace whichtests {

const TSLanguage* get_grammar(const LanguageTraits& language);
/// Returns `text` as the parser must see it: rewritten by the language's `repair`, with the same length.
std::string repair_text(const LanguageTraits& language, std::string_view text);

} // namespace whichtests
