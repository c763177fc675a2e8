#pragma once

#include "model/run.h"
#include "store/cache.h"

namespace whichtests {

/// The variables and installed packages of this process, as inputs of tests. Each is digested once.
class Environment {
public:
    /// `root` is the work tree. `cache` must outlive the object.
    Environment(std::string root, Cache& cache);
    /// Adds the digests of the files that it read to the cache.
    ~Environment();
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;

    EnvironmentInput capture_variable(const std::string& name);
    /// `path` is absolute. The input's name is relative to the root ("./") or the home directory ("~/") if possible.
    EnvironmentInput capture_package(const std::string& path);
    /// Whether `input`, of any run, has another digest now.
    bool differs(const EnvironmentInput& input);

private:
    const std::string& get_digest(EnvironmentKind kind, const std::string& name);
    std::string digest_package(const std::string& path);

    std::string m_root;
    std::string m_home;
    Cache& m_cache;
    Cache::Entries m_new_cache_entries;
    std::map<std::pair<EnvironmentKind, std::string>, std::string> m_digests;
};

} // namespace whichtests
