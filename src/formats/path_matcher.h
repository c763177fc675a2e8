#pragma once

#include "model/snapshot.h"

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace whichtests {

/// Finds a snapshot's files by paths that other tools and machines wrote: "shop/Cart.java", "D:\a\core\Cart.cs", a Go
/// import path. One path must be whole trailing segments of the other. The snapshot must outlive the matcher.
class PathMatcher {
public:
    /// `root` is the work tree, or empty. An absolute path below it means that very file and no other.
    PathMatcher(const Snapshot& snapshot, std::string root);

    /// The files that fit best: none, one, or a tie. `hint` is a directory, archive or module that the code came from.
    /// Of files that it does not tell apart, one whose whole path is `path` wins.
    std::vector<FileId> find(std::string_view path, std::string_view hint = {}) const;

    /// The files that share the most trailing segments with `path`, for callers that break ties themselves.
    std::vector<FileId> find_candidates(std::string_view path) const;
    /// Those of `files` that lie closest to `hint`.
    std::vector<FileId> select_closest(const std::vector<FileId>& files, std::string_view hint) const;
    /// The path from the root that a Go import path stands for, by the go.mod files.
    std::optional<std::string> resolve_import_path(std::string_view path) const;

private:
    std::vector<FileId> find_by_file_name(std::string_view path) const;
    std::vector<FileId> find_by_trailing_segments(std::string_view path) const;
    std::vector<FileId> find_by_package_clause(std::string_view path) const;
    std::string_view make_relative(std::string_view path) const;

    const Snapshot& m_snapshot;
    std::string m_root;
    std::unordered_map<std::string, std::vector<FileId>> m_by_name; ///< In lower case.
    std::vector<std::pair<std::string, std::string>> m_go_modules;  ///< Name and directory, longest name first.
};

/// Whether a file's language compiles to JVM classes.
bool is_jvm_source(std::string_view path);

/// Whether a normal path is absolute on any operating system.
bool is_absolute_anywhere(std::string_view path);

} // namespace whichtests
