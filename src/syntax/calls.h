#pragma once

#include "syntax/locals.h"

namespace whichtests {

/// Null if the call has no receiver.
const Node* find_receiver(const Node& callee);
/// The node that names what a call calls: the last `@callee` before its arguments.
const Node* find_callee(const Node& call);

/// The type of an expression, as far as the unit's own text shows it; else 0.
Symbol infer_type(const Source& source, const Locals& locals, const Node& expression);

/// Sets the unit's calls, the outside variables in them, and those that it writes. Its owner must be set.
void find_calls(const Source& source, const UnitSpan& span, const Locals& locals, Unit& unit);

} // namespace whichtests
