#include "syntax/layout_blocks.h"

#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

std::size_t get_line_indentation(std::string_view code, std::uint32_t offset) {
    const std::size_t line_begin = code.rfind('\n', offset) + 1;
    return code.find_first_not_of(" \t", line_begin) - line_begin;
}

/// Whether the line breaks in `node` are known to be within one declaration. A deleted quote turns code into strings,
/// so a literal must be of a kind that spans lines. A stray brace moves a function's end, so it must be aligned.
bool is_indivisible(const Node& node, std::string_view code) {
    const std::string_view text = node.text(code);
    if (node.has(Tag::string))
        return text.starts_with(R"(""")") || text.starts_with("'''") ||
               !(text.starts_with('"') || text.starts_with('\''));
    return node.has_any(Tags(Tag::function, Tag::constructor)) && text.contains('\n') &&
           (!text.ends_with('}') ||
            get_line_indentation(code, node.begin) == get_line_indentation(code, node.end - 1)) &&
           std::none_of(&node, node.after(), [](const Node& inner) { return inner.is_error; });
}

bool is_directive_or_label(const LanguageTraits& language, std::string_view line) {
    return !language.has_significant_layout &&
           (line.starts_with('#') || (line.ends_with(':') && get_leading_word(line).size() + 1 == line.size()));
}

bool starts_with_closer(const LayoutLine& line) {
    return contains(")]}", line.text.substr(0, 1));
}

/// Whether `line`, which is no more indented than the first line of `block`, belongs to it.
bool continues_block(const LanguageTraits& language, std::string_view code, LayoutBlock block, const LayoutLine& line) {
    const LayoutLine& last = block.back();
    if (line.indentation < block.front().indentation)
        return false;
    if (starts_with_closer(line))
        return last.indentation > line.indentation || contains("([{", last.text.substr(last.text.size() - 1));
    constexpr std::array<std::string_view, 6> clauses = {"else", "elif", "except", "catch", "finally", "where"};
    if (contains("{.,:=>?&|+", line.text.substr(0, 1)) || std::ranges::contains(clauses, get_leading_word(line.text)))
        return true;
    if (contains(";{},", last.text.substr(last.text.size() - 1)) ||
        std::ranges::count(TextRange{last.end, line.begin}.get_text(code), '\n') > 1)
        return false;
    // What is left is an annotation, or a header that spans lines.
    const auto head = std::ranges::find_last_if(block, [&](const LayoutLine& other) {
        return other.indentation == line.indentation && !starts_with_closer(other);
    });
    const std::string_view start = head.empty() ? last.text : head.front().text;
    return start.starts_with('@') || start.starts_with("#[") ||
           (!language.has_significant_layout && !start.contains(" = "));
}

} // namespace

void blank_range(std::string& text, TextRange range) {
    std::replace_if(text.begin() + range.begin, text.begin() + range.end, [](char byte) { return byte != '\n'; }, ' ');
}

std::vector<LayoutLine> find_layout_lines(const LanguageTraits& language, std::string_view code,
                                          const std::vector<Node>& nodes) {
    std::string joined = replace_all(replace_all(code, "\\\n", "  "), "\\\r\n", "   ");
    for (std::size_t index = 0; index < nodes.size();) {
        const Node& node = nodes[index];
        const bool is_joined = is_indivisible(node, code);
        if (is_joined)
            std::replace(joined.begin() + node.begin, joined.begin() + node.end, '\n', ' ');
        index += is_joined ? node.size : 1;
    }
    std::vector<LayoutLine> lines;
    for (const std::string_view line : split_lines(joined)) {
        const std::string_view text = trim(line);
        if (text.empty() || is_directive_or_label(language, text))
            continue;
        const auto begin = static_cast<std::uint32_t>(text.data() - joined.data());
        const TextRange range{begin, begin + static_cast<std::uint32_t>(text.size())};
        lines.push_back({range, static_cast<std::uint32_t>(text.data() - line.data()), range.get_text(code)});
    }
    return lines;
}

std::vector<LayoutBlock> split_blocks(const LanguageTraits& language, std::string_view code, LayoutBlock lines) {
    std::vector<LayoutBlock> blocks;
    std::vector<std::size_t> openers; // Indexes of the blocks that end with `{`.
    while (!lines.empty()) {
        std::size_t count = 1;
        while (count < lines.size() && (lines[count].indentation > lines.front().indentation ||
                                        continues_block(language, code, lines.first(count), lines[count])))
            ++count;
        if (lines.front().text.starts_with('}') && !openers.empty()) {
            blocks[openers.back()] = {};
            openers.pop_back();
        } else {
            if (lines[count - 1].text.ends_with('{'))
                openers.push_back(blocks.size());
            blocks.push_back(lines.first(count));
        }
        lines = lines.subspan(count);
    }
    std::erase_if(blocks, [](LayoutBlock block) { return block.empty(); });
    return blocks;
}

LayoutBlock find_block_body(LayoutBlock block) {
    const auto is_indented = [&](const LayoutLine& line) { return line.indentation > block.front().indentation; };
    const auto end = std::find_if(block.rbegin(), block.rend(), is_indented);
    const auto header = std::find_if_not(end, block.rend(), is_indented);
    if (header == block.rend())
        return {};
    const auto opener = std::find_if(header.base() - 1, end.base(), [](const LayoutLine& line) {
        return line.text.ends_with('{') || line.text.ends_with(':');
    });
    return opener == end.base() ? LayoutBlock() : LayoutBlock(opener + 1, end.base());
}

} // namespace whichtests
