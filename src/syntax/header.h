#pragma once

#include "syntax/locals.h"

namespace whichtests {

/// The marked nodes of a unit that lie outside its body.
struct Header {
    std::vector<const Node*> names;
    std::vector<const Node*> parameters;
    std::vector<const Node*> annotations;
    std::vector<const Node*> supertypes;
    const Node* owner = nullptr;
    const Node* typed = nullptr;
    const Node* body = nullptr; ///< For a field, its value.
    std::uint32_t flags = 0;
};

Header find_header(const UnitSpan& span);

/// The node that names a definition, or null.
const Node* find_first_name(const Node& definition);

/// Sets the unit's parameters, signature, annotations and supertypes.
void describe_header(const Source& source, const Header& header, Unit& unit);

} // namespace whichtests
