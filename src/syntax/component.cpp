#include "syntax/component.h"

#include "syntax/layout_blocks.h"
#include "syntax/parse.h"
#include "syntax/raw_text.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Returns the offset after the `>` that ends the tag at `offset`. An attribute's value can hold one too.
std::size_t find_tag_end(std::string_view text, std::size_t offset) {
    while ((offset = text.find_first_of(">\"'", offset)) < text.size() && text[offset] != '>')
        offset = std::min(text.find(text[offset], offset + 1), text.size()) + 1;
    return std::min(offset, text.size() - 1) + 1;
}

} // namespace

Outline parse_component(std::string_view language, std::string_view text) {
    static const Regex script_tag(R"(^<script[\s>])");
    static const Regex data_type(R"(\stype\s*=\s*["']?[\w/+-]*(json|template|html|importmap))");
    static const Regex language_attribute(R"(\slang\s*=\s*["']?\w+)");
    std::string scripts(text);
    blank_range(scripts, {0, static_cast<std::uint32_t>(text.size())});
    std::string markup;
    std::string_view script_language = detect_language("script.js");
    std::size_t markup_begin = 0;
    for (std::size_t offset = text.find('<'); offset < text.size(); offset = text.find('<', offset + 1)) {
        if (text.substr(offset).starts_with("<!--"))
            offset = std::min(text.find("-->", offset), text.size());
        if (!script_tag.is_found_in(text.substr(offset, 8)))
            continue;
        const std::size_t begin = find_tag_end(text, offset);
        const std::string_view tag = text.substr(offset, begin - offset);
        if (tag.ends_with("/>") || data_type.is_found_in(tag))
            continue;
        offset = std::min(text.find("</script", begin), text.size());
        scripts.replace(begin, offset - begin, text.substr(begin, offset - begin));
        markup += text.substr(markup_begin, begin - markup_begin);
        markup_begin = offset;
        for (const std::string& attribute : language_attribute.find_all(tag)) {
            const auto& traits = get_file_traits("script." + attribute.substr(attribute.find_last_of("=\"' ") + 1));
            if (traits.family == get_traits(language).family && !traits.is_component)
                script_language = traits.name;
        }
    }
    markup += text.substr(markup_begin);

    Outline outline = parse_outline(script_language, scripts);
    outline.language = language;
    for (Unit& unit : outline.units)
        unit.parent += unit.parent >= 0 ? 1 : 0;
    Unit unit = make_file_unit("(markup)", text);
    hash_raw_text(replace_all(markup, "\r\n", "\n"), unit);
    outline.units.insert(outline.units.begin(), std::move(unit));
    return outline;
}

} // namespace whichtests
