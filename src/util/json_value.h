#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boost::json {
class value;
}

namespace whichtests {

/// A part of a small JSON document. What is missing or of another type reads as empty, so look-ups can be chained.
class JsonValue {
public:
    /// Nothing if the text is not JSON.
    static std::optional<JsonValue> parse(std::string_view text);

    JsonValue operator[](const char* key) const;
    std::vector<JsonValue> items() const;
    std::string text() const;
    std::int64_t integer() const;
    bool is_array() const;

private:
    JsonValue get_child(const boost::json::value* child) const;
    std::shared_ptr<const boost::json::value> m_value; ///< Shares ownership of the whole document.
};

} // namespace whichtests
