#pragma once

#include "syntax/spans.h"
#include "syntax/tree.h"

#include <tuple>
#include <vector>

namespace whichtests {

struct Local {
    Symbol name = 0;
    std::string_view text;
    const Node* scope = nullptr;
    const Node* declaration = nullptr; ///< What holds its type and first value; may be null.
    std::uint32_t visible_from = 0;    ///< A byte offset.
    bool is_name_significant = false;  ///< Its name matters, so a rename is a change.
    bool is_self = false;
    bool is_global = false; ///< It only says that the name is not local in this scope.
    bool is_outer = false;  ///< With `is_global`: the name is a local of a scope further out.
    bool is_parameter = false;
};

/// Finds the local variables of a unit, and sets Node::variable on the identifiers that name them.
///
/// A local has a significant name where its name is observable, and also where the unit uses the same name for
/// something that is not local. So a use that the scope rules miss makes a rename relevant rather than hiding a fault.
class Locals {
public:
    void resolve(const Source& source, const UnitSpan& span);

    const Local& get_local(const Node& identifier) const { return m_locals[identifier.variable - 1]; }
    const Local& get_local(std::uint32_t variable) const { return m_locals[variable - 1]; }
    std::size_t count() const { return m_locals.size(); }
    /// The number of the local that a name means at a node, or 0.
    std::uint32_t find(Symbol name, const Node& at) const;
    /// The identifiers that the unit defines outside any scope of its own.
    const std::vector<const Node*>& declared() const { return m_declared; }

private:
    void define_pattern(Node& pattern, const Node& definition);
    void define(Node& identifier, const Node& definition);
    const Node* find_scope(const Node& definition) const;
    void drop_nonlocals();
    void resolve_uses();

    const Source* m_source = nullptr;
    const UnitSpan* m_span = nullptr;
    std::vector<Local> m_locals;
    std::vector<std::tuple<Symbol, const Node*, std::uint32_t>> m_by_name; ///< Sorted: name, scope and number.
    std::vector<Symbol> m_significant_names;
    std::vector<const Node*> m_declared;
};

} // namespace whichtests
