#pragma once

#include "share/shared_storage.h"
#include "util/file_lock.h"

namespace whichtests {

/// Runs in refs/whichtests/runs-2 of a git remote, transferred by the git program with the user's credentials.
///
/// The ref names a commit whose tree has the files `version`, `runs`, `dropped` and `objects/xx/HASH`. A push adds a
/// commit, so that git sends only new objects. Removing an object starts a new history, which frees the space.
///
/// refs/whichtests/runs, of format 1, is read too. It is never written: releases that know only format 1 keep using
/// it, and their `gc` would delete the objects of format 2.
class RemoteRef final : public SharedStorage {
public:
    RemoteRef(const Repository& repository, std::string remote);

    SharedRuns read() override;
    bool replace(const SharedRuns& shared) override;

private:
    using BlobIds = std::unordered_map<Hash, ObjectId>;

    std::optional<ObjectId> fetch();
    SharedRuns read_ref(std::string_view name, const std::optional<ObjectId>& tip, BlobIds& blobs) const;
    ObjectId write_commit(const SharedRuns& shared);

    const Repository& m_repository;
    std::string m_remote;
    std::string m_format_1_local_ref;
    std::string m_local_ref;
    FileLock m_lock;
    std::optional<ObjectId> m_tip;
    BlobIds m_blobs;
    BlobIds m_format_1_blobs;
    int m_rejection_count = 0;
};

/// The remote that `git push` would use.
std::string get_default_remote(const Repository& repository);

} // namespace whichtests
