#pragma once

#include "formats/path_matcher.h"

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace whichtests {

struct CodeOrigin {
    std::vector<FileId> files{}; ///< None, one, or a tie.
    bool is_untraceable = false; ///< An ignored script, which a build may have generated from any file.
};

/// Resolves the paths in a recording to files of the repository, by the state of the disk just after the run.
class FileLocator {
public:
    FileLocator(const Snapshot& snapshot, const std::string& root);

    const CodeOrigin& locate_code(const std::string& path, const std::string& hint);
    /// Returns the root-relative paths that a read of `path` depends on. A build's copy resolves to its source.
    const std::vector<std::string>& locate_read(const std::string& path);
    /// Like locate_read(), but a path of the snapshot gets a trailing "/": only its existence counts.
    std::vector<std::string> locate_existence_check(const std::string& path);
    std::vector<std::string> locate_listing(const std::string& path) const;
    /// Returns the results of locate_read() that are not in the snapshot, with their current blob if they exist.
    std::vector<FileEntry> get_ignored_inputs() const;
    /// Returns the source files whose installed copy ran and differs from them.
    const std::vector<FileId>& get_stale_files() const { return m_stale_files; }

private:
    std::optional<std::string> get_relative_path(const std::string& path) const;
    CodeOrigin resolve_code_path(const std::string& path, const std::string& hint);
    std::vector<std::string> resolve_read_path(const std::string& path);
    std::vector<FileId> find_originals(const std::string& copy) const;

    const Snapshot& m_snapshot;
    std::string m_root;
    PathMatcher m_matcher;
    std::unordered_map<std::string, CodeOrigin> m_code;
    std::unordered_map<std::string, std::vector<std::string>> m_reads;
    std::map<std::string, ObjectId> m_ignored;
    std::vector<FileId> m_stale_files;
};

} // namespace whichtests
