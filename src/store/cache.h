#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace whichtests {

/// A key-value store for what can be recomputed: outlines, the history index, trackers' responses. A corrupt cache is
/// deleted and an unwritable one is bypassed, so no method fails. Thread-safe.
class Cache {
public:
    using Entries = std::vector<std::pair<std::string, std::string>>;

    explicit Cache(const std::string& store_directory);
    ~Cache();

    std::optional<std::string> get(std::string_view key_prefix, std::string_view key);
    /// Visits each entry with `key_prefix`. `visit` must not use the cache.
    void for_each(std::string_view key_prefix,
                  const std::function<void(std::string_view key, std::string_view value)>& visit);
    /// Stores all of the entries or none.
    void put(std::string_view key_prefix, const Entries& entries);
    void erase(std::string_view key_prefix, const std::vector<std::string>& keys);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace whichtests
