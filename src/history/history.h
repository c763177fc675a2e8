#pragma once

#include "history/log.h"
#include "workspace/workspace.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace whichtests {

/// The edits of functions in a range of commits, outside generated and vendored files. A root commit adds everything,
/// and a commit at which a shallow clone ends adds nothing. A merge has the edits of those functions that differ from
/// each of its parents. Cheap to copy, and safe to read on many threads.
class History {
public:
    /// Mines `head` and its ancestors, without `excluded` and its ancestors. Commits mined before come from the cache.
    /// With `excluded`, the work follows the range alone. `head` may be none, for no commits.
    static History mine(Workspace& workspace, const std::optional<ObjectId>& excluded, const ObjectId& head);

    /// A view that includes only `commit` and its ancestors, or no commit if it is not one of commits(). Lineages and
    /// the indexes of commits do not change.
    History restrict_to_ancestors(const ObjectId& commit) const;

    /// Parents before children. restrict_to_ancestors() leaves this list alone; see includes().
    const std::vector<ObjectId>& commits() const { return m_log->ids(); }
    bool includes(std::uint32_t commit) const { return !m_included || (*m_included)[commit]; }
    std::optional<std::uint32_t> find(const ObjectId& commit) const;
    std::int64_t get_time(std::uint32_t commit) const { return m_log->get_time(commit); }
    /// Those of its parents that are in the range.
    std::span<const std::uint32_t> get_parents(std::uint32_t commit) const { return m_log->get_parents(commit); }
    /// A commit counts as its own ancestor.
    bool is_ancestor(std::uint32_t ancestor, std::uint32_t descendant) const {
        return m_log->is_ancestor(ancestor, descendant);
    }
    /// A shallow clone ends within the range, so that earlier edits are missing.
    bool is_truncated() const;
    ParseCounts get_parse_counts() const;

    /// Every Lineage is below this.
    std::size_t get_lineage_count() const { return m_log->get_lineage_count(); }
    /// The lineage of a function as it is at `head`; nothing if no commit of the range touched it.
    std::optional<Lineage> find_lineage(const UnitRef& unit) const;
    /// find_lineage() for each unit of a source file, and quicker.
    std::vector<std::optional<Lineage>> find_lineages(const FileVersion& file) const;
    /// The unit of each lineage in the snapshot of `head`; empty if it was deleted. Loads only the files that it needs.
    std::vector<UnitRef> locate_lineages(std::span<const Lineage> lineages, const Snapshot& at_head) const;

    /// Oldest first.
    std::vector<Edit> find_edits(Lineage lineage) const;
    std::span<const Edit> get_commit_edits(std::uint32_t commit) const;
    /// Oldest first.
    std::vector<Link> links() const;
    /// The links of a method or of a test, oldest first.
    std::vector<Link> find_links(Lineage lineage) const;

private:
    struct Shared;
    explicit History(std::shared_ptr<const Shared> shared);

    std::shared_ptr<const Shared> m_shared;
    const Log* m_log;                                    ///< Part of `m_shared`.
    std::shared_ptr<const std::vector<bool>> m_included; ///< Null if all commits are.
};

} // namespace whichtests
