#include "syntax/spans.h"

#include <optional>
#include <utility>

namespace whichtests {
namespace {

/// A member is a child of the root or of a `@members` node. Elsewhere only functions and types are units.
enum class Position { member, nested };

std::optional<UnitKind> get_unit_kind(const Node& node, Position position) {
    if (node.has(Tag::constructor))
        return UnitKind::constructor;
    if (node.has(Tag::function))
        return UnitKind::function;
    if (node.has(Tag::type))
        return UnitKind::type;
    if (position == Position::nested)
        return std::nullopt;
    if (node.has(Tag::prototype))
        return UnitKind::prototype;
    if (node.has_any(Tags(Tag::import, Tag::space)))
        return UnitKind::import;
    return node.has(Tag::field) ? std::optional(UnitKind::field) : std::nullopt;
}

/// The node itself or what it wraps. A wrapper of several definitions has none.
Node* find_definition(Node& node, Position position) {
    Node* wrapped = nullptr;
    if (node.has(Tag::wrapper) && !node.has(Tag::members)) {
        int count = 0;
        for (Node& child : node.children()) {
            if (Node* found = find_definition(child, position); found != nullptr && ++count == 1)
                wrapped = found;
        }
        wrapped = count == 1 ? wrapped : nullptr;
    }
    if (wrapped != nullptr)
        return wrapped;
    return get_unit_kind(node, position) ? &node : nullptr;
}

bool is_ignorable(const Node& node) {
    if (node.has(Tag::directive))
        return false;
    return !node.named || node.has_any(Tags(Tag::comment, Tag::documentation, Tag::ignore, Tag::condition));
}

/// `TEST_CASE("name") { ... }` is a call and a block to the grammar. The call says what the block is.
bool inherit_kind_from_prefix(const Node& prefix, Node& block) {
    if (!block.has(Tag::scope) || !prefix.has_any(Tags(Tag::function, Tag::space)))
        return false;
    block.tags.add(prefix.has(Tag::function) ? Tags(Tag::function, Tag::body) : Tags(Tag::space, Tag::members));
    return true;
}

class SpanFinder {
public:
    std::vector<UnitSpan> find(Node& root) {
        add_members(root, -1);
        return std::move(m_spans);
    }

private:
    void add_members(Node& container, std::int32_t outer) {
        Node* prefix = nullptr;
        Node* last_prefix = nullptr;
        const auto end_prefix = [&] {
            if (prefix != nullptr)
                add(*std::exchange(prefix, nullptr), *last_prefix, nullptr, outer);
        };
        for (Node& child : container.children()) {
            if (child.has(Tag::access))
                m_label = &child;
            // The examples in a docstring belong to the class that it documents.
            if (is_ignorable(child) || (child.has(Tag::documentation) && !child.has(Tag::comment) && outer >= 0))
                continue;
            if (child.has(Tag::prefix) || (child.has(Tag::comment) && child.has(Tag::directive))) {
                prefix = prefix != nullptr ? prefix : &child;
                last_prefix = &child;
            } else if (prefix != nullptr && inherit_kind_from_prefix(*last_prefix, child)) {
                add(*std::exchange(prefix, nullptr), child, &child, outer);
            } else if (Node* definition = find_definition(child, Position::member);
                       definition == nullptr && child.has(Tag::members)) {
                end_prefix();
                add_members(child, outer);
            } else {
                add(prefix != nullptr ? *std::exchange(prefix, nullptr) : child, child, definition, outer);
            }
        }
        end_prefix();
    }

    void add_nested(Node& node, std::int32_t outer, const Node* outer_definition) {
        if (node.has(Tag::members)) {
            add_members(node, outer);
            return;
        }
        for (Node& child : node.children()) {
            if (child.is_leaf() || child.has(Tag::prefix))
                continue;
            Node* definition =
                child.contains_node(*outer_definition) ? nullptr : find_definition(child, Position::nested);
            if (definition != nullptr)
                add(child, child, definition, outer);
            else
                add_nested(child, outer, outer_definition);
        }
    }

    void add(Node& first, Node& root, Node* definition, std::int32_t outer) {
        const UnitKind kind =
            definition != nullptr ? *get_unit_kind(*definition, Position::member) : UnitKind::statement;
        for (Node* node = &first; node <= &root; node += node->size)
            node->starts_unit = true;
        if (outer >= 0)
            m_spans[static_cast<std::size_t>(outer)].has_inner_units = true;
        m_spans.push_back({kind, &first, &root, definition != nullptr ? definition : &root, outer, false, m_label});
        if (kind == UnitKind::function || kind == UnitKind::constructor)
            return;
        const Node* outer_label = std::exchange(m_label, nullptr);
        add_nested(root, static_cast<std::int32_t>(m_spans.size()) - 1, m_spans.back().definition);
        m_label = outer_label;
    }

    std::vector<UnitSpan> m_spans;
    const Node* m_label = nullptr;
};

} // namespace

std::vector<UnitSpan> find_spans(Node& root) {
    return SpanFinder().find(root);
}

} // namespace whichtests
