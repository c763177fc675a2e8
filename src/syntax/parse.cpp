#include "syntax/parse.h"

#include "syntax/component.h"
#include "syntax/raw_text.h"
#include "syntax/recovery.h"
#include "syntax/units.h"
#include "syntax/words.h"
#include "util/resources.h"

namespace whichtests {
namespace {

/// Raise it with each change to the code or the grammars that alters an outline, or what compare() makes of it.
constexpr Hash code_version = 13;

} // namespace

Hash get_syntax_version() {
    static const Hash version = [] {
        Hash hash = code_version;
        for (const std::string_view name : list_resources("languages"))
            hash = hash_bytes(get_resource(name), hash);
        return hash;
    }();
    return version;
}

Outline parse_outline(std::string_view language_name, std::string_view text) {
    const LanguageTraits& language = get_traits(language_name);
    if (language.breaks_lines_at_cr && find_lone_cr(text) != std::string_view::npos) {
        std::string normalized(text);
        for (std::size_t offset = 0; (offset = find_lone_cr(text, offset)) != std::string_view::npos; ++offset)
            normalized[offset] = '\n';
        return parse_outline(language_name, normalized);
    }
    if (language.is_component && text.size() <= max_source_bytes)
        return parse_component(language_name, text);
    SyntaxTree tree = parse_tree(language, text);
    if (tree.nodes.empty()) {
        Unit unit = make_file_unit("(whole file)", text);
        hash_raw_text(text, unit);
        return {.language = std::string(language_name), .units = {std::move(unit)}, .problem = std::move(tree.limit)};
    }
    Outline outline = tree.has_errors ? recover_outline(language, text, tree) : build_outline(language, text, tree);
    resolve_variables(outline);
    return outline;
}

} // namespace whichtests
