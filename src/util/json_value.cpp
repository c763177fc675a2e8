#include "util/json_value.h"
#include "util/encoding.h"

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

namespace whichtests {

JsonValue JsonValue::get_child(const boost::json::value* child) const {
    JsonValue result;
    result.m_value = {m_value, child};
    return result;
}

std::optional<JsonValue> JsonValue::parse(std::string_view text) {
    boost::json::parse_options options;
    options.max_depth = 200;
    options.allow_invalid_utf8 = true;
    boost::json::error_code error;
    JsonValue document;
    document.m_value = std::make_shared<const boost::json::value>(boost::json::parse(text, error, {}, options));
    return error ? std::nullopt : std::optional(document);
}

JsonValue JsonValue::operator[](const char* key) const {
    return m_value && m_value->is_object() ? get_child(m_value->get_object().if_contains(key)) : JsonValue();
}

bool JsonValue::is_array() const {
    return m_value && m_value->is_array();
}

std::vector<JsonValue> JsonValue::items() const {
    std::vector<JsonValue> children;
    if (is_array()) {
        for (const boost::json::value& item : m_value->get_array())
            children.push_back(get_child(&item));
    }
    return children;
}

std::string JsonValue::text() const {
    return m_value && m_value->is_string() ? std::string(m_value->get_string()) : std::string();
}

std::int64_t JsonValue::integer() const {
    return m_value && m_value->is_int64() ? m_value->get_int64() : 0;
}

} // namespace whichtests
