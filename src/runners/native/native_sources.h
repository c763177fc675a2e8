#pragma once

#include "runners/runner.h"

#include <set>
#include <unordered_map>

namespace whichtests {

/// The repository's C and C++ files. All paths are absolute.
class NativeSources {
public:
    explicit NativeSources(const Plan& plan);

    static bool is_native(std::string_view path);

    const std::vector<std::string>& get_headers() const { return m_headers; }
    bool contains_file(const std::string& path) const;
    /// Returns the files with the same file name as `path`.
    const std::vector<std::string>& find_by_file_name(std::string_view path) const;
    /// Returns the files whose longest line occurs in the external file `path`, as in an amalgamation.
    const std::vector<std::string>& find_embedded_sources(const std::string& path);
    /// Adds `path` and its transitive includes to `files`. Preprocessor conditions are ignored.
    void add_with_includes(const std::string& path, std::set<std::string>& files);

private:
    const std::vector<std::string>& read_includes(const std::string& path);

    std::vector<std::string> m_headers;
    std::unordered_map<std::string, std::vector<std::string>> m_by_name;
    std::unordered_map<std::string, std::vector<std::string>> m_includes;
    std::unordered_map<std::string, std::vector<std::string>> m_embedded;
    std::unordered_multimap<std::string, std::string> m_by_longest_line;
};

} // namespace whichtests
