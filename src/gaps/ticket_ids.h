#pragma once

#include "util/regex.h"
#include "workspace/range.h"

#include <optional>
#include <string>
#include <vector>

namespace whichtests {

/// Finds the ids of tickets in commit messages: Jira keys and `#123`, or what the setting `tickets.pattern` matches.
class TicketReader {
public:
    explicit TicketReader(const Settings& settings);
    /// Distinct, in order of appearance.
    std::vector<std::string> find_tickets(std::string_view message) const;

private:
    bool m_is_default;
    Regex m_pattern;
};

/// Whether `tickets` has `query`, ignoring case and a leading `#`.
bool contains_ticket(const std::vector<std::string>& tickets, std::string_view query);

/// The first commit after `base` that names a ticket. `base` and `head` may be none.
std::optional<Commit> find_first_ticket_commit(std::string_view ticket, Workspace& workspace, const ObjectId& base,
                                               const ObjectId& head);

/// From just before the first commit in all of history that names a ticket. It has no commits if none does.
Range resolve_ticket_range(Workspace& workspace, const std::optional<std::string>& head, std::string_view ticket);

/// Throws an Error if a shallow clone hides some of the commits after `base`.
void require_commits(const Repository& repository, const ObjectId& base, const ObjectId& head);

} // namespace whichtests
