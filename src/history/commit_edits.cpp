#include "history/commit_edits.h"

#include "syntax/parse.h"

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

bool has_content(const FileEntry& file) {
    return !file.blob.is_none() && (file.mode == FileMode::regular || file.mode == FileMode::executable);
}

const std::string& get_path(const FileEdit& edit) {
    return edit.after.blob.is_none() ? edit.before.path : edit.after.path;
}

std::vector<FileEdit> select_source_edits(std::vector<FileEdit> edits, const RoleClassifier& roles) {
    std::erase_if(edits, [&](const FileEdit& edit) {
        return edit.before.blob == edit.after.blob || detect_language(get_path(edit)).empty() ||
               !is_mined(roles.classify(get_path(edit), nullptr));
    });
    std::ranges::sort(edits, {}, get_path);
    return edits;
}

/// Keeps the edits of files that differ from every parent. Where one of those is new to a parent, the files that are
/// gone from that parent stay too, as it may be one of them under another name.
void keep_own_edits(std::vector<std::vector<FileEdit>>& by_parent) {
    std::map<std::string, std::size_t> parents_that_differ;
    for (const std::vector<FileEdit>& edits : by_parent)
        for (const FileEdit& edit : edits)
            if (has_content(edit.after))
                ++parents_that_differ[edit.after.path];
    const auto is_own = [&](const FileEdit& edit) {
        return has_content(edit.after) && parents_that_differ[edit.after.path] == by_parent.size();
    };
    for (std::vector<FileEdit>& edits : by_parent) {
        const bool adds =
            std::ranges::any_of(edits, [&](const FileEdit& edit) { return is_own(edit) && !has_content(edit.before); });
        std::erase_if(edits, [&](const FileEdit& edit) { return !is_own(edit) && (has_content(edit.after) || !adds); });
    }
}

} // namespace

CommitEdits read_commit_edits(const Repository& repository, const Commit& commit, const RoleClassifier& roles) {
    std::vector<std::vector<FileEdit>> by_parent;
    by_parent.reserve(commit.parents.size());
    for (const ObjectId& parent : commit.parents)
        by_parent.push_back(select_source_edits(repository.edits(repository.commit(parent).tree, commit.tree), roles));
    if (by_parent.empty())
        by_parent.push_back(select_source_edits(repository.edits({}, commit.tree), roles));
    if (by_parent.size() > 1)
        keep_own_edits(by_parent);

    CommitEdits result;
    for (std::vector<FileEdit>& edits : by_parent) {
        std::vector<FileVersion>& before = result.before.emplace_back();
        for (FileEdit& edit : edits)
            if (has_content(edit.before))
                before.push_back({std::move(edit.before)});
    }
    for (FileEdit& edit : by_parent.front())
        if (has_content(edit.after))
            result.after.push_back({std::move(edit.after)});
    return result;
}

} // namespace whichtests
