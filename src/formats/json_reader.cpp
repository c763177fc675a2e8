#include "formats/json_reader.h"

#include "formats/numbers.h"
#include "formats/report_limits.h"
#include "util/error.h"
#include "util/text.h"

#include <boost/json/basic_parser_impl.hpp>
#include <cmath>
#include <deque>
#include <format>
#include <vector>

namespace whichtests {

struct JsonRoute {
    std::vector<std::pair<std::string, JsonRoute*>> members;
    JsonRoute* any_member = nullptr;
    JsonRoute* item = nullptr;
    std::function<void(double)> number;
    std::function<void(std::string_view)> text;
    std::function<void(std::string_view)> open;
    std::function<void()> close;

    JsonRoute*& step(std::string_view name) {
        if (name == "*" || name == "#")
            return name == "*" ? any_member : item;
        for (auto& [own, route] : members)
            if (own == name)
                return route;
        return members.emplace_back(name, nullptr).second;
    }

    const JsonRoute* member(std::string_view name) const {
        for (const auto& [own, route] : members)
            if (own == name)
                return route;
        return any_member;
    }
};

/// The routes that a reader has callbacks for, as a tree.
class JsonRoutes {
public:
    JsonRoute*& get_slot(std::string_view route) {
        JsonRoute** slot = &m_root;
        for (const std::string_view name : route.empty() ? std::vector<std::string_view>{} : split(route, '/'))
            slot = &get_or_create(*slot).step(name);
        return *slot;
    }
    JsonRoute& get_route(std::string_view route) { return get_or_create(get_slot(route)); }
    const JsonRoute* get_root() const { return m_root; }

private:
    JsonRoute& get_or_create(JsonRoute*& slot) { return *(slot != nullptr ? slot : slot = &m_routes.emplace_back()); }

    std::deque<JsonRoute> m_routes;
    JsonRoute* m_root = nullptr;
};

namespace {

/// The handler of boost::json::basic_parser: follows the document along the tree of routes.
class JsonHandler {
public:
    using Text = boost::json::string_view;
    using ErrorCode = boost::json::error_code;
    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;

    JsonHandler(const JsonRoutes& routes, std::string& key) : m_root(routes.get_root()), m_key(key) {}

    bool on_document_begin(ErrorCode&) {
        m_next = m_root;
        return true;
    }
    static bool on_document_end(ErrorCode&) { return true; }
    bool on_object_begin(ErrorCode&) { return open_container(); }
    bool on_array_begin(ErrorCode&) {
        open_container();
        m_next = m_next != nullptr ? m_next->item : nullptr;
        return true;
    }
    bool on_object_end(std::size_t, ErrorCode&) { return close_container(); }
    bool on_array_end(std::size_t, ErrorCode&) { return close_container(); }

    bool on_key_part(Text part, std::size_t size, ErrorCode& error) { return on_string_part(part, size, error); }
    bool on_key(Text last_part, std::size_t, ErrorCode&) {
        const std::string_view key = join_parts(last_part);
        m_next = m_containers.back() != nullptr ? m_containers.back()->member(key) : nullptr;
        if (m_next != nullptr)
            m_key = key;
        m_parts.clear();
        return true;
    }
    bool on_string_part(Text part, std::size_t size, ErrorCode&) {
        check_token_size(size);
        m_parts += part;
        return true;
    }
    bool on_string(Text last_part, std::size_t, ErrorCode&) {
        if (m_next != nullptr && m_next->text)
            m_next->text(join_parts(last_part));
        else if (m_next != nullptr && m_next->number)
            m_next->number(to_count(join_parts(last_part)));
        m_parts.clear();
        return true;
    }

    static bool on_number_part(Text, ErrorCode&) { return true; }
    bool on_int64(std::int64_t number, Text, ErrorCode&) { return accept_number(static_cast<double>(number)); }
    bool on_uint64(std::uint64_t number, Text, ErrorCode&) { return accept_number(static_cast<double>(number)); }
    bool on_double(double number, Text, ErrorCode&) { return accept_number(number); }
    bool on_bool(bool flag, ErrorCode&) { return accept_number(flag ? 1 : 0); }
    static bool on_null(ErrorCode&) { return true; }
    static bool on_comment_part(Text, ErrorCode&) { return true; }
    static bool on_comment(Text, ErrorCode&) { return true; }

private:
    std::string_view join_parts(std::string_view last_part) {
        return m_parts.empty() ? last_part : m_parts.append(last_part);
    }
    bool accept_number(double number) {
        if (m_next != nullptr && m_next->text && !m_next->number)
            throw Error(std::format("\"{}\" holds a number where a string is expected", m_key));
        if (m_next != nullptr && m_next->number && !std::isfinite(number))
            throw Error(std::format("the number in \"{}\" is out of range", m_key));
        if (m_next != nullptr && m_next->number)
            m_next->number(number);
        return true;
    }
    bool open_container() {
        check_nesting(m_containers.size() + 1);
        m_containers.push_back(m_next);
        if (m_next != nullptr && m_next->open)
            m_next->open(m_key);
        else if (m_next != nullptr && (m_next->number || m_next->text))
            throw Error(std::format("\"{}\" holds an array or object where a single value is expected", m_key));
        return true;
    }
    bool close_container() {
        m_next = m_containers.back();
        m_containers.pop_back();
        if (m_next != nullptr && m_next->close)
            m_next->close();
        return true;
    }

    const JsonRoute* m_root;
    std::string& m_key;
    std::vector<const JsonRoute*> m_containers; ///< The routes of the open objects and arrays; null for those on none.
    const JsonRoute* m_next = nullptr;          ///< The route of the next value.
    std::string m_parts;                        ///< The start of a string or key that spans chunks or has escapes.
};

using JsonParser = boost::json::basic_parser<JsonHandler>;

boost::json::parse_options make_parse_options() {
    boost::json::parse_options options;
    options.max_depth = report_limits::nesting + 1; // So that check_nesting() reports the excess.
    options.allow_invalid_utf8 = true;
    return options;
}

} // namespace

struct JsonReader::State {
    JsonRoutes routes;
    std::string key;
};

JsonReader::JsonReader() : m_state(std::make_unique<State>()) {}
JsonReader::~JsonReader() = default;

void JsonReader::on_number(std::string_view route, std::function<void(double)> callback) {
    m_state->routes.get_route(route).number = std::move(callback);
}

void JsonReader::on_text(std::string_view route, std::function<void(std::string_view)> callback) {
    m_state->routes.get_route(route).text = std::move(callback);
}

void JsonReader::bind_number(std::string_view route, double& target) {
    on_number(route, [&target](double number) { target = number; });
}

void JsonReader::bind_text(std::string_view route, std::string& target) {
    on_text(route, [&target](std::string_view text) { target = text; });
}

void JsonReader::on_open(std::string_view route, std::function<void(std::string_view)> callback) {
    m_state->routes.get_route(route).open = std::move(callback);
}

void JsonReader::on_close(std::string_view route, std::function<void()> callback) {
    m_state->routes.get_route(route).close = std::move(callback);
}

void JsonReader::alias(std::string_view route, std::string_view existing) {
    JsonRoute* target = &m_state->routes.get_route(existing);
    m_state->routes.get_slot(route) = target;
}

std::string_view JsonReader::key() const {
    return m_state->key;
}

void JsonReader::read(ReportInput& input) {
    JsonParser parser(make_parse_options(), m_state->routes, m_state->key);
    boost::json::error_code error;
    std::uint64_t offset = 0;
    for (std::string_view chunk = input.next(); !chunk.empty(); chunk = input.next()) {
        while (!chunk.empty()) {
            // Between two documents, only white space is allowed.
            const std::size_t size = parser.done() ? std::min(chunk.find_first_not_of(" \t\r\n"), chunk.size())
                                                   : parser.write_some(true, chunk.data(), chunk.size(), error);
            offset += size;
            chunk.remove_prefix(size);
            if (error)
                throw Error(std::format("byte {}: bad JSON: {}", offset, error.message()));
            if (size == 0 && parser.done())
                parser.reset();
        }
    }
    if (!parser.done())
        throw Error(std::format("byte {}: it ends in the middle of the JSON", offset));
}

bool JsonReader::has_any(std::string_view head, std::initializer_list<std::string_view> routes) {
    State state;
    bool found = false;
    for (const std::string_view name : routes) {
        JsonRoute& route = state.routes.get_route(name);
        route.open = route.text = [&](std::string_view) { found = true; };
        route.number = [&](double) { found = true; };
    }
    boost::json::error_code error;
    JsonParser(make_parse_options(), state.routes, state.key).write_some(true, head.data(), head.size(), error);
    return found;
}

} // namespace whichtests
