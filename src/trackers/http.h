#pragma once

#include "util/json_value.h"

#include <chrono>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace whichtests {

/// Its message holds nothing that the server or the environment wrote, so it cannot hold a token.
class TrackerFailure : public std::runtime_error {
public:
    explicit TrackerFailure(const std::string& cause, std::int64_t pause_seconds = 0)
        : std::runtime_error(cause), m_pause_seconds(pause_seconds) {}
    /// How long the tracker should be left alone.
    std::int64_t pause_seconds() const { return m_pause_seconds; }

private:
    std::int64_t m_pause_seconds;
};

struct Server {
    std::string address; ///< "https://host/path", without a final `/`.
    std::string user;    ///< With one, the token is its password; without, a bearer token.
    std::string token;
};

/// The server that these variables name. Pass null for a variable that does not apply.
std::optional<Server> read_server_variables(const char* address, const char* user, const char* token);

struct HttpResponse {
    long status = 0;
    std::map<std::string, std::string, std::less<>> headers; ///< By their names in lower case.
    std::string body;

    std::string header(std::string_view name) const;
    /// Throws a TrackerFailure unless this is a success with JSON.
    JsonValue json() const;
};

/// Connects to one server only, retries after short rate limits, and fails at its timeout.
class HttpClient {
public:
    explicit HttpClient(Server server);

    /// `path` follows the server's address. With a JSON `body` it is a POST. Throws a TrackerFailure.
    HttpResponse request(std::string path, const std::string& body = {});
    /// The path of an address that the server gave. Throws a TrackerFailure if it leads elsewhere.
    std::string get_url_path(const std::string& address) const;

private:
    HttpResponse transfer(const std::string& path, const std::string& body);
    std::chrono::milliseconds get_remaining_time() const;

    Server m_server;
    std::chrono::steady_clock::time_point m_deadline;
    std::shared_ptr<void> m_handle;
};

} // namespace whichtests
