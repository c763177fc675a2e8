#pragma once

#include "runners/jvm/layout.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// An event without its scope: `read`, `list` or `load` with a path, or `use` with a scope.
struct ScopeEvent {
    std::string kind;
    std::string object;
};

/// Tests read what a build has copied or compiled. This finds the files of the repository that it was made from.
class BuiltFiles {
public:
    /// The scope that reads every file that a build may have generated something from.
    static constexpr std::string_view generated_scope = "the files that the build generates";

    BuiltFiles(const Plan& plan, std::vector<JvmModule> modules);

    /// What an event on a path means for the repository; nothing if the path is not in a build's directory. An entry of
    /// an archive is "ARCHIVE!/ENTRY", and the kind `seek` says that it was only looked for. Files that are newer than
    /// `start_time` (milliseconds since 1970) are the tests' own.
    std::optional<std::vector<ScopeEvent>> trace(const ScopeEvent& event, std::int64_t start_time) const;

private:
    using Events = std::vector<ScopeEvent>;

    Events trace_entry(const JvmModule& module, const std::string& kind, std::string name,
                       std::int64_t start_time) const;
    Events trace_name(const JvmModule& module, const std::string& kind, const std::string& name,
                      std::int64_t start_time) const;
    Events trace_class(const JvmModule& module, const std::string& kind, const std::string& name) const;
    Events trace_foreign_source(const JvmModule& module, const std::string& name) const;
    Events trace_resource(const JvmModule& module, const std::string& name, std::int64_t start_time) const;
    Events trace_listing(const JvmModule& module, const std::string& name) const;
    Events list_all_directories(const JvmModule& module) const;
    std::vector<std::string> list_files_below(const std::string& directory) const;

    std::vector<JvmModule> m_modules;
    std::set<std::string> m_files; ///< The repository's, as absolute paths.
};

} // namespace whichtests
