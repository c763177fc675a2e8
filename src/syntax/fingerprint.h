#pragma once

#include "syntax/locals.h"

namespace whichtests {

/// Reads the tokens of a span into the unit's hashes, mentions and string words. `body` may be null.
/// The unit's kind and flags must be set.
void compute_fingerprints(const Source& source, const UnitSpan& span, const Node* body, const Locals& locals,
                          Unit& unit);

/// Hashes the tokens of a `@nested` node, without comments and without the `@nested` nodes within it.
Hash hash_closure(const Source& source, const Node& closure);

} // namespace whichtests
