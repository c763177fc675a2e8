#include "git/ancestry.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace whichtests {
namespace {

/// Walks back from two commits at once, newest first, to tell the ancestors of one from those of the other without
/// reading the history that they share.
class RangeWalk {
public:
    RangeWalk(const Repository& repository, const std::optional<ObjectId>& excluded, const ObjectId& head)
        : m_repository(repository), m_head(head) {
        if (excluded)
            visit_commit(*excluded, Side::excluded);
        visit_commit(head, Side::included);
        while (m_included_queued_count > 0)
            visit_next();
        if (excluded)
            compensate_clock_skew(*excluded);
    }

    /// Depth first with the first parent first, so a commit's order starts with its first parent's.
    std::vector<Commit> take_ordered() {
        std::vector<Commit> ordered;
        std::vector<std::pair<Node*, std::size_t>> path;
        const auto enter = [&](const ObjectId& id) {
            if (Node& node = m_nodes.at(id); node.side == Side::included && !std::exchange(node.ordered, true))
                path.emplace_back(&node, 0);
        };
        for (enter(m_head); !path.empty();) {
            auto& [node, next_parent] = path.back();
            if (next_parent < node->commit.parents.size()) {
                enter(node->commit.parents[next_parent++]);
            } else {
                ordered.push_back(std::move(node->commit));
                path.pop_back();
            }
        }
        return ordered;
    }

private:
    enum class Side { included, excluded };
    struct Node {
        Commit commit;
        Side side = Side::included;
        bool is_queued = true;
        bool ordered = false;
    };

    void visit_commit(const ObjectId& id, Side side) {
        const auto [entry, added] = m_nodes.try_emplace(id);
        Node& node = entry->second;
        if (added) {
            node = {m_repository.commit(id), side};
            m_included_queued_count += side == Side::included ? 1 : 0;
            m_queue.emplace(node.commit.time, -static_cast<std::int64_t>(m_nodes.size()), &node);
        } else if (side == Side::excluded) {
            exclude(node);
        }
    }

    void exclude(Node& start) {
        for (std::vector<Node*> nodes{&start}; !nodes.empty();) {
            Node& node = *nodes.back();
            nodes.pop_back();
            if (std::exchange(node.side, Side::excluded) == Side::excluded)
                continue;
            if (node.is_queued)
                --m_included_queued_count;
            else
                for (const ObjectId& parent : node.commit.parents)
                    nodes.push_back(&m_nodes.at(parent));
        }
    }

    void visit_next() {
        Node& node = *std::get<Node*>(m_queue.top());
        m_queue.pop();
        for (const ObjectId& parent : node.commit.parents)
            visit_commit(parent, node.side);
        node.is_queued = false;
        m_included_queued_count -= node.side == Side::included ? 1 : 0;
    }

    /// A commit that seems included may yet be an ancestor of `excluded`, if dates run backwards between them. That
    /// cannot be so where the range has no boundary commit but `excluded`. Otherwise walk on, well past the range's
    /// oldest date.
    void compensate_clock_skew(const ObjectId& excluded) {
        std::int64_t oldest = INT64_MAX;
        bool is_exact = true;
        for (const auto& [id, node] : m_nodes) {
            if (node.side == Side::excluded)
                continue;
            oldest = std::min(oldest, node.commit.time);
            const auto& parents = node.commit.parents;
            is_exact = is_exact && std::ranges::any_of(parents, [&](const ObjectId& parent) {
                           return parent == excluded || m_nodes.at(parent).side == Side::included;
                       });
        }
        for (int slack = is_exact ? 0 : 200; slack > 0 && !m_queue.empty(); visit_next())
            slack -= std::get<0>(m_queue.top()) < oldest ? 1 : 0;
    }

    const Repository& m_repository;
    ObjectId m_head;
    std::unordered_map<ObjectId, Node> m_nodes;
    std::priority_queue<std::tuple<std::int64_t, std::int64_t, Node*>> m_queue; ///< By date, then by insertion.
    std::size_t m_included_queued_count = 0;
};

} // namespace

std::vector<Commit> list_commits_between(const Repository& repository, const std::optional<ObjectId>& excluded,
                                         const ObjectId& head) {
    return RangeWalk(repository, excluded, head).take_ordered();
}

std::optional<ObjectId> find_merge_base(const Repository& repository, const ObjectId& one, const ObjectId& other) {
    const std::vector<Commit> own = list_commits_between(repository, one, other);
    if (own.empty())
        return other;
    std::unordered_set<ObjectId> seen;
    for (const Commit& commit : own) {
        if (std::ranges::find(commit.parents, one) != commit.parents.end())
            return one;
        seen.insert(commit.id);
    }
    std::optional<ObjectId> best;
    for (auto commit = own.rbegin(); commit != own.rend(); ++commit)
        for (const ObjectId& parent : commit->parents)
            if (seen.insert(parent).second && (!best || is_ancestor(repository, *best, parent)))
                best = parent;
    return best;
}

bool is_ancestor(const Repository& repository, const ObjectId& ancestor, const ObjectId& descendant) {
    if (!repository.has_object(ancestor) || !repository.has_object(descendant))
        return false;
    return list_commits_between(repository, descendant, ancestor).empty();
}

} // namespace whichtests
