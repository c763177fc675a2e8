#include "trackers/tracker.h"
#include "util/process.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Asking for this many issues one by one is no slower than a page of a hundred.
constexpr std::size_t issues_worth_a_page = 10;

std::optional<TrackerSite> find_github_site(const std::string& remote) {
    const char* token = get_environment_variable("GH_TOKEN") ? "GH_TOKEN" : "GITHUB_TOKEN";
    const auto server = read_server_variables("GITHUB_API_URL", nullptr, token);
    if (!server)
        return std::nullopt;
    const auto match = Regex(R"((?:^|[:/])(\w[\w-]*/\.?[\w-][\w.-]*?)(?:\.git)?/?$)")
                           .find_first_match(get_environment_variable("GITHUB_REPOSITORY").value_or(remote));
    if (match.empty())
        throw TrackerFailure("GITHUB_REPOSITORY must name the repository as owner/name");
    return TrackerSite{*server, match[1]};
}

TicketDetails parse_github_details(const JsonValue& issue) {
    std::vector<std::string> assignees;
    for (const JsonValue& assignee : issue["assignees"].items())
        assignees.push_back(assignee["login"].text());
    const bool is_merged = !issue["pull_request"]["merged_at"].text().empty();
    return {issue["title"].text(), is_merged ? "merged" : issue["state"].text(), join(assignees, ", "),
            issue["html_url"].text()};
}

/// Reads the list of issues, newest first, for as long as its pages save requests.
void list_github_issues(HttpClient& client, const std::string& issues, const std::vector<std::string>& ids,
                        FoundTickets& found) {
    const Regex next_page(R"re(<([^>]+)>;\s*rel="next")re");
    std::string path = issues + "?state=all&per_page=100";
    for (std::size_t pages = 1; !path.empty(); ++pages) {
        const auto missing = std::ranges::count_if(ids, [&](auto& id) { return !found.contains(id); });
        if (static_cast<std::size_t>(missing) <= issues_worth_a_page * pages)
            return;
        const HttpResponse page = client.request(path);
        for (const JsonValue& issue : page.json().items())
            found["#" + std::to_string(issue["number"].integer())] = parse_github_details(issue);
        const auto next = next_page.find_first_match(page.header("link"));
        path = next.empty() ? "" : client.get_url_path(next[1]);
    }
}

void fetch_from_github(HttpClient& client, const TrackerSite& site, const std::vector<std::string>& ids,
                       FoundTickets& found) {
    const std::string repository = "/repos/" + site.project;
    // A private repository hides behind the same 404 as a missing issue.
    const HttpResponse visible = client.request(repository);
    if (visible.status == 404)
        throw TrackerFailure("it shows no such repository, so check GITHUB_REPOSITORY and the token");
    visible.json();

    list_github_issues(client, repository + "/issues", ids, found);
    for (const std::string& id : ids) {
        if (found.contains(id))
            continue;
        const HttpResponse response = client.request(repository + "/issues/" + id.substr(1));
        const bool is_gone = response.status == 404 || response.status == 410;
        found[id] = is_gone ? std::nullopt : std::optional(parse_github_details(response.json()));
    }
}

Tracker describe_github() {
    return {.name = "GitHub", .id_pattern = R"(^#\d{1,9}$)", .site = find_github_site, .fetch = fetch_from_github};
}

const Registered<Tracker> github_registration(describe_github);

} // namespace
} // namespace whichtests
