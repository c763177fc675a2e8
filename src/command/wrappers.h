#pragma once

#include "command/options.h"

namespace whichtests {

/// A program's own command line, without its wrappers.
struct UnwrappedCommand {
    ArgumentList arguments{};        ///< Never empty.
    std::string context{};           ///< The wrappers' variables and options, one per line.
    std::string working_directory{}; ///< Absolute. It follows `cd` and the options of package managers.
};

/// Returns the programs that `command` starts, in order, through `env`, `npx`, `uv run`, `sh -c`, the scripts of
/// package.json and similar wrappers.
std::vector<UnwrappedCommand> unwrap_command(const ArgumentList& command);

} // namespace whichtests
