#pragma once

#include "formats/report_input.h"

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

namespace whichtests {

/// Streams JSON, calling back for the values on given routes and skipping the rest. A route is keys joined by `/`,
/// where `*` is any other key of an object and `#` any item of an array: "files/*/lines/#". "" is the document.
class JsonReader {
public:
    JsonReader();
    ~JsonReader();
    JsonReader(const JsonReader&) = delete;
    JsonReader& operator=(const JsonReader&) = delete;

    /// True and false count as 1 and 0. Any other value but null is an Error, as it is for on_text().
    void on_number(std::string_view route, std::function<void(double)> callback);
    void on_text(std::string_view route, std::function<void(std::string_view)> callback);
    void bind_number(std::string_view route, double& target);
    void bind_text(std::string_view route, std::string& target);
    /// Before an object or array, with the key that it stands under.
    void on_open(std::string_view route, std::function<void(std::string_view key)> callback);
    void on_close(std::string_view route, std::function<void()> callback);
    /// Makes `route` lead to the same callbacks as `existing`.
    void alias(std::string_view route, std::string_view existing);

    /// During a callback, the key last read.
    std::string_view key() const;
    /// Reads one document, or several in a row.
    void read(ReportInput& input);

    /// Whether `head` starts a JSON document that has a value on one of these routes.
    static bool has_any(std::string_view head, std::initializer_list<std::string_view> routes);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace whichtests
