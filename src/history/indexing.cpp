#include "history/indexing.h"

#include "git/ancestry.h"
#include "history/index_cache.h"
#include "history/mining.h"

#include <algorithm>
#include <unordered_set>

namespace whichtests {
namespace {

/// Appending this many cached records is still cheaper than writing a checkpoint.
constexpr std::size_t commits_between_checkpoints = 32;

/// Marks the last commit of a log and its chain of first parents.
std::vector<bool> mark_first_parent_chain(const Log& log) {
    std::vector<bool> first_parent_chain(log.size());
    for (std::uint32_t commit = log.size() - 1; log.size() > 0; commit = log.get_parents(commit).front()) {
        first_parent_chain[commit] = true;
        if (log.get_parents(commit).empty())
            break;
    }
    return first_parent_chain;
}

/// Truncates a log to the newest commit that is on both its own first-parent chain and that of `head`. Returns the
/// commits of the latter that come after it, newest first.
std::vector<Commit> truncate_to_fork_point(Log& log, const Repository& repository, const ObjectId& head) {
    const std::vector<bool> first_parent_chain = mark_first_parent_chain(log);
    std::vector<Commit> newer;
    std::uint32_t kept = 0;
    for (ObjectId id = head; !id.is_none();) {
        if (const auto known = log.find(id); known && first_parent_chain[*known]) {
            kept = *known + 1;
            break;
        }
        const Commit& commit = newer.emplace_back(repository.commit(id));
        id = commit.parents.empty() ? ObjectId{} : commit.parents.front();
    }
    log.truncate(kept);
    return newer;
}

/// The commits of a first-parent chain, newest first, together with all that they merge and the log lacks. Each comes
/// after the ancestors of its first parent, then those of its second. So the order up to a commit of that chain is the
/// order of that commit's own history, which is what lets a checkpoint be truncated and extended.
std::vector<Commit> sort_in_log_order(std::vector<Commit> pending, const Log& log, const Repository& repository) {
    std::unordered_set<ObjectId> seen;
    for (const Commit& commit : pending)
        seen.insert(commit.id);
    std::vector<Commit> ordered;
    while (!pending.empty()) {
        const std::vector<ObjectId>& parents = pending.back().parents;
        const auto unseen =
            std::ranges::find_if(parents, [&](const ObjectId& id) { return !log.find(id) && seen.insert(id).second; });
        if (unseen != parents.end()) {
            pending.push_back(repository.commit(*unseen));
        } else {
            ordered.push_back(std::move(pending.back()));
            pending.pop_back();
        }
    }
    return ordered;
}

void extend_log(Log& log, const std::vector<Commit>& commits, Workspace& workspace, const IndexCache& cache) {
    std::vector<CommitRecord> records(commits.size());
    std::vector<const Commit*> missing;
    for (std::size_t index = 0; index < commits.size(); ++index) {
        if (commits[index].shallow)
            continue;
        if (std::optional<CommitRecord> cached = cache.load_record(commits[index].id))
            records[index] = std::move(*cached);
        else
            missing.push_back(&commits[index]);
    }
    mine_commits(workspace, missing, [&](std::span<const Commit* const> mined, std::span<CommitRecord> results) {
        cache.save_records(mined, results);
        for (std::size_t index = 0; index < mined.size(); ++index)
            records[static_cast<std::size_t>(mined[index] - commits.data())] = std::move(results[index]);
    });
    for (std::size_t index = 0; index < commits.size(); ++index)
        log.append(commits[index], records[index]);
}

} // namespace

Log index_whole_history(Workspace& workspace, const ObjectId& head) {
    const IndexCache cache(workspace);
    Log log = cache.load_checkpoint();
    const std::size_t saved = log.size();
    std::vector<Commit> first_parent_chain = truncate_to_fork_point(log, workspace.repository(), head);
    const std::size_t dropped = saved - log.size();
    const std::vector<Commit> commits = sort_in_log_order(std::move(first_parent_chain), log, workspace.repository());
    extend_log(log, commits, workspace, cache);
    // A query of a short, old branch must not replace the checkpoint of the current one.
    if (saved == 0 || commits.size() > std::max(commits_between_checkpoints, dropped / 8))
        cache.save_checkpoint(log);
    return log;
}

Log index_range(Workspace& workspace, const ObjectId& excluded, const ObjectId& head) {
    Log log;
    extend_log(log, list_commits_between(workspace.repository(), excluded, head), workspace, IndexCache(workspace));
    return log;
}

} // namespace whichtests
