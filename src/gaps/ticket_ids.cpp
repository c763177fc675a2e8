#include "gaps/ticket_ids.h"

#include "git/ancestry.h"
#include "util/error.h"
#include "util/text.h"

#include <algorithm>
#include <array>

namespace whichtests {
namespace {

const Setting ticket_pattern_setting("tickets.pattern", Setting::Type::text);

/// A `#` after a word or an `&` belongs to another repository's issue, an address or an HTML entity.
constexpr std::string_view default_ticket_pattern = R"(\b([A-Z][A-Z0-9_]+-[0-9]+)|(?:^|[^\w&])(#[1-9][0-9]*)\b)";

/// Names of standards that look like Jira keys.
bool is_standard_name(std::string_view id) {
    constexpr std::array<std::string_view, 14> prefixes = {"AES", "CRC", "CVE", "CWE", "IEEE", "ISO", "JEP",
                                                           "JSR", "PEP", "RFC", "SHA", "UCS",  "UTF", "UTC"};
    return std::ranges::find(prefixes, id.substr(0, id.find('-'))) != prefixes.end();
}

Regex compile_ticket_pattern(const Settings& settings) {
    try {
        return Regex(settings.text(ticket_pattern_setting).value_or(std::string(default_ticket_pattern)));
    } catch (const Error& error) {
        throw Error(settings.origin(ticket_pattern_setting) + ": " + error.what(),
                    "Set tickets.pattern to a regular expression in RE2's syntax.");
    }
}

std::vector<Commit> list_commits_after(const Repository& repository, const ObjectId& base, const ObjectId& head) {
    if (head.is_none())
        return {};
    return list_commits_between(repository, base.is_none() ? std::nullopt : std::optional(base), head);
}

} // namespace

TicketReader::TicketReader(const Settings& settings)
    : m_is_default(!settings.text(ticket_pattern_setting)), m_pattern(compile_ticket_pattern(settings)) {}

std::vector<std::string> TicketReader::find_tickets(std::string_view message) const {
    std::vector<std::string> tickets;
    for (std::string& id : m_pattern.find_all(message)) {
        const bool is_ticket = !id.empty() && !(m_is_default && is_standard_name(id));
        if (is_ticket && std::ranges::find(tickets, id) == tickets.end())
            tickets.push_back(std::move(id));
    }
    return tickets;
}

bool contains_ticket(const std::vector<std::string>& tickets, std::string_view query) {
    const std::string expected = to_lower_case(query);
    return std::ranges::any_of(tickets, [&](const std::string& ticket) {
        const std::string id = to_lower_case(ticket);
        return id == expected || id == "#" + expected;
    });
}

std::optional<Commit> find_first_ticket_commit(std::string_view ticket, Workspace& workspace, const ObjectId& base,
                                               const ObjectId& head) {
    const TicketReader reader(workspace.settings());
    for (Commit& commit : list_commits_after(workspace.repository(), base, head)) {
        if (contains_ticket(reader.find_tickets(commit.message), ticket))
            return std::move(commit);
    }
    return std::nullopt;
}

Range resolve_ticket_range(Workspace& workspace, const std::optional<std::string>& head, std::string_view ticket) {
    const auto own_base = head                            ? head
                          : workspace.repository().head() ? std::optional<std::string>("HEAD")
                                                          : std::nullopt;
    Range range = resolve_range(workspace, {.base = own_base, .head = head});
    require_commits(workspace.repository(), {}, range.head);
    if (const auto first = find_first_ticket_commit(ticket, workspace, {}, range.head)) {
        range.base = first->parents.empty() ? ObjectId{} : first->parents.front();
        range.base_reason = "before the ticket's first commit";
        range.before = &workspace.snapshot(range.base);
    }
    return range;
}

void require_commits(const Repository& repository, const ObjectId& base, const ObjectId& head) {
    if (!repository.is_shallow())
        return;
    const auto commits = list_commits_after(repository, base, head);
    if (std::ranges::any_of(commits, [](const Commit& commit) { return commit.shallow; }))
        throw Error("this clone is shallow, and the commits that it lacks may name tickets", std::string(deepen_hint));
}

} // namespace whichtests
