#pragma once

#include "model/snapshot.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace whichtests {

struct LexicalToken {
    enum class Kind : std::uint8_t { name, number, string, comment, mark };
    Kind kind = Kind::mark;
    std::string_view text; ///< A string's is without its quotes.
    Symbol symbol = 0;
};

/// Reads each file of a snapshot once, when a unit in it is first asked for.
class SourceReader {
public:
    explicit SourceReader(const Snapshot& snapshot) : m_snapshot(snapshot) {}

    /// The tokens of a unit, without those of its members; none for an empty reference. They live as long as the
    /// reader.
    std::vector<LexicalToken> read_tokens(const UnitRef& unit_ref);

private:
    const Snapshot& m_snapshot;
    std::unordered_map<std::string, std::string> m_texts;
};

} // namespace whichtests
