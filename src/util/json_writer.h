#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// Writes JSON in order. Bytes that are not UTF-8 are replaced, and control characters are escaped.
///
///     json.object([&] { json.field("id", id); json.key("tests").array([&] { json.value(3); }); });
class JsonWriter {
public:
    JsonWriter& key(std::string_view name);
    void value(std::string_view text);
    void value(const char* text) { value(std::string_view(text)); }
    void value(const std::vector<std::string>& texts);
    void value(double number);
    void value(bool flag) { write_token(flag ? "true" : "false"); }
    template <std::integral Integer>
    void value(Integer number) {
        write_token(std::to_string(static_cast<std::int64_t>(number)));
    }
    void null() { write_token("null"); }

    template <class Value>
    void field(std::string_view name, const Value& content) {
        key(name).value(content);
    }
    template <class Body>
    void object(const Body& body) {
        write_token("{");
        body();
        m_text += '}';
    }
    template <class Body>
    void array(const Body& body) {
        write_token("[");
        body();
        m_text += ']';
    }
    /// Writes `name: [{...}, ...]`, with `fields(item)` filling each object.
    template <class Items, class Fields>
    void objects(std::string_view name, const Items& items, const Fields& fields) {
        key(name).array([&] {
            for (const auto& item : items)
                object([&] { fields(item); });
        });
    }

    std::string_view text() const { return m_text; }

private:
    /// Appends the first token of a key or value, after a comma unless it is the first in its container or follows a
    /// key.
    void write_token(std::string_view token);
    std::string m_text;
};

} // namespace whichtests
