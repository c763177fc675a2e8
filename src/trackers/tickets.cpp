#include "trackers/tickets.h"

#include "trackers/tracker.h"
#include "util/hash.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <ctime>

namespace whichtests {
namespace {

const Setting cache_minutes_setting("tickets.cache_minutes", Setting::Type::number);
constexpr double default_cache_minutes = 15;
constexpr std::string_view ticket_shelf = "tickets";
constexpr std::string_view pause_shelf = "tracker pauses";

/// One tracker's answers and failures, kept apart by server, project and token.
class TicketCache {
public:
    TicketCache(Cache& cache, const TrackerSite& site)
        : m_cache(cache), m_token(site.server.token),
          m_prefix(to_hex(hash_bytes(join({site.server.address, site.project, site.server.user, m_token}, "\n")))) {}

    /// Adds a ticket to `answers` however old its entry is, and returns the entry's age in seconds.
    std::optional<std::int64_t> load(const std::string& id, TicketLookup& answers) {
        const auto entry = JsonValue::parse(m_cache.get(ticket_shelf, m_prefix + id).value_or(""));
        if (!entry)
            return std::nullopt;
        take(id, *entry, answers);
        return m_now - (*entry)["time"].integer();
    }

    /// Also adds them to `answers`.
    void save(const std::vector<std::string>& ids, const FoundTickets& found, TicketLookup& answers) {
        Cache::Entries entries;
        for (const std::string& id : ids) {
            if (const auto ticket = found.find(id); ticket != found.end()) {
                entries.emplace_back(m_prefix + id, make_cache_entry(ticket->second));
                take(id, JsonValue::parse(entries.back().second).value_or(JsonValue()), answers);
            }
        }
        m_cache.put(ticket_shelf, entries);
    }

    /// Throws the last failure again while its pause lasts.
    void check_backoff() {
        const JsonValue pause = JsonValue::parse(m_cache.get(pause_shelf, m_prefix).value_or("")).value_or(JsonValue());
        if (const std::int64_t left = pause["until"].integer() - m_now; left > 0)
            throw TrackerFailure(pause["cause"].text() + "; next try in " + format_duration(static_cast<double>(left)));
    }

    void start_backoff(const TrackerFailure& failure) {
        JsonWriter json;
        json.object([&] {
            json.field("until", std::time(nullptr) + failure.pause_seconds());
            json.field("cause", failure.what());
        });
        m_cache.put(pause_shelf, {{m_prefix, std::string(json.text())}});
    }

private:
    std::string make_cache_entry(const std::optional<TicketDetails>& details) const {
        JsonWriter json;
        json.object([&] {
            json.field("time", m_now);
            if (!details)
                return;
            json.key("details").array([&] {
                for (const std::string& text : {details->title, details->status, details->assignee, details->address})
                    json.value(m_token.empty() ? text : replace_all(text, m_token, "***"));
            });
        });
        return std::string(json.text());
    }

    static void take(const std::string& id, const JsonValue& entry, TicketLookup& answers) {
        if (const auto texts = entry["details"].items(); texts.size() == 4)
            answers.details[id] = {texts[0].text(), texts[1].text(), texts[2].text(), texts[3].text()};
        else
            answers.details.erase(id);
    }

    Cache& m_cache;
    std::string m_token;
    std::string m_prefix;
    std::int64_t m_now = std::time(nullptr);
};

void query_tracker(const Tracker& tracker, const TrackerSite& site, std::vector<std::string> ids, double fresh_seconds,
                   TicketCache cache, TicketLookup& answers) {
    std::erase_if(ids, [&](const std::string& id) {
        const auto age = cache.load(id, answers);
        return age && *age >= 0 && static_cast<double>(*age) < fresh_seconds;
    });
    if (ids.empty())
        return;
    cache.check_backoff();
    FoundTickets found;
    try {
        HttpClient client(site.server);
        tracker.fetch(client, site, ids, found);
    } catch (const TrackerFailure& failure) {
        cache.save(ids, found, answers);
        cache.start_backoff(failure);
        throw;
    }
    cache.save(ids, found, answers);
}

} // namespace

void write_ticket_details(JsonWriter& json, const TicketDetails& details) {
    json.field("title", details.title);
    json.field("status", details.status);
    json.field("assignee", details.assignee);
    json.field("url", details.address);
}

TicketLookup look_up_tickets(const std::vector<std::string>& ids, const std::string& remote, const Settings& settings,
                             Cache& cache) {
    const double fresh_seconds = 60 * settings.number(cache_minutes_setting).value_or(default_cache_minutes);
    TicketLookup answers;
    for (const Tracker& tracker : Registered<Tracker>::all()) {
        const Regex pattern(tracker.id_pattern);
        std::vector<std::string> own = ids;
        std::erase_if(own, [&](const std::string& id) { return !pattern.is_found_in(id); });
        try {
            if (const auto site = own.empty() ? std::nullopt : tracker.site(remote))
                query_tracker(tracker, *site, std::move(own), fresh_seconds, TicketCache(cache, *site), answers);
        } catch (const TrackerFailure& failure) {
            answers.notes.push_back("Details from " + tracker.name + " are missing or old: " + failure.what() + ".");
        }
    }
    std::ranges::sort(answers.notes);
    return answers;
}

} // namespace whichtests
