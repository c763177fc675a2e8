#include "syntax/fingerprint.h"

#include "syntax/header.h"
#include "syntax/literals.h"
#include "syntax/qualifiers.h"
#include "syntax/token_hasher.h"
#include "syntax/words.h"
#include "util/text.h"

#include <algorithm>
#include <utility>

namespace whichtests {
namespace {

constexpr Hash end_of_node = 2;
constexpr Hash any_tuple = 3;
constexpr Hash line_break = 4;
constexpr Tags ignored_tags(Tag::comment, Tag::documentation, Tag::ignore);
/// Most nodes have none of these, and skip read_special().
constexpr Tags special_tags(Tag::comment, Tag::documentation, Tag::ignore, Tag::string, Tag::markup, Tag::raw,
                            Tag::number, Tag::access);

const Node* find_next_token_sibling(const Node& node) {
    const Node* stop = node.parent()->after();
    const Node* next = node.after();
    while (next < stop && next->has(Tag::comment))
        next = next->after();
    return next < stop ? next : nullptr;
}

class TokenReader {
public:
    TokenReader(const Source& source, const UnitSpan& span, const Node* body, const Locals& locals, Unit& unit)
        : m_source(source), m_span(span), m_body(body), m_locals(locals), m_unit(unit), m_hasher(unit),
          m_qualifiers(source, body, locals, unit), m_numbers(locals.count() + 1) {}

    void read_unit() {
        read_conditions();
        if (m_span.label != nullptr)
            m_hasher.add_token(hash_bytes(m_source.get_text(*m_span.label)));
        for (const Node* node = m_span.first; node <= m_span.root; node = node->after())
            read(*node);
        m_hasher.finish();
        m_qualifiers.finish();
    }

private:
    /// A unit under `#if` depends on the condition, and on the branch that it is in.
    void read_conditions() {
        for (const Node* node = m_span.root->parent(); node != nullptr; node = node->parent()) {
            if (!node->has(Tag::branch) || node->has(Tag::flat))
                continue;
            m_hasher.add_token(m_source.kinds[node[1].kind]);
            for (const Node& child : node->children())
                if (child.has(Tag::condition))
                    m_hasher.add_raw_code(m_source.get_text(child));
        }
    }

    void read(const Node& node) {
        if (m_span.is_inner_unit(node)) {
            read_inner_unit(node);
        } else if (&node == m_body) {
            const TokenHasher::Part outer = m_hasher.enter(TokenHasher::Part::body);
            read_own(node);
            m_hasher.enter(outer);
        } else {
            read_own(node);
        }
    }

    void read_own(const Node& node) {
        if (node.has(Tag::after_line_break))
            m_hasher.add_structure(line_break);
        if (node.has(Tag::identifier))
            read_identifier(node);
        else if (node.has_any(special_tags) && !node.has(Tag::keep))
            read_special(node);
        else if (node.is_leaf())
            read_leaf(node);
        else
            read_branch(node);
    }

    /// Members come and go without a change to their type, unless their position is part of their meaning.
    void read_inner_unit(const Node& node) {
        if (node.has_any(Tags(Tag::comment, Tag::prefix)) || node.is_detached_member())
            return;
        const Node* name = find_first_name(node);
        m_hasher.add_mention(name != nullptr ? m_source.get_text(*name) : "");
    }

    void read_special(const Node& node) {
        const std::string_view text = m_source.get_text(node);
        if (node.has(Tag::documentation) && !node.has(Tag::comment))
            m_unit.docstring = mix(m_unit.docstring, hash_docstring(text));
        if (node.has(Tag::raw))
            m_hasher.add_raw_code(text);
        else if (node.has(Tag::directive))
            read_directive(node);
        else if (node.has_any(ignored_tags))
            return;
        else if (node.has(Tag::string))
            read_string(node);
        else if (node.has(Tag::markup))
            read_markup(node);
        else if (node.has(Tag::number))
            m_hasher.add_token(mix(m_source.kinds[node.kind], hash_number(text)));
        else
            m_hasher.add_access(remove_whitespace(text));
    }

    void read_directive(const Node& node) {
        const std::string_view text = m_source.get_text(node);
        if (node.has(Tag::documentation))
            m_unit.set(UnitFlag::doctest);
        std::string& value = m_hasher.get_string_buffer("directive");
        if (!node.has(Tag::comment))
            value += extract_doctests(text);
        else
            for (const std::string_view line : split_lines(text))
                (value += trim(line)) += '\n';
    }

    void read_identifier(const Node& node) {
        const std::string_view name = m_source.get_text(node);
        if (node.has(Tag::shorthand)) {
            m_qualifiers.add_label();
            m_hasher.add_mention(name);
        }
        if (node.variable != 0)
            m_qualifiers.add_local(node);
        else
            m_qualifiers.add_identifier(node);
        if (node.variable != 0)
            read_local(node.variable);
        else if (node.has(Tag::string))
            m_hasher.add_mention(unquote(name));
        else if (const Node* dot = find_following_dot(node)) {
            m_hasher.add_qualifier(name);
            m_qualifier_dot = dot;
        } else
            m_hasher.add_mention(name);
    }

    const Node* find_following_dot(const Node& identifier) const {
        const Node* next = identifier.has(Tag::receiver) ? find_next_token_sibling(identifier) : nullptr;
        return next != nullptr && (m_source.get_text(*next) == "." || m_source.get_text(*next) == "::") ? next
                                                                                                        : nullptr;
    }

    void read_local(std::uint32_t variable) {
        const Local& local = m_locals.get_local(variable);
        std::uint32_t& number = m_numbers[variable];
        // The parameters of a test name the fixtures that it uses.
        if (local.is_name_significant && local.is_parameter &&
            (m_unit.has(UnitFlag::test_case) || m_unit.has(UnitFlag::fixture))) {
            m_hasher.add_mention(local.text);
            return;
        }
        if (number == 0)
            number = ++m_last_number;
        m_hasher.add_local(local.is_name_significant ? mix(number, local.name) : number, local.name);
    }

    void read_leaf(const Node& node) {
        const std::string_view text = m_source.get_text(node);
        if (&node == m_qualifier_dot)
            m_hasher.add_qualifier_dot();
        else if (text.empty() || (is_whitespace(text.front()) && !node.named) ||
                 (text == "," && is_optional_comma(node)))
            return;
        else if (text.front() == '#' && text.size() > 1)
            m_hasher.add_token(hash_bytes(remove_whitespace(text)));
        else
            m_hasher.add_token(hash_bytes(text));
    }

    /// The first comma of a tuple is what makes it one.
    bool is_optional_comma(const Node& comma) const {
        if (comma.has(Tag::keep))
            return false;
        const Node& list = *comma.parent();
        if (list.has(Tag::members))
            return true;
        const Node* next = find_next_token_sibling(comma);
        if (list.has(Tag::tuple)) {
            for (const Node& child : list.children())
                if (m_source.get_text(child) == ",")
                    return &child != &comma && (next == nullptr || !next->named);
        }
        return next != nullptr && next->end == next->begin + 1 &&
               contains(m_source.language.trailing_comma_closers, m_source.get_text(*next));
    }

    void read_branch(const Node& node) {
        const bool transparent = node.has(Tag::transparent) && !node.has(Tag::keep);
        const bool structured = node.has(Tag::grouped) || (m_source.language.has_significant_layout && !transparent &&
                                                           !node.has_any(Tags(Tag::flat, Tag::members)));
        if (structured)
            m_hasher.add_structure(node.has(Tag::tuple) && node.has(Tag::grouped) ? any_tuple
                                                                                  : m_source.kinds[node.kind]);
        if (node.has(Tag::unordered))
            read_sorted_children(node);
        else
            read_children(node, transparent);
        if (structured)
            m_hasher.add_structure(end_of_node);
    }

    void read_children(const Node& node, bool without_punctuation) {
        std::uint32_t position = node.begin;
        for (const Node& child : node.children()) {
            read_gap(position, child.begin);
            position = child.end;
            if (child.named || !without_punctuation)
                read(child);
        }
        read_gap(position, node.end);
    }

    /// Between nodes is whitespace, or text that the grammar or a repair hides.
    void read_gap(std::uint32_t begin, std::uint32_t end) {
        std::string_view gap = m_source.text.substr(begin, end - std::min(begin, end));
        while (!gap.empty()) {
            if (is_whitespace(gap.front()) || gap.front() == ';' || gap.front() == '\\')
                gap.remove_prefix(1);
            else if (gap.starts_with(m_source.language.line_comment))
                gap.remove_prefix(std::min(gap.find('\n'), gap.size()));
            else
                m_hasher.add_raw_code(std::exchange(gap, {}));
        }
    }

    void read_sorted_children(const Node& node) {
        std::vector<const Node*> children;
        for (const Node& child : node.children())
            if (child.named || is_word_byte(m_source.text[child.begin]))
                children.push_back(&child);
        // Annotations keep their order, ahead of the rest.
        const auto key = [&](const Node* child) {
            return child->has(Tag::annotation) ? std::string_view() : get_leading_word(m_source.get_text(*child));
        };
        std::ranges::stable_sort(children, [&](auto left, auto right) { return key(left) < key(right); });
        for (const Node* child : children)
            read(*child);
    }

    void read_string(const Node& node) {
        StringParts parts = split_string(m_source.get_text(node));
        if (node.has(Tag::plain))
            parts.prefix.clear();
        if (node.has(Tag::indented) && parts.content.find('\n') != std::string_view::npos) {
            append_content(m_hasher.get_string_buffer(parts.prefix), strip_indentation(parts.content), parts);
            return;
        }
        std::string_view rest = parts.content;
        for (const Node& child : node.children()) {
            const char* start = m_source.get_text(child).data();
            if (!child.has(Tag::interpolation) || start < rest.data())
                continue;
            const auto offset = static_cast<std::size_t>(start - rest.data());
            read_string_segment(rest.substr(0, offset), parts, node);
            read(child);
            rest.remove_prefix(std::min(rest.size(), offset + child.end - child.begin));
        }
        read_string_segment(rest, parts, node);
    }

    void read_string_segment(std::string_view piece, const StringParts& parts, const Node& literal) {
        const std::string_view placeholder = m_source.language.format_placeholder;
        while (literal.has(Tag::format)) {
            const std::size_t at = piece.find(placeholder);
            if (at == std::string_view::npos)
                break;
            const bool escaped = (at > 0 && piece[at - 1] == '\\') || piece.substr(at).starts_with("{{");
            const std::size_t length = piece.substr(at).starts_with("{{") ? at + 2 : at + 1;
            append_content(m_hasher.get_string_buffer(parts.prefix), piece.substr(0, length), parts);
            piece.remove_prefix(length);
            const std::string_view name = escaped ? std::string_view() : get_leading_word(piece);
            if (const std::uint32_t variable = m_locals.find(make_symbol(name), literal))
                read_local(variable);
            else if (!name.empty())
                m_hasher.add_mention(name);
            piece.remove_prefix(name.size());
        }
        append_content(m_hasher.get_string_buffer(parts.prefix), piece, parts);
    }

    /// All that lies between the `@interpolation` children is text, even where the grammar has no node for it.
    void read_markup(const Node& node) {
        std::uint32_t position = node.begin;
        for (const Node& child : node.children()) {
            if (!child.has(Tag::interpolation))
                continue;
            const std::string value = normalize_markup(m_source.text.substr(position, child.begin - position));
            if (!value.empty())
                m_hasher.get_string_buffer({}) += value;
            read(child);
            position = child.end;
        }
    }

    const Source& m_source;
    const UnitSpan& m_span;
    const Node* m_body;
    const Locals& m_locals;
    Unit& m_unit;
    TokenHasher m_hasher;
    QualifierReader m_qualifiers;
    std::vector<std::uint32_t> m_numbers; ///< For each local, its rank by first appearance.
    std::uint32_t m_last_number = 0;
    const Node* m_qualifier_dot = nullptr;
};

} // namespace

void compute_fingerprints(const Source& source, const UnitSpan& span, const Node* body, const Locals& locals,
                          Unit& unit) {
    TokenReader(source, span, body, locals, unit).read_unit();
}

Hash hash_closure(const Source& source, const Node& closure) {
    Hash hash = 0;
    for (const Node* node = &closure + 1; node < closure.after();) {
        const bool is_skipped = node->has_any(ignored_tags) || node->has(Tag::nested);
        const bool is_token = node->is_leaf() || node->has(Tag::string);
        if (!is_skipped)
            hash = is_token ? hash_bytes(source.get_text(*node), hash) : mix(hash, source.kinds[node->kind]);
        if (node->has(Tag::grouped)) // Indentation moves a statement out of a block without changing a token.
            for (const Node& child : node->children())
                hash = child.is_construct() && !child.has_any(ignored_tags) ? mix(hash, end_of_node) : hash;
        node += is_skipped || is_token ? node->size : 1;
    }
    return hash;
}

} // namespace whichtests
