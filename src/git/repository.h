#pragma once

#include "model/commit.h"
#include "model/snapshot.h"
#include "util/process.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct git_repository;

namespace whichtests {

/// The next step for an Error that a shallow clone caused.
constexpr std::string_view deepen_hint =
    "Fetch the history with `git fetch --unshallow` (in GitHub Actions, fetch-depth: 0; in GitLab, GIT_DEPTH: 0).";

/// A path whose content differs between two trees. `before.blob` or `after.blob` is none if it was added or deleted.
struct FileEdit {
    FileEntry before;
    FileEntry after;
};

/// A git repository, read through libgit2. One thread may use it at a time; reopen() gives another thread its own.
class Repository {
public:
    /// Finds the repository that holds `directory`.
    explicit Repository(const std::string& directory);
    ~Repository();
    Repository(const Repository&) = delete;
    Repository& operator=(const Repository&) = delete;
    std::unique_ptr<Repository> reopen() const;

    /// The work tree, absolute and without a final `/`. Empty for a bare repository.
    const std::string& root() const { return m_root; }
    /// The git directory that all linked worktrees share.
    const std::string& common_directory() const { return m_common_directory; }
    bool is_shallow() const { return !m_shallow.empty(); }
    bool is_partial() const { return m_partial; }

    /// Nothing before the first commit.
    std::optional<ObjectId> head() const;
    /// The short name of the branch that is checked out; empty on a detached head.
    std::string branch() const;
    /// The full name that a symbolic reference points to; empty for any other.
    std::string symbolic_target(const std::string& reference) const;
    /// The sorted full names that match a pattern such as "refs/heads/*".
    std::vector<std::string> references(const std::string& pattern) const;
    std::optional<ObjectId> try_resolve(const std::string& revision) const;
    /// Throws an Error that says what to do, also where a shallow clone is the cause.
    ObjectId resolve(const std::string& revision) const;
    std::optional<std::string> config(const std::string& key) const;

    Commit commit(const ObjectId& id) const;
    /// The files of a tree, sorted by path.
    std::vector<FileEntry> files(const ObjectId& tree) const;
    /// What differs between two trees, either of which may be none. Equal subtrees are not read.
    std::vector<FileEdit> edits(const ObjectId& old_tree, const ObjectId& new_tree) const;
    bool has_object(const ObjectId& id) const;
    /// The bytes as committed. A partial clone fetches them if it must.
    std::string blob(const ObjectId& id) const;
    /// In a partial clone, fetches those of the blobs that are missing, in one request.
    void fetch_missing(std::span<const ObjectId> blobs) const;

    /// An invocation of git with `arguments` on this repository.
    Invocation git(std::vector<std::string> arguments) const;
    /// Runs git and returns its output. Throws an Error with git's message if it fails.
    std::string run_git(std::vector<std::string> arguments, std::string_view input = {}) const;
    git_repository* handle() const { return m_handle; }

private:
    git_repository* m_handle = nullptr;
    std::string m_root;
    std::string m_git_directory;
    std::string m_common_directory;
    std::vector<ObjectId> m_shallow;
    bool m_partial = false;
};

/// The blob id of `bytes`.
ObjectId hash_blob(std::string_view bytes);

} // namespace whichtests
