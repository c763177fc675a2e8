#pragma once

#include "runners/native/elf_file.h"
#include "runners/native/gcov_notes.h"

#include <map>
#include <optional>

namespace whichtests {

/// The notes of one object file, with absolute paths.
struct ObjectNotes : GcovNotes {
    std::int64_t time = 0; ///< When it was compiled.
};

/// One object file's part of a binary.
struct LinkedObject {
    std::string source_name; ///< Without a directory.
    std::vector<std::uint32_t> counter_symbols{};
    const ObjectNotes* notes = nullptr;          ///< Null if it has no counters, or no notes match them.
    std::vector<const NotedFunction*> counted{}; ///< With notes, one for each of `counter_symbols`.
    std::uint64_t constructor_size = 0;          ///< In bytes, of the function that registers the counters.
    std::uint64_t destructor_size = 0;
    bool is_optimised = false;
};

/// Maps counter symbols to functions. Each .gcno file is read once.
class ObjectFinder {
public:
    std::vector<LinkedObject> list_objects(const ElfFile& binary);

private:
    const ObjectNotes* read_notes(const std::string& path);

    std::map<std::string, std::optional<ObjectNotes>> m_notes;
};

} // namespace whichtests
