#pragma once

#include "git/repository.h"

#include <optional>
#include <vector>

namespace whichtests {

/// `head` and its ancestors, without `excluded` and its ancestors, parents before children. The order depends on the
/// commits alone. It ends where a shallow clone does; see Commit::shallow.
std::vector<Commit> list_commits_between(const Repository& repository, const std::optional<ObjectId>& excluded,
                                         const ObjectId& head);

/// Nothing if this clone shows no common ancestor.
std::optional<ObjectId> find_merge_base(const Repository& repository, const ObjectId& one, const ObjectId& other);

/// A commit counts as its own ancestor. False if this clone lacks either commit.
bool is_ancestor(const Repository& repository, const ObjectId& ancestor, const ObjectId& descendant);

} // namespace whichtests
