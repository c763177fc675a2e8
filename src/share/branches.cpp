#include "share/branches.h"

#include "util/text.h"
#include "workspace/default_branch.h"

#include <algorithm>

namespace whichtests {
namespace {

std::vector<ObjectId> list_recent_tips(Workspace& workspace) {
    const Repository& repository = workspace.repository();
    std::vector<ObjectId> tips;
    const auto add = [&](const std::optional<ObjectId>& tip) {
        if (tip && tips.size() < LiveBranches::max_count && std::ranges::find(tips, *tip) == tips.end())
            tips.push_back(*tip);
    };
    add(repository.head());
    if (const auto branch = find_default_branch(workspace))
        std::ranges::for_each(branch->tips, add);
    const std::string listing = repository.run_git(
        {"for-each-ref", "--sort=-committerdate", "--format=%(objectname)", "refs/heads", "refs/remotes"});
    for (const std::string_view line : split_lines(listing))
        add(ObjectId::from_hex(line));
    return tips;
}

void add_snapshot_content(const Snapshot& snapshot, LiveBranches& branches) {
    for (const FilePtr& file : snapshot.all_versions())
        if (branches.blobs.insert(file->blob).second && file->outline)
            for (const Unit& unit : file->outline->units)
                branches.shapes.insert(unit.shape);
}

} // namespace

LiveBranches find_live_branches(Workspace& workspace) {
    LiveBranches branches;
    add_snapshot_content(workspace.working_tree(), branches);
    std::string tips;
    for (const ObjectId& tip : list_recent_tips(workspace)) {
        add_snapshot_content(workspace.snapshot(tip), branches);
        branches.reached_by[tip] = std::uint64_t{1} << branches.count++;
        tips += tip.hex() + '\n';
    }
    if (tips.empty())
        return branches;
    // Each line is a commit and its parents, children first.
    const std::string graph =
        workspace.repository().run_git({"rev-list", "--topo-order", "--parents", "--stdin"}, tips);
    for (const std::string_view line : split_lines(graph)) {
        std::uint64_t bits = 0;
        for (const std::string_view commit_hex : split(line, ' ')) {
            std::uint64_t& own = branches.reached_by[ObjectId::from_hex(commit_hex).value_or(ObjectId{})];
            own |= bits;
            if (bits == 0)
                bits = own;
        }
    }
    return branches;
}

} // namespace whichtests
