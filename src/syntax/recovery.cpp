#include "syntax/recovery.h"

#include "syntax/layout_blocks.h"
#include "syntax/line_index.h"
#include "syntax/raw_text.h"
#include "syntax/units.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// The headers and the closing brackets of the blocks around a block.
struct BlockContext {
    std::string prefix{};
    std::string suffix{};
};

/// The result of parsing a fragment in its context.
struct FragmentParse {
    bool is_valid = false;
    std::vector<Unit> units{}; ///< Those that start in the fragment.

    bool is_function() const { return !units.empty() && units.front().is_function(); }
};

/// Returns what replaces a removed block: an indented block needs a statement.
std::string_view get_filler(const LanguageTraits& language) {
    return language.has_significant_indentation ? "0" : "";
}

bool is_unparsed(const Unit& unit) {
    return unit.has(UnitFlag::unparsed);
}

bool has_balanced_brackets(std::string_view text) {
    const auto count = [&](char byte) { return std::ranges::count(text, byte); };
    return count('{') == count('}') && count('(') == count(')');
}

/// Finds the blocks that do not parse, and makes a unit of each.
class DamageFinder {
public:
    DamageFinder(const LanguageTraits& language, std::string_view text, const SyntaxTree& tree)
        : m_language(language), m_text(text), m_code(text), m_line_index(text) {
        for (const Node& node : tree.nodes)
            if (node.has(Tag::comment))
                blank_range(m_code, {node.begin, node.end});
        search_blocks(find_layout_lines(language, m_code, tree.nodes), {});
    }

    std::vector<Unit> take_units() { return std::move(m_units); }

private:
    void search_blocks(LayoutBlock lines, const BlockContext& context) {
        for (const LayoutBlock block : split_blocks(m_language, m_code, lines)) {
            const FragmentParse parse = parse_fragment(get_code(block), context);
            // The methods of an enum are valid only after a semicolon.
            if (!parse.is_valid &&
                (m_language.has_significant_layout || !parse_fragment(';' + get_code(block), context).is_valid))
                search_damaged_block(block, context, parse);
        }
    }

    void search_damaged_block(LayoutBlock block, const BlockContext& context, const FragmentParse& parse) {
        constexpr std::size_t max_context_bytes = 4096; // The context is parsed again for each block.
        if (const LayoutBlock body = find_block_body(block); !body.empty()) {
            const std::string header = get_code({block.data(), body.data()});
            std::string footer = get_code({body.data() + body.size(), block.data() + block.size()});
            if (footer.empty() && !m_language.has_significant_indentation)
                footer = "}\n";
            const std::string filler = get_indentation_text(body.front()) + std::string(get_filler(m_language)) + '\n';
            const FragmentParse shell = parse_fragment(header + filler + footer, context);
            if (shell.is_valid && shell.is_function())
                return add_unit(block, parse.is_function() ? parse : shell);
            if (shell.is_valid && context.prefix.size() + header.size() < max_context_bytes)
                return search_blocks(body, {context.prefix + header, footer + context.suffix});
        }
        // Valid functions in a block, as on a minified line, show that tree-sitter's recovery has sufficed.
        const auto is_valid_function = [](const Unit& unit) { return unit.is_function() && !is_unparsed(unit); };
        if (!has_balanced_brackets(get_code(block)) || std::ranges::none_of(parse.units, is_valid_function))
            add_unit(block, parse);
    }

    std::string get_indentation_text(const LayoutLine& line) const {
        return m_code.substr(line.begin - line.indentation, line.indentation);
    }

    std::string get_code(LayoutBlock lines) const {
        if (lines.empty())
            return {};
        const TextRange range{lines.front().begin - lines.front().indentation, lines.back().end};
        return std::string(range.get_text(m_code)) + '\n';
    }

    FragmentParse parse_fragment(const std::string& fragment, const BlockContext& context) const {
        const std::string text = context.prefix + fragment + context.suffix;
        SyntaxTree tree = parse_tree(m_language, text);
        if (tree.nodes.empty())
            return {};
        FragmentParse parse{!tree.has_errors};
        parse.units = build_outline(m_language, text, tree).units;
        // Where an error is outside all units, none is known to be valid.
        if (tree.has_errors && std::ranges::none_of(parse.units, is_unparsed))
            for (Unit& unit : parse.units)
                unit.set(UnitFlag::unparsed);
        std::erase_if(parse.units, [&](const Unit& unit) { return unit.begin < context.prefix.size(); });
        return parse;
    }

    void add_unit(LayoutBlock block, const FragmentParse& parse) {
        Unit unit{{.kind = UnitKind::statement, .name = "(unparsed)"}, {}, {}};
        if (parse.is_function())
            unit = parse.units.front();
        else if (!parse.units.empty())
            unit.declares = parse.units.front().declares;
        const std::uint32_t header_line_count = unit.body_line - unit.line;
        unit.begin = block.front().begin;
        unit.end = block.back().end;
        unit.line = m_line_index.get_line(unit.begin);
        unit.end_line = m_line_index.get_line(unit.end - 1);
        unit.body_line = std::min(unit.line + header_line_count, unit.end_line);
        unit.set(UnitFlag::unparsed);
        unit.set(UnitFlag::detached);
        unit.fingerprint = 0;
        unit.closures.clear();
        hash_raw_text(TextRange{unit.begin - block.front().indentation, unit.end}.get_text(m_text), unit);
        m_units.push_back(std::move(unit));
    }

    const LanguageTraits& m_language;
    std::string_view m_text;
    std::string m_code; ///< `m_text` with its comments blanked.
    LineIndex m_line_index;
    std::vector<Unit> m_units;
};

/// Merges `damaged` into `units`, by position. Each replaces the filler at its position, if there is one.
std::vector<Unit> merge_units(std::vector<Unit> units, std::vector<Unit> damaged) {
    std::vector<Unit> merged;
    std::vector<std::size_t> open; // The merged units around the current position.
    const auto append = [&](Unit unit) {
        while (!open.empty() && merged[open.back()].end <= unit.begin)
            open.pop_back();
        unit.parent = -1;
        for (const std::size_t index : open) {
            Unit& outer = merged[index];
            outer.end = std::max(outer.end, unit.end);
            outer.end_line = std::max(outer.end_line, unit.end_line);
            unit.parent = outer.kind == UnitKind::type ? static_cast<std::int32_t>(index) : unit.parent;
        }
        open.push_back(merged.size());
        merged.push_back(std::move(unit));
    };
    auto next = damaged.begin();
    for (Unit& unit : units) {
        const bool is_filler = std::ranges::binary_search(damaged, unit.begin, {}, &Unit::begin);
        for (; next != damaged.end() && next->begin <= unit.begin; ++next)
            append(*next);
        if (!is_filler)
            append(std::move(unit));
    }
    std::for_each(next, damaged.end(), append);
    return merged;
}

/// The parser can abandon a whole file for one token, so an error within another is more precise.
std::uint32_t find_error_offset(const SyntaxTree& tree) {
    const Node* error = nullptr;
    for (const Node& node : tree.nodes)
        if (node.is_error && (error == nullptr || error->contains_node(node)))
            error = &node;
    return error != nullptr ? error->begin : 0;
}

} // namespace

Outline recover_outline(const LanguageTraits& language, std::string_view text, SyntaxTree& tree) {
    std::uint32_t error_offset = find_error_offset(tree);
    std::vector<Unit> damaged = DamageFinder(language, text, tree).take_units();
    std::string masked(text);
    for (const Unit& unit : damaged) {
        blank_range(masked, {unit.begin, unit.end});
        masked.replace(unit.begin, get_filler(language).size(), get_filler(language));
    }
    SyntaxTree masked_tree = damaged.empty() ? SyntaxTree() : parse_tree(language, masked);
    const bool is_masked = !masked_tree.nodes.empty();
    Outline outline = is_masked ? build_outline(language, masked, masked_tree) : build_outline(language, text, tree);
    if (is_masked) {
        const bool is_opaque = masked_tree.has_errors && std::ranges::none_of(outline.units, is_unparsed);
        if (error_offset < damaged.front().begin || error_offset > damaged.front().end)
            error_offset = damaged.front().begin;
        outline.units = merge_units(std::move(outline.units), std::move(damaged));
        if (is_opaque)
            make_opaque(outline);
    }
    outline.problem = std::format("it has a syntax error at line {}", LineIndex(text).get_line(error_offset));
    return outline;
}

} // namespace whichtests
