#include "environment/environment.h"

#include "environment/variables.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"

#include <algorithm>
#include <ctime>
#include <format>
#include <sys/stat.h>
#include <unistd.h>

namespace whichtests {
namespace {

constexpr std::string_view package_key_prefix = "package";

/// Omits versions and bytecode, so that only an added or removed package changes it.
Hash hash_package_directory(const std::string& path) {
    Hash hash = 0;
    for (const std::string& name : list_directory(path))
        if (name != "__pycache__")
            hash += hash_bytes(name.ends_with(".dist-info") ? name.substr(0, name.find('-')) : name);
    return hash;
}

/// A wheel's RECORD also lists what its installer generated, which differs between installations of one version.
Hash hash_package_file(const std::string& path) {
    const std::string content = read_file(path);
    if (!path.ends_with(".dist-info/RECORD"))
        return hash_bytes(content);
    Hash hash = 0;
    for (const std::string_view line : split_lines(content))
        if (!line.starts_with("../") && !contains(line, "__pycache__/") &&
            (!contains(line, ".dist-info/") || contains(line, "/METADATA,")))
            hash += hash_bytes(line);
    return hash;
}

} // namespace

Environment::Environment(std::string root, Cache& cache)
    : m_root(std::move(root)), m_home(get_environment_variable("HOME").transform(get_real_path).value_or("")),
      m_cache(cache) {}

Environment::~Environment() {
    m_cache.put(package_key_prefix, m_new_cache_entries);
}

EnvironmentInput Environment::capture_variable(const std::string& name) {
    return {EnvironmentKind::variable, name, get_digest(EnvironmentKind::variable, name)};
}

EnvironmentInput Environment::capture_package(const std::string& path) {
    std::string name = path;
    if (path.starts_with(m_root + '/'))
        name.replace(0, m_root.size(), ".");
    else if (!m_home.empty() && path.starts_with(m_home + '/'))
        name.replace(0, m_home.size(), "~");
    return {EnvironmentKind::package, name, get_digest(EnvironmentKind::package, name)};
}

bool Environment::differs(const EnvironmentInput& input) {
    return input.kind > EnvironmentKind::package || get_digest(input.kind, input.name) != input.digest;
}

const std::string& Environment::get_digest(EnvironmentKind kind, const std::string& name) {
    std::pair key(kind, name);
    if (const auto cached = m_digests.find(key); cached != m_digests.end())
        return cached->second;
    if (kind == EnvironmentKind::variable)
        return m_digests[key] = digest_variable(name, m_root);
    const bool is_relative = name.starts_with("./") || name.starts_with("~/");
    return m_digests[key] = digest_package(is_relative ? (name[0] == '.' ? m_root : m_home) + name.substr(1) : name);
}

std::string Environment::digest_package(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0)
        return {};
    if (!S_ISREG(status.st_mode))
        return to_hex(hash_package_directory(path));
    const std::string stamp =
        std::format("{} {} {} {} ", status.st_ino, status.st_size, status.st_mtime, status.st_ctime);
    if (const auto cached = m_cache.get(package_key_prefix, path); cached && cached->starts_with(stamp))
        return cached->substr(stamp.size());
    std::string digest = to_hex(hash_package_file(path));
    // A file that is written again within the same second would keep its stamp.
    if (status.st_ctime < std::time(nullptr) - 1)
        m_new_cache_entries.emplace_back(path, stamp + digest);
    return digest;
}

} // namespace whichtests
