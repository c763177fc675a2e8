#include "syntax/header.h"

#include "syntax/words.h"

#include <algorithm>
#include <limits>

namespace whichtests {
namespace {

/// A parameter may be a field too, and an annotation's arguments say nothing of the unit.
void collect_inner_captures(const Node& node, Header& header) {
    for (const Node* inner = &node; inner < node.after(); ++inner) {
        if (inner->has(Tag::value)) {
            inner = inner->after() - 1;
            continue;
        }
        header.flags |= inner->flags;
        if (node.has(Tag::parameter) && inner->has(Tag::name))
            header.names.push_back(inner);
    }
}

/// `Test` for `@org.junit.Test(timeout = 5)`, and `test` for `#[tokio::test]`.
Symbol make_annotation_symbol(std::string_view text) {
    const std::size_t start = std::min(text.find_first_not_of("@#!["), text.size());
    return make_symbol(get_simple_type_name(text.substr(start, text.find_first_of("(=", start) - start)));
}

bool is_variadic(const Node& parameter) {
    return std::any_of(&parameter, parameter.after(), [](const Node& node) {
        return (node.flags & static_cast<std::uint32_t>(UnitFlag::variadic)) != 0;
    });
}

/// Go's `a, b int` is one node for two parameters.
std::size_t count_names(const Node& parameter) {
    std::size_t count = 0;
    for (const Node& child : parameter.children())
        count += child.has(Tag::local) && child.has(Tag::identifier) ? 1 : 0;
    return std::max<std::size_t>(count, 1);
}

void add_parameter(const Source& source, const Node& parameter, Unit& unit) {
    const Node* typed = parameter.child(Tag::typed);
    std::string type = typed != nullptr ? get_simple_type_name(source.get_text(*typed)) : "";
    if (!type.empty() && source.get_text(parameter).ends_with("[]") && typed->end != parameter.end)
        type += "[]";
    const bool variadic = is_variadic(parameter);
    const std::size_t count = count_names(parameter);
    if (source.language.has_overloads)
        unit.signature += (unit.parameters.empty() ? "" : ",") + type + (variadic ? "..." : "");
    unit.parameters.insert(unit.parameters.end(), count, get_type_symbol(type));
    if (!variadic && !parameter.has(Tag::optional) &&
        unit.parameters.size() < std::numeric_limits<std::uint16_t>::max())
        unit.required_parameters = static_cast<std::uint16_t>(unit.required_parameters + count);
}

} // namespace

Header find_header(const UnitSpan& span) {
    const bool is_function = span.kind == UnitKind::function || span.kind == UnitKind::constructor;
    Header header;
    span.walk([&](const Node& node) {
        if (node.has(Tag::body) || (node.has(Tag::value) && span.kind == UnitKind::field)) {
            header.body = &node;
            return false;
        }
        header.flags |= node.flags;
        if (&node == span.definition && node.has(Tag::typed)) // C's `struct a {...} b;` defines its own type.
            return true;
        if (node.has(Tag::name))
            header.names.push_back(&node);
        if (node.has(Tag::supertype))
            header.supertypes.push_back(&node);
        if (node.has(Tag::owner) && header.owner == nullptr)
            header.owner = &node;
        if (node.has(Tag::typed) && header.typed == nullptr)
            header.typed = &node;
        if (node.has(Tag::annotation))
            header.annotations.push_back(&node);
        else if (node.has(Tag::parameter))
            header.parameters.push_back(&node);
        else
            return !node.has_any(Tags(Tag::name, Tag::supertype, Tag::typed, Tag::self)) &&
                   (is_function || !node.has(Tag::value));
        collect_inner_captures(node, header);
        return false;
    });
    return header;
}

const Node* find_first_name(const Node& definition) {
    for (const Node* node = &definition; node < definition.after(); ++node)
        if (node->has_any(Tags(Tag::name, Tag::local)) && node->has(Tag::identifier))
            return node;
    return nullptr;
}

void describe_header(const Source& source, const Header& header, Unit& unit) {
    for (const Node* parameter : header.parameters)
        if (!parameter->has(Tag::self))
            add_parameter(source, *parameter, unit);
    for (const Node* supertype : header.supertypes)
        unit.supertypes.push_back(make_symbol(get_simple_type_name(source.get_text(*supertype))));
    for (const Node* annotation : header.annotations) {
        unit.annotations.push_back(make_annotation_symbol(source.get_text(*annotation)));
        if (!annotation->has(Tag::plain) && !unit.has(UnitFlag::test_case))
            unit.set(UnitFlag::implicit);
    }
}

} // namespace whichtests
