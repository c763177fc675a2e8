#pragma once

#include "model/snapshot.h"

namespace whichtests {

/// Searches the configuration files and templates of a snapshot, which it reads on first use, for names of code.
class ConfigurationSearch {
public:
    /// `snapshot` may be null, for no files.
    explicit ConfigurationSearch(const Snapshot* snapshot) : m_snapshot(snapshot) {}

    /// The path of a configuration file or template that contains all of `names`.
    std::optional<std::string> find_file(std::initializer_list<std::string_view> names) const;
    /// The path of a template that contains `name`: templates call methods without naming their types.
    std::optional<std::string> find_template(std::string_view name) const;

private:
    struct Text {
        std::string path{};
        std::string content{};
        bool is_template = false;
    };
    const std::vector<Text>& load_texts() const;

    const Snapshot* m_snapshot;
    mutable std::optional<std::vector<Text>> m_texts;
};

} // namespace whichtests
