#include "syntax/units.h"

#include "syntax/calls.h"
#include "syntax/fingerprint.h"
#include "syntax/header.h"
#include "syntax/imports.h"
#include "syntax/line_index.h"
#include "syntax/literals.h"
#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// A name that is written with its types, as in `Cart<T>::total`: those joined by dots, and the name itself.
std::pair<std::string, std::string> split_qualified(std::string_view written) {
    std::string types;
    const std::size_t operator_at = written.find("operator");
    for (std::size_t at = written.find("::"); at != std::string_view::npos && at < operator_at;
         at = written.find("::", at + 2)) {
        const std::string_view front = written.substr(0, at);
        if (std::count(front.begin(), front.end(), '<') != std::count(front.begin(), front.end(), '>'))
            continue;
        auto [inner_types, name] = split_qualified(written.substr(at + 2));
        types = simple_type_name(front);
        types += types.empty() || inner_types.empty() ? "" : ".";
        return {types + inner_types, name};
    }
    return {{}, std::string(operator_at == std::string_view::npos ? written.substr(0, written.find('<')) : written)};
}

std::string strip_comments(const Node& name, const Source& source) {
    std::string text(source.get_text(name));
    std::replace(text.begin(), text.end(), '\'', '"'); // A computed name, as in `["a-b"]`.
    for (const Node* node = &name; node < name.after(); ++node)
        if (node->has(Tag::comment))
            text.replace(node->begin - name.begin, node->end - node->begin, node->end - node->begin, ' ');
    return text;
}

const Node& find_first_statement(const Node& body, std::string_view text) {
    const bool is_block = body.has(Tag::grouped) || text[body.begin] == '{';
    for (const Node& child : body.children())
        if (is_block && child.is_construct() && !child.has(Tag::documentation))
            return child.begin == body.begin && text[body.begin] == '{' ? find_first_statement(child, text) : child;
    return body;
}

/// Comments after the last token are no part of a unit, though Python's grammar puts them in its block.
std::uint32_t find_last_token_end(const Node& node, std::string_view text) {
    const Node* last = nullptr;
    std::uint32_t end_of_children = 0;
    for (const Node& child : node.children()) {
        last = child.has(Tag::comment) || child.begin == child.end ? last : &child;
        end_of_children = child.end;
    }
    if (last != nullptr && end_of_children == node.end)
        return find_last_token_end(*last, text);
    std::uint32_t end = node.end;
    while (end > node.begin && is_blank(text[end - 1]))
        --end;
    return end;
}

class UnitBuilder {
public:
    UnitBuilder(const Source& source, Node& root, Outline& outline)
        : m_source(source), m_spans(find_spans(root)), m_lines(source.text), m_outline(outline) {}

    void build_units() {
        m_outline.units.reserve(m_spans.size());
        for (const UnitSpan& span : m_spans)
            m_outline.units.push_back(build_unit(span));
    }

private:
    Unit build_unit(const UnitSpan& span) {
        const Header header = find_header(span);
        m_locals.resolve(m_source, span);
        Unit unit{{.kind = span.kind, .flags = header.flags}, {}, {}};
        unit.imports = find_imports(m_source, span);
        set_position(span, header, unit);
        inherit_from_outer(span, unit);
        set_name(span, header, unit);
        describe_header(m_source, header, unit);
        find_calls(m_source, span, m_locals, unit);
        derive_flags(unit);
        compute_fingerprints(m_source, span, header.body, m_locals, unit);
        if (unit.kind == UnitKind::import && !unit.has(UnitFlag::package))
            unit.header = hash_import_modifiers(m_source, span);
        unit.value_type = header.typed != nullptr ? type_symbol(m_source.get_text(*header.typed)) : 0;
        if (unit.value_type == 0 && unit.kind == UnitKind::field && header.body != nullptr)
            unit.value_type = infer_type(m_source, m_locals, *header.body);
        return unit;
    }

    void set_position(const UnitSpan& span, const Header& header, Unit& unit) const {
        unit.begin = span.first->begin;
        unit.end = find_last_token_end(*span.root, m_source.text);
        unit.line = m_lines.get_line(unit.begin);
        unit.end_line = m_lines.get_line(std::max(unit.begin + 1, unit.end) - 1);
        const bool has_body = unit.is_function() && header.body != nullptr;
        unit.body_line =
            has_body ? m_lines.get_line(find_first_statement(*header.body, m_source.text).begin) : unit.line;
    }

    void inherit_from_outer(const UnitSpan& span, Unit& unit) const {
        if (span.outer < 0 || span.root->is_detached_member())
            unit.set(UnitFlag::detached);
        if (span.outer < 0)
            return;
        const Unit& outer = m_outline.units[static_cast<std::size_t>(span.outer)];
        unit.parent = outer.kind == UnitKind::type ? span.outer : outer.parent;
        unit.owner = outer.kind == UnitKind::type ? outer.symbol : outer.owner;
        unit.scope = outer.has(UnitFlag::package) ? static_cast<Symbol>(mix(outer.scope, outer.symbol)) : outer.scope;
        if (outer.kind == UnitKind::type || (outer.kind == UnitKind::field && outer.symbol != 0))
            unit.name = outer.name + '.';
        else
            unit.name = outer.name.substr(0, outer.own_name_at);
        if (outer.has(UnitFlag::test_only))
            unit.set(UnitFlag::test_only);
        if (span.root->parent()->has(Tag::static_members))
            unit.set(UnitFlag::is_static);
    }

    void set_name(const UnitSpan& span, const Header& header, Unit& unit) {
        auto [types, own] = get_own_name(span, header, unit);
        if (header.owner != nullptr)
            types = simple_type_name(m_source.get_text(*header.owner));
        if (!types.empty()) {
            unit.name += types + '.';
            unit.owner = make_symbol(simple_type_name(types));
        }
        unit.own_name_at = static_cast<std::uint32_t>(unit.name.size());
        unit.symbol = own.empty() ? 0 : make_symbol(own);
        unit.name += !own.empty() ? own : unit.parent >= 0 ? "(initialiser)" : "(top level)";
        if (unit.kind == UnitKind::function && unit.symbol == unit.owner && m_source.language.is_preprocessed)
            unit.kind = UnitKind::constructor;
        if (unit.has(UnitFlag::package) && m_outline.package.empty() && !m_source.language.is_preprocessed)
            m_outline.package = own;
        set_declared_names(header, unit);
    }

    std::pair<std::string, std::string> get_own_name(const UnitSpan& span, const Header& header,
                                                     const Unit& unit) const {
        if (unit.kind == UnitKind::import && !unit.imports.empty()) {
            const Import& first = unit.imports.front();
            const bool has_member = unit.imports.size() == 1 && !first.member.empty();
            return {{},
                    first.module + (has_member && !first.module.ends_with('.') ? "." : "") +
                        (has_member ? first.member : "")};
        }
        const Node* node = !header.names.empty() ? header.names.front() : nullptr;
        if (unit.kind != UnitKind::statement && unit.kind != UnitKind::type && node == nullptr &&
            !m_locals.declared().empty())
            node = m_locals.declared().front();
        if (node == nullptr || (unit.kind == UnitKind::statement && node->parent() != span.root))
            return {{}, unit.kind == UnitKind::statement || unit.has(UnitFlag::package) ? "" : "(anonymous)"};
        const std::string written =
            unquote(node->has(Tag::string) ? m_source.get_text(*node) : strip_comments(*node, m_source));
        if (node->has(Tag::string) || !m_source.language.is_preprocessed || unit.has(UnitFlag::package))
            return {{}, node->has(Tag::typed) ? simple_type_name(m_source.get_text(*node)) : written};
        return split_qualified(written);
    }

    void set_declared_names(const Header& header, Unit& unit) const {
        if (!unit.is_function())
            for (const Import& import : unit.imports)
                if (import.name != 0)
                    unit.declares.push_back(import.name);
        if (unit.kind == UnitKind::import)
            return;
        if (unit.symbol != 0 && !unit.own_name().starts_with('(') &&
            (header.names.empty() || !header.names.front()->has(Tag::string)))
            unit.declares.push_back(unit.symbol);
        for (const auto* nodes : {&header.names, &m_locals.declared()})
            for (const Node* node : *nodes)
                if (node->has(Tag::identifier) && !unit.is_function())
                    unit.declares.push_back(make_symbol(m_source.get_text(*node)));
        sort_distinct(unit.declares);
    }

    static void derive_flags(Unit& unit) {
        if (unit.has(UnitFlag::fixture) || !unit.is_function())
            unit.flags &= ~static_cast<std::uint32_t>(UnitFlag::test_case);
        const bool runs_code =
            unit.kind == UnitKind::statement || (unit.kind == UnitKind::field && !unit.calls.empty());
        const bool registers = unit.has(UnitFlag::sequential) && unit.has(UnitFlag::implicit) &&
                               !unit.has(UnitFlag::fixture) && !unit.annotations.empty() && unit.parent < 0;
        if (runs_code || registers)
            unit.set(UnitFlag::ordered);
    }

    const Source& m_source;
    const std::vector<UnitSpan> m_spans;
    const LineIndex m_lines;
    Outline& m_outline;
    Locals m_locals;
};

} // namespace

void add_units(const Source& source, Node& root, Outline& outline) {
    UnitBuilder(source, root, outline).build_units();
}

} // namespace whichtests
