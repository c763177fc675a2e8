#include "trackers/tracker.h"
#include "util/json_writer.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::size_t jira_batch_size = 100;

std::optional<TrackerSite> find_jira_site(const std::string& /*remote*/) {
    const auto server = read_server_variables("JIRA_URL", "JIRA_USER", "JIRA_TOKEN");
    return server ? std::optional(TrackerSite{*server}) : std::nullopt;
}

/// Posts a query with the fields that `write` adds, and collects the issues of the response.
template <class Write>
JsonValue request_jira(HttpClient& client, const TrackerSite& site, const char* path, FoundTickets& found,
                       const Write& write) {
    JsonWriter query;
    query.object([&] {
        query.field("fields", std::vector<std::string>{"summary", "status", "assignee"});
        write(query);
    });
    JsonValue answer = client.request(path, std::string(query.text())).json();
    if (!answer["issues"].is_array())
        throw TrackerFailure("its answer lists no issues, so check the address");
    for (const JsonValue& issue : answer["issues"].items()) {
        const std::string key = issue["key"].text();
        const JsonValue fields = issue["fields"];
        found[key] = {fields["summary"].text(), fields["status"]["name"].text(),
                      fields["assignee"]["displayName"].text(), site.server.address + "/browse/" + key};
    }
    return answer;
}

/// Returns whether keys that got no answer are known not to exist: `issueErrors` lists passing failures.
bool fetch_from_cloud(HttpClient& client, const TrackerSite& site, const std::vector<std::string>& keys,
                      FoundTickets& found) {
    const JsonValue answer = request_jira(client, site, "/rest/api/3/issue/bulkfetch", found,
                                          [&](JsonWriter& query) { query.field("issueIdsOrKeys", keys); });
    return answer["issueErrors"].items().empty();
}

bool fetch_from_data_center(HttpClient& client, const TrackerSite& site, const std::vector<std::string>& keys,
                            FoundTickets& found) {
    // The server may return a shorter page than requested. With validation, one unknown key would fail the whole query.
    for (std::int64_t start = 0;;) {
        const JsonValue page = request_jira(client, site, "/rest/api/2/search", found, [&](JsonWriter& query) {
            query.field("jql", "key in (\"" + join(keys, "\",\"") + "\") order by key");
            query.field("validateQuery", false);
            query.field("startAt", start);
            query.field("maxResults", keys.size());
        });
        const auto count = static_cast<std::int64_t>(page["issues"].items().size());
        start += count;
        if (count == 0 || start >= page["total"].integer())
            return true;
    }
}

void fetch_from_jira(HttpClient& client, const TrackerSite& site, const std::vector<std::string>& ids,
                     FoundTickets& found) {
    const bool is_cloud = client.request("/rest/api/2/serverInfo").json()["deploymentType"].text() == "Cloud";
    for (std::size_t start = 0; start < ids.size(); start += jira_batch_size) {
        const std::vector<std::string> keys(ids.data() + start,
                                            ids.data() + std::min(start + jira_batch_size, ids.size()));
        if ((is_cloud ? fetch_from_cloud : fetch_from_data_center)(client, site, keys, found)) {
            for (const std::string& key : keys)
                found.try_emplace(key);
        }
    }
}

Tracker describe_jira() {
    return {
        .name = "Jira", .id_pattern = R"(^[A-Z][A-Z0-9_]*-\d{1,9}$)", .site = find_jira_site, .fetch = fetch_from_jira};
}

const Registered<Tracker> jira_registration(describe_jira);

} // namespace
} // namespace whichtests
