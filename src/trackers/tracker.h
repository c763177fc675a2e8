#pragma once

#include "trackers/http.h"
#include "trackers/tickets.h"
#include "util/registry.h"

#include <optional>

namespace whichtests {

/// A tracker's server and the project on it.
struct TrackerSite {
    Server server;
    std::string project{}; ///< Where ids mean nothing without one.
};

/// Each ticket that the tracker has answered for; nothing where it has no such ticket.
using FoundTickets = std::map<std::string, std::optional<TicketDetails>>;

/// Each kind of tracker is a file here that holds a Registered<Tracker>.
struct Tracker {
    std::string name;
    std::string id_pattern; ///< Matches a whole id. Nothing else reaches the server.
    /// From the environment alone, since whoever opens a pull request writes the settings. Nothing if it is not set up.
    std::optional<TrackerSite> (*site)(const std::string& remote) = nullptr;
    /// Throws a TrackerFailure, after which what is in `found` still counts.
    void (*fetch)(HttpClient& client, const TrackerSite& site, const std::vector<std::string>& ids,
                  FoundTickets& found) = nullptr;
};

} // namespace whichtests
