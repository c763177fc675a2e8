#pragma once

#include "recording/recording.h"

#include <unordered_map>

namespace whichtests {

struct LocatedUnits {
    std::vector<std::uint32_t> units{};
    bool is_ambiguous = false; ///< The location fits several functions, or a function's header as well as its body.
};

/// Resolves recorders' locations to the unit indexes of a file that has an outline. The snapshot must outlive it.
class UnitLocator {
public:
    explicit UnitLocator(const Snapshot& snapshot) : m_snapshot(snapshot) {}

    /// Returns the units that ran if the code at `location` did. A lambda or local function resolves to its enclosing
    /// unit. Compiler-generated code, such as an implicit constructor, resolves to no function.
    LocatedUnits locate_units(FileId file, const CodeLocation& location);
    /// Returns the indexes of the closures of `unit`, which locate_units() gave for `location`, that it stands for.
    /// Without a column, closures that start or end on one line cannot be told apart.
    std::vector<std::uint32_t> locate_closures(UnitId unit, const CodeLocation& location);
    /// Returns the types with the name of `location` that contain its line. Without one, as for a type that a call or
    /// a function body creates, returns the innermost units that contain the line.
    std::vector<std::uint32_t> locate_types(FileId file, const CodeLocation& location) const;

private:
    struct Text {
        std::string content;
        std::vector<std::size_t> line_starts;
    };
    std::optional<std::size_t> get_offset(FileId file, const CodeLocation& location);

    const Snapshot& m_snapshot;
    std::unordered_map<std::uint32_t, Text> m_texts;
};

} // namespace whichtests
