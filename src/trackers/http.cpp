#include "trackers/http.h"

#include "util/process.h"
#include "util/regex.h"
#include "util/text.h"

#include <curl/curl.h>
#include <format>

#include <algorithm>
#include <ctime>
#include <thread>

namespace whichtests {
namespace {

constexpr std::chrono::seconds time_for_server{10};
constexpr std::chrono::milliseconds time_for_request{4000};
constexpr std::int64_t usual_pause_seconds = 60;
constexpr std::int64_t longest_pause_seconds = 3600;
constexpr std::size_t largest_body = std::size_t{32} << 20U;
constexpr int max_attempts = 4;

bool is_loopback(const std::string& address) {
    return Regex(R"(^https?://(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(/|$))").is_found_in(address);
}

std::size_t receive_body(char* bytes, std::size_t /*one*/, std::size_t size, void* response) {
    std::string& body = static_cast<HttpResponse*>(response)->body;
    if (body.size() + size > largest_body)
        return 0;
    body.append(bytes, size);
    return size;
}

std::size_t receive_header(char* bytes, std::size_t /*one*/, std::size_t size, void* response) {
    const std::string_view line(bytes, size);
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
        static_cast<HttpResponse*>(response)->headers[to_lower_case(line.substr(0, colon))] =
            trim(line.substr(colon + 1));
    return size;
}

/// The seconds to wait, if the response is a rate limit. Both trackers document these rules.
std::optional<std::int64_t> get_retry_after(const HttpResponse& response) {
    if (response.status != 403 && response.status != 429 && response.status != 503)
        return std::nullopt;
    const auto bounded = [](std::int64_t seconds) {
        return std::clamp<std::int64_t>(seconds, 0, longest_pause_seconds);
    };
    if (const auto seconds = parse_integer(response.header("retry-after")))
        return bounded(*seconds);
    if (response.header("x-ratelimit-remaining") == "0") {
        const auto reset = parse_integer(response.header("x-ratelimit-reset"));
        return reset && *reset > 0 ? bounded(*reset - std::time(nullptr) + 1) : usual_pause_seconds;
    }
    if (response.status == 429 || contains(response.body, "rate limit"))
        return usual_pause_seconds;
    return std::nullopt;
}

bool is_redirect(const HttpResponse& response) {
    return response.status / 100 == 3 && !response.header("location").empty();
}

} // namespace

std::optional<Server> read_server_variables(const char* address, const char* user, const char* token) {
    const auto value = [](const char* name) {
        return name == nullptr ? "" : std::string(trim(get_environment_variable(name).value_or("")));
    };
    Server server{value(address), value(user), value(token)};
    while (server.address.ends_with('/'))
        server.address.pop_back();
    if (server.address.empty())
        return std::nullopt;
    if (!Regex(R"(^https?://[^\s@?#\\]+$)").is_found_in(server.address))
        throw TrackerFailure(std::format("{} must be an address such as https://host/path, without a user", address));
    if (!server.token.empty() && server.address.starts_with("http:") && !is_loopback(server.address))
        throw TrackerFailure(
            std::format("{} must start with https://, or the token would travel in the clear", address));
    if (Regex(R"([^!-~])").is_found_in(server.token))
        throw TrackerFailure(std::format("{} has characters that no token has", token));
    return server;
}

std::string HttpResponse::header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

JsonValue HttpResponse::json() const {
    if (status == 401 || status == 403)
        throw TrackerFailure(std::format("it refused access (HTTP {}), so check the token", status));
    if (status != 200)
        throw TrackerFailure(std::format("it answered with HTTP {}", status), status >= 500 ? usual_pause_seconds : 0);
    if (auto document = JsonValue::parse(body))
        return *document;
    throw TrackerFailure("its answer is not JSON, so check the address");
}

HttpClient::HttpClient(Server server)
    : m_server(std::move(server)), m_deadline(std::chrono::steady_clock::now() + time_for_server),
      m_handle(curl_easy_init(), curl_easy_cleanup) {
    CURL* curl = m_handle.get();
    if (curl == nullptr)
        throw TrackerFailure("libcurl did not start");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "whichtests/" WHICHTESTS_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
    if (is_loopback(m_server.address))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    if (const auto authorities = get_environment_variable("SSL_CERT_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities->c_str());
    if (!m_server.token.empty() && !m_server.user.empty()) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, m_server.user.c_str());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, m_server.token.c_str());
    } else if (!m_server.token.empty()) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, m_server.token.c_str());
    }
}

std::chrono::milliseconds HttpClient::get_remaining_time() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(m_deadline - std::chrono::steady_clock::now());
}

HttpResponse HttpClient::transfer(const std::string& path, const std::string& body) {
    const auto time = std::min(get_remaining_time(), time_for_request);
    if (time.count() <= 0)
        throw TrackerFailure("timeout; the next command will request the rest");
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
        curl_slist_append(curl_slist_append(nullptr, "Accept: application/json"), "Content-Type: application/json"),
        curl_slist_free_all);
    HttpResponse response;
    CURL* curl = m_handle.get();
    curl_easy_setopt(curl, CURLOPT_URL, (m_server.address + path).c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(time.count()));
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &response);
    if (body.empty())
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    else
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
    if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
        throw TrackerFailure(result == CURLE_WRITE_ERROR ? "its answer is too large" : curl_easy_strerror(result),
                             usual_pause_seconds);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    return response;
}

std::string HttpClient::get_url_path(const std::string& address) const {
    if (!address.starts_with(m_server.address + "/"))
        throw TrackerFailure("it points to another address, where the token does not go");
    return address.substr(m_server.address.size());
}

HttpResponse HttpClient::request(std::string path, const std::string& body) {
    for (int attempt = 1;; ++attempt) {
        HttpResponse response = transfer(path, body);
        if (const auto pause = get_retry_after(response)) {
            if (attempt == max_attempts || std::chrono::seconds(*pause) > get_remaining_time() / 2)
                throw TrackerFailure("its rate limit is reached", *pause);
            std::this_thread::sleep_for(std::chrono::seconds(*pause));
        } else if (is_redirect(response) && attempt < max_attempts) {
            path = get_url_path(response.header("location"));
        } else {
            return response;
        }
    }
}

} // namespace whichtests
