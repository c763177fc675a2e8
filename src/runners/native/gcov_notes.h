#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

struct NotedLine {
    std::uint32_t file = 0; ///< Into GcovNotes::files.
    std::uint32_t line = 0;
    auto operator<=>(const NotedLine&) const = default;
};

struct NotedFunction {
    std::string name; ///< Mangled.
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t end_line = 0;
    bool is_artificial = false; ///< Compiler-generated.
    std::uint32_t counter_count = 0;
    std::vector<NotedLine> foreign_lines; ///< Its code from outside its own lines, such as inlined functions.
};

/// A .gcno file, which describes one translation unit.
struct GcovNotes {
    int major_version = 0;
    std::string directory; ///< The compiler's working directory; empty if it is not recorded.
    std::vector<std::string> files;
    std::vector<NotedFunction> functions;
};

/// Reads the notes of GCC 4.7 or later and of Clang. Throws an Error if the bytes are not such notes.
GcovNotes decode_gcov_notes(std::string_view bytes);

} // namespace whichtests
