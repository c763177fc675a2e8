#pragma once

#include "cli/command.h"

namespace whichtests {

struct CommandLine {
    const Command* command = nullptr; ///< Null if only `help` is requested.
    Arguments arguments{};
    std::string help; ///< The answer to --help or --version.
};

/// Every command, in the order of the help.
std::vector<const Command*> list_commands();
/// All the options that a command takes: its own, --format and those of every command.
std::vector<Option> get_options(const Command& command);

CommandLine parse_command_line(int argc, char** argv);

} // namespace whichtests
