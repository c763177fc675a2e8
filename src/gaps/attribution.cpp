#include "gaps/attribution.h"

#include "gaps/ticket_ids.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Refactorings can add up to a relevant change, and are kept if there is no other edit.
std::vector<Edit> filter_relevant_edits(std::vector<Edit> edits, const Method& method) {
    const auto is_relevant = [](const Edit& edit) { return edit.relevant; };
    const bool differs_from_base = method.before || method.status == ChangeStatus::added;
    if (method.uncommitted || !differs_from_base || std::ranges::any_of(edits, is_relevant))
        std::erase_if(edits, std::not_fn(is_relevant));
    return edits;
}

class ChangeAttributor {
public:
    ChangeAttributor(Workspace& workspace, Timeline& timeline, std::vector<ChangingCommit>& commits)
        : m_workspace(workspace), m_timeline(timeline), m_commits(commits) {}

    void attribute(Method& method) {
        method.uncommitted = m_timeline.find_committed_unit(method.location).edited;
        const History& history = m_timeline.history();
        for (const Edit& edit : filter_relevant_edits(m_timeline.find_edits(method.location, history), method)) {
            const std::uint32_t index = get_commit_index(history.commits()[edit.commit]);
            method.contributions.push_back(
                {index, edit.kind == ChangeKind::added ? ChangeStatus::added : ChangeStatus::modified});
            method.author = m_commits[index].author;
            for (const std::string& ticket : m_commits[index].tickets) {
                if (std::ranges::find(method.tickets, ticket) == method.tickets.end())
                    method.tickets.push_back(ticket);
            }
        }
        if (method.uncommitted)
            method.author = get_user_name();
    }

private:
    std::uint32_t get_commit_index(const ObjectId& id) {
        const auto [known, is_new] = m_commit_indexes.try_emplace(id, static_cast<std::uint32_t>(m_commits.size()));
        if (is_new) {
            if (!m_reader)
                m_reader.emplace(m_workspace.settings());
            const Commit& commit = m_timeline.commit(id);
            m_commits.push_back({commit, m_reader->find_tickets(commit.message)});
        }
        return known->second;
    }

    const std::string& get_user_name() {
        if (!m_user_name)
            m_user_name = m_workspace.repository().config("user.name").value_or("you");
        return *m_user_name;
    }

    Workspace& m_workspace;
    Timeline& m_timeline;
    std::vector<ChangingCommit>& m_commits;
    std::unordered_map<ObjectId, std::uint32_t> m_commit_indexes;
    std::optional<TicketReader> m_reader;
    std::optional<std::string> m_user_name;
};

} // namespace

void attribute_changes(Workspace& workspace, Timeline& timeline, GapAnalysis& analysis) {
    ChangeAttributor attributor(workspace, timeline, analysis.commits);
    bool any_changed = false;
    for (Method& method : analysis.methods) {
        if (method.changed()) {
            attributor.attribute(method);
            any_changed = true;
        }
    }
    if (any_changed && timeline.history().is_truncated())
        analysis.notes.emplace_back("This clone is shallow, so authors and tickets are incomplete. "
                                    "Run `git fetch --unshallow`.");
}

} // namespace whichtests
