#pragma once

#include "syntax/node.h"

#include <vector>

namespace whichtests {

/// The nodes of one unit: the siblings from `first` to `root` with their descendants, less the units within.
struct UnitSpan {
    UnitKind kind = UnitKind::statement;
    Node* first = nullptr;      ///< Its first prefix, such as a Rust attribute, or else `root`.
    Node* root = nullptr;       ///< May be a wrapper, such as `export`, around `definition`.
    Node* definition = nullptr; ///< The node that has the kind's tag.
    std::int32_t outer = -1;    ///< The span around it.
    bool has_inner_units = false;
    const Node* label = nullptr; ///< The last one above it among the members, such as `private:`.

    const Node* stop() const { return root->after(); }
    /// Whether a node between `first` and stop() starts a unit within this one.
    bool is_inner_unit(const Node& node) const { return node.starts_unit && &node > root; }

    /// Calls `visit(node)` on its own nodes in order, and passes over the descendants where that returns false.
    template <class Visit>
    void walk(const Visit& visit) const {
        for (Node* node = first; node < stop();)
            node += !is_inner_unit(*node) && visit(*node) ? 1 : node->size;
    }
};

/// Divides a tree with captures into units, by position. Nothing within a function is a unit of its own.
std::vector<UnitSpan> find_spans(Node& root);

} // namespace whichtests
