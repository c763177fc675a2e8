#pragma once

#include "settings/settings.h"
#include "store/cache.h"
#include "util/json_writer.h"

#include <map>
#include <string>
#include <vector>

namespace whichtests {

struct TicketDetails {
    std::string title;
    std::string status;
    std::string assignee;
    std::string address; ///< Of its web page.
};

/// Writes the fields `title`, `status`, `assignee` and `url`.
void write_ticket_details(JsonWriter& json, const TicketDetails& details);

struct TicketLookup {
    std::map<std::string, TicketDetails, std::less<>> details;
    std::vector<std::string> notes; ///< The failures of trackers.
};

/// Queries the trackers that the environment names, through the cache. A tracker's failure is a note, never an Error,
/// and costs a few seconds at most. `remote` is the address of the repository's origin, and may be empty.
TicketLookup look_up_tickets(const std::vector<std::string>& ids, const std::string& remote, const Settings& settings,
                             Cache& cache);

} // namespace whichtests
