#pragma once

#include "model/unit.h"
#include "syntax/tag.h"

#include <string_view>

namespace whichtests {

/// What the captures of a query put on a node.
struct Captures {
    Tags tags;
    std::uint32_t flags = 0; ///< For the unit whose header holds the node.
    Symbol type = 0;         ///< Of a literal.
};

/// The children of a node, for a range-based `for`.
template <class Item>
struct Siblings {
    struct Iterator {
        Item* node;
        Item& operator*() const { return *node; }
        void operator++() { node += node->size; }
        bool operator!=(Iterator other) const { return node != other.node; }
    };
    Iterator begin() const { return {first}; }
    Iterator end() const { return {stop}; }
    Item* first;
    Item* stop;
};

/// A node of a syntax tree. All nodes of a file lie in one array, each followed by its descendants.
struct Node : Captures {
    std::uint16_t kind = 0;
    std::uint16_t field = 0;
    std::uint32_t size = 1;            ///< Itself and its descendants.
    std::uint32_t parent_distance = 0; ///< How many nodes before it its parent lies; 0 for the root.
    std::uint32_t begin = 0;           ///< Byte offsets.
    std::uint32_t end = 0;
    std::uint32_t variable = 0; ///< For an identifier that names a local, its number in the unit, from 1.
    bool named = false;
    bool is_error = false;    ///< It is a syntax error, or stands for a missing token.
    bool starts_unit = false; ///< It is the root or a prefix of a unit.

    bool has(Tag tag) const { return tags.has(tag); }
    bool has_any(Tags expected) const { return tags.has_any(expected); }
    bool is_leaf() const { return size == 1; }
    /// Neither punctuation, a keyword nor a comment.
    bool is_construct() const { return named && !has(Tag::comment); }
    std::string_view text(std::string_view source) const { return {source.data() + begin, end - begin}; }

    /// The first node that is not one of its descendants.
    const Node* after() const { return this + size; }
    bool contains_node(const Node& other) const { return this <= &other && &other < after(); }
    const Node* parent() const { return parent_distance == 0 ? nullptr : this - parent_distance; }
    Siblings<const Node> children() const { return {this + 1, this + size}; }
    Siblings<Node> children() { return {this + 1, this + size}; }

    /// A member whose position is no part of its meaning.
    bool is_detached_member() const { return parent()->has(Tag::members) && !has(Tag::positional); }

    /// The first child with a tag, or null.
    const Node* child(Tag tag) const {
        for (const Node& candidate : children())
            if (candidate.has(tag))
                return &candidate;
        return nullptr;
    }
};

} // namespace whichtests
