#pragma once

#include "cli/terminal.h"
#include "history/history.h"

namespace whichtests {

/// Prints a note on stderr if a shallow clone hides earlier commits and their links.
void note_missing_history(const Terminal& terminal, const History& history);

} // namespace whichtests
