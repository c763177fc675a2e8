#pragma once

#include "git/repository.h"

#include <vector>

namespace whichtests {

/// The source files in which a commit differs from its parents. For a merge these are the files that differ from
/// every parent: it took the others from a branch as they were.
struct CommitEdits {
    std::vector<std::vector<FileVersion>> before; ///< For each parent; one empty list for a root commit.
    std::vector<FileVersion> after;
};

/// Reads trees only, so the files have no outlines yet. Leaves out those that are generated or vendored by their path.
CommitEdits read_commit_edits(const Repository& repository, const Commit& commit, const RoleClassifier& roles);

inline bool is_mined(Role role) {
    return role == Role::production || role == Role::test;
}

} // namespace whichtests
