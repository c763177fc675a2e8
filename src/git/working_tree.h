#pragma once

#include "git/repository.h"

#include <unordered_map>

namespace whichtests {

struct WorkingFiles {
    /// Tracked and untracked files, with the ids that `git add` would give them. A file outside a sparse checkout
    /// counts as it is in the index, and a submodule with edits gets an id of its own.
    std::vector<FileEntry> files;
    /// The bytes that were hashed, for the retained files that differ from the index. Reading such a file again
    /// could find a later edit.
    std::unordered_map<ObjectId, std::string> edited;
};

/// Whether the bytes of `path` on disk can differ from its blob, as with `eol=crlf`.
bool has_checkin_filter(const Repository& repository, const std::string& path);

/// Opens no file below the absolute `excluded_directory`, which may be empty.
WorkingFiles scan_files(const Repository& repository, std::string_view excluded_directory,
                        bool (*should_retain)(std::string_view path, std::size_t size));

} // namespace whichtests
