#include "syntax/grammars.h"

#include "syntax/repairs.h"

#include <map>

// clang-format off
#define WHICHTESTS_GRAMMARS(GRAMMAR) \
    GRAMMAR(c) GRAMMAR(c_sharp) GRAMMAR(cpp) GRAMMAR(go) GRAMMAR(java) GRAMMAR(javascript) GRAMMAR(kotlin) \
    GRAMMAR(python) GRAMMAR(rust) GRAMMAR(tsx) GRAMMAR(typescript)
// clang-format on

#define WHICHTESTS_DECLARE(name) extern "C" const TSLanguage* tree_sitter_##name();
WHICHTESTS_GRAMMARS(WHICHTESTS_DECLARE)
#undef WHICHTESTS_DECLARE

namespace whichtests {

const TSLanguage* get_grammar(const LanguageTraits& language) {
#define WHICHTESTS_ROW(name) {#name, tree_sitter_##name},
    static const std::map<std::string_view, const TSLanguage* (*)()> grammars{WHICHTESTS_GRAMMARS(WHICHTESTS_ROW)};
#undef WHICHTESTS_ROW
    return grammars.at(language.grammar)();
}

std::string repair_text(const LanguageTraits& language, std::string_view text) {
    static const std::map<std::string_view, std::string (*)(std::string_view)> repairs{
        {"repair_c", repair_c},
        {"repair_cpp", repair_cpp},
        {"repair_csharp", repair_csharp},
    };
    return language.repair.empty() ? std::string(text) : repairs.at(language.repair)(text);
}

} // namespace whichtests
