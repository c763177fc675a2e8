#pragma once

#include "syntax/tree.h"

namespace whichtests {

/// The grammars skip a line break wherever they expect none, and accept any indentation. This applies the language's
/// real rules to `nodes`: it sets Node::is_error on each token that violates them, and Tag::after_line_break on each
/// `@same_line` node that starts a line.
void check_line_breaks(const Source& source, std::vector<Node>& nodes);

} // namespace whichtests
