#include "gaps/timeline.h"

#include "git/ancestry.h"

namespace whichtests {

Timeline::Timeline(Workspace& workspace, const Range& range, const SnapshotDiff& range_diff)
    : m_workspace(workspace), m_range(range) {
    if (range.working_tree)
        m_uncommitted = range.base == range.head ? &range_diff
                                                 : &m_owned_diff.emplace(workspace.snapshot(range.head), *range.after);
    if (!range.base.is_none()) {
        m_base_ancestors.insert(range.base);
        m_unvisited.emplace(commit(range.base).time, range.base);
    }
}

const Commit& Timeline::commit(const ObjectId& id) {
    auto known = m_commits.find(id);
    if (known == m_commits.end())
        known = m_commits.emplace(id, m_workspace.repository().commit(id)).first;
    return known->second;
}

const History& Timeline::get_history_since(const ObjectId& excluded) {
    auto known = m_histories.find(excluded);
    if (known == m_histories.end()) {
        const auto limit = excluded.is_none() ? std::nullopt : std::optional(excluded);
        known = m_histories.emplace(excluded, History::mine(m_workspace, limit, m_range.head)).first;
    }
    return known->second;
}

CommittedUnit Timeline::find_committed_unit(const UnitRef& location) const {
    if (m_uncommitted == nullptr)
        return {location};
    const UnitId id = m_range.after->get_unit_id(location);
    const auto old_id = m_uncommitted->map_to_old(id);
    return {old_id ? m_uncommitted->old_snapshot().get_unit(*old_id) : UnitRef(),
            m_uncommitted->has_relevant_change(id)};
}

std::vector<Edit> Timeline::find_edits(const UnitRef& location, const History& history) const {
    const UnitRef at_head = find_committed_unit(location).location;
    const auto lineage = at_head ? history.find_lineage(at_head) : std::nullopt;
    return lineage ? history.find_edits(*lineage) : std::vector<Edit>();
}

bool Timeline::precedes_changes(const ObservedRevision& revision) {
    if (revision.edited)
        return false;
    while (!m_base_ancestors.contains(revision.commit) && !m_unvisited.empty() &&
           m_unvisited.top().first >= revision.commit_time) {
        const ObjectId newest = m_unvisited.top().second;
        m_unvisited.pop();
        for (const ObjectId& parent : commit(newest).parents) {
            if (m_base_ancestors.insert(parent).second)
                m_unvisited.emplace(commit(parent).time, parent);
        }
    }
    return m_base_ancestors.contains(revision.commit);
}

Timeline::LaterHistory Timeline::find_later_history(const ObservedRevision& revision) {
    if (m_range.base.is_none() || history().find(revision.commit))
        return {&history()};
    if (is_ancestor(m_workspace.repository(), revision.commit, m_range.base))
        return {.history = &get_history_since(revision.commit), .precedes_base = true};
    // It was rebased, squashed or left behind by a shallow clone, so only its time says where it belongs.
    ObjectId start = m_range.base;
    while (!start.is_none() && commit(start).time >= revision.commit_time) {
        const Commit& later = commit(start);
        if (later.shallow)
            return {};
        start = later.parents.empty() ? ObjectId{} : later.parents.front();
    }
    return {&get_history_since(start)};
}

const Timeline::LaterHistory& Timeline::get_later_history(const ObservedRevision& revision) {
    auto known = m_later_histories.find(revision.commit);
    if (known == m_later_histories.end())
        known = m_later_histories.emplace(revision.commit, find_later_history(revision)).first;
    return known->second;
}

/// Whether a change that does not descend from `revision` came before it. A rebase keeps the author's time.
bool Timeline::includes_change(const ObservedRevision& revision, const ObjectId& change) {
    return commit(change).author_time < revision.commit_time ||
           is_ancestor(m_workspace.repository(), change, revision.commit);
}

Validity Timeline::check_validity(const ObservedRevision& revision, const UnitRef& location) {
    if (revision.commit == m_range.head)
        return Validity::current;
    const LaterHistory& later_history = get_later_history(revision);
    if (later_history.history == nullptr)
        return Validity::unknown;
    const History& history = *later_history.history;
    const auto observed_index = history.find(revision.commit);

    std::size_t later_changes = find_committed_unit(location).edited ? 1 : 0;
    bool has_descendant_change = later_changes > 0 && (observed_index || later_history.precedes_base);
    for (const Edit& edit : find_edits(location, history)) {
        if (!edit.relevant || edit.commit == observed_index)
            continue;
        const bool descends =
            later_history.precedes_base || (observed_index && history.is_ancestor(*observed_index, edit.commit));
        has_descendant_change = has_descendant_change || descends;
        if (descends || !includes_change(revision, history.commits()[edit.commit]))
            ++later_changes;
    }
    return later_changes > 1 || (has_descendant_change && !revision.edited) ? Validity::superseded : Validity::current;
}

} // namespace whichtests
