#pragma once

#include "runners/runner.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

/// The source and output directories of a JVM build. Maven's extension and Gradle's script write files of lines
/// `KIND MODULE PATH PREFIX`, with tabs between the fields and absolute paths. KIND names a member of JvmModule.
namespace whichtests {

struct JvmModule {
    std::set<std::string> build;  ///< All that the build writes.
    std::set<std::string> output; ///< The directories that it puts on the class path.
    std::set<std::string> code;
    /// Each directory, and the prefix that its files get on the class path.
    std::set<std::pair<std::string, std::string>> resources;
    std::set<std::string> filter; ///< Files with the values that are filled into resources.
};

/// The lines for modules that follow the conventions of Maven and Gradle, used when no build tool reports a layout.
std::string format_conventional_layout(const Plan& plan);

/// Merges all files in a directory.
std::vector<JvmModule> read_layout(const std::string& directory);

} // namespace whichtests
