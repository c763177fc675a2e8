#pragma once

#include "share/shared_storage.h"

namespace whichtests {

/// Runs in a single file, for a CI system's cache or artifacts. A missing file holds none.
class RunFile final : public SharedStorage {
public:
    /// `lock_path` names the lock file that serialises writers.
    RunFile(std::string path, std::string lock_path) : m_path(std::move(path)), m_lock_path(std::move(lock_path)) {}

    SharedRuns read() override;
    bool replace(const SharedRuns& shared) override;

private:
    std::string m_path;
    std::string m_lock_path;
    std::optional<std::string> m_bytes;
    std::unordered_map<Hash, std::string_view> m_objects;
};

} // namespace whichtests
