#pragma once

#include "syntax/spans.h"
#include "syntax/tree.h"

namespace whichtests {

/// What the `@import` nodes of a span bring in, also those within a function or a statement.
std::vector<Import> find_imports(const Source& source, const UnitSpan& span);

/// A hash of what an import says besides its names, such as `static`, `type` or an attribute.
Hash hash_import_modifiers(const Source& source, const UnitSpan& span);

} // namespace whichtests
