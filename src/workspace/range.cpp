#include "workspace/range.h"

#include "git/ancestry.h"
#include "syntax/parse.h"
#include "util/error.h"
#include "workspace/default_branch.h"

#include <format>

#include <algorithm>
#include <ctime>

namespace whichtests {
namespace {

struct Base {
    ObjectId commit;
    std::string reason;
};

Base get_parent_base(const Repository& repository, const ObjectId& id, std::string_view name) {
    const Commit commit = repository.commit(id);
    if (commit.shallow)
        throw Error(std::format("this shallow clone lacks the parent of {}", name), std::string(deepen_hint));
    if (commit.parents.empty())
        return {{}, std::format("{} is the first commit", name)};
    return {commit.parents.front(), std::format("the parent of {}", name)};
}

[[noreturn]] void throw_missing_merge_base(const Repository& repository, const std::string& name) {
    if (repository.is_shallow())
        throw Error(std::format("this shallow clone lacks the merge base with {}", name), std::string(deepen_hint));
    throw Error(std::format("the change has no commit in common with {}", name), "Name another base with --base.");
}

/// The start of a day such as 2024-05-31, in local time, as git reads dates.
std::optional<std::int64_t> parse_date(const std::string& text) {
    std::tm day{};
    const char* end = ::strptime(text.c_str(), "%Y-%m-%d", &day);
    if (end == nullptr || *end != '\0' || text.size() != 10)
        return std::nullopt;
    const int requested_day = day.tm_mday;
    day.tm_isdst = -1;
    const std::int64_t time = std::mktime(&day);
    return day.tm_mday == requested_day ? std::optional(time) : std::nullopt;
}

Base find_base_before(const Repository& repository, ObjectId id, std::int64_t time, const std::string& day) {
    while (!id.is_none() && repository.commit(id).time >= time)
        id = get_parent_base(repository, id, "the oldest commit since " + day).commit;
    return {id, id.is_none() ? "no commit is older than " + day : "the last commit before " + day};
}

Base resolve_named_base(const Repository& repository, const std::string& name, const ObjectId& head) {
    if (const auto time = parse_date(name); time && !repository.try_resolve(name))
        return find_base_before(repository, head, *time, name);
    const ObjectId named = repository.resolve(name);
    const auto common = head.is_none() ? std::nullopt : find_merge_base(repository, named, head);
    if (!common)
        throw_missing_merge_base(repository, name);
    return {*common, *common == named ? name : "the merge base with " + name};
}

/// New files that are not source do not count: a report left in a CI checkout must not hide the commit's change.
bool has_edits(const Snapshot& committed, const Snapshot& working) {
    std::size_t unchanged = 0;
    for (const FileEntry& file : working.files()) {
        const auto old = committed.find(file.path);
        if (old ? committed.files()[*old] != file
                : !detect_language(file.path).empty() || is_unsupported_source(file.path))
            return true;
        unchanged += old ? 1 : 0;
    }
    return unchanged != committed.files().size();
}

std::optional<ObjectId> find_nearest_merge_base(const Repository& repository, const DefaultBranch& branch,
                                                const ObjectId& head) {
    std::optional<ObjectId> nearest;
    for (const ObjectId& tip : branch.tips)
        if (const auto base = find_merge_base(repository, tip, head);
            base && (!nearest || is_ancestor(repository, *nearest, *base)))
            nearest = base;
    return nearest;
}

Base find_default_base(Workspace& workspace, const Range& range, const std::string& head_name) {
    const Repository& repository = workspace.repository();
    if (range.head.is_none())
        return {{}, "there is no commit yet"};
    const auto latest_change = [&]() -> Base {
        if (range.working_tree && has_edits(workspace.snapshot(range.head), *range.after))
            return {range.head, "HEAD"};
        return get_parent_base(repository, range.head, head_name);
    };
    const std::optional<DefaultBranch> branch = find_default_branch(workspace);
    const std::string current = range.working_tree ? repository.branch() : "";
    if (branch && branch->name == current)
        return latest_change();
    if (branch && !branch->tips.empty()) {
        const auto base = find_nearest_merge_base(repository, *branch, range.head);
        if (!base)
            throw_missing_merge_base(repository, branch->name);
        return *base == range.head && current.empty() ? latest_change()
                                                      : Base{*base, "the merge base with " + branch->name};
    }
    // A CI system checks a pull request out as a merge into its target, without any branch.
    if (const Commit head = repository.commit(range.head); current.empty() && (head.parents.size() > 1 || head.shallow))
        return get_parent_base(repository, range.head, head_name);
    if (branch)
        throw Error(std::format("this clone lacks the default branch, {}", branch->name),
                    std::format("Run `git fetch origin {0}:refs/remotes/origin/{0}`, or name a base with --base.",
                                branch->name));
    throw Error(
        "cannot tell which branch is the default one",
        std::format("Name a base with --base, or set default_branch in {}.{}", Settings::file_name,
                    repository.is_shallow() ? " This clone is shallow: `git fetch --unshallow` deepens it." : ""));
}

} // namespace

Range resolve_range(Workspace& workspace, const RangeRequest& request) {
    if (request.commit && (request.base || request.head))
        throw Error("--commit names a whole change by itself", "Leave out --base and --head, or leave out --commit.");
    const Repository& repository = workspace.repository();
    const std::optional<std::string>& head = request.commit ? request.commit : request.head;
    Range range;
    range.working_tree = !head && !repository.root().empty();
    range.head = head ? repository.resolve(*head) : repository.head().value_or(ObjectId{});
    range.after = range.working_tree ? &workspace.working_tree() : &workspace.snapshot(range.head);

    Base base;
    if (request.commit)
        base = get_parent_base(repository, range.head, *request.commit);
    else if (request.base)
        base = resolve_named_base(repository, *request.base, range.head);
    else
        base = find_default_base(workspace, range, head.value_or("HEAD"));
    range.base = base.commit;
    range.base_reason = std::move(base.reason);
    range.before = &workspace.snapshot(range.base);
    return range;
}

} // namespace whichtests
