#include "cli/history_text.h"

namespace whichtests {

void note_missing_history(const Terminal& terminal, const History& history) {
    if (history.is_truncated())
        terminal.note("This clone is shallow, so earlier commits do not count. " + std::string(deepen_hint));
}

} // namespace whichtests
