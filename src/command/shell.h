#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// Returns the unquoted arguments of each simple command of `script`, without any expansion. The target of a
/// redirection counts as an argument, and a substitution as a command.
std::vector<std::vector<std::string>> split_shell_commands(std::string_view script);

/// Returns the script of `sh -c SCRIPT`; empty for any other command.
std::string_view get_shell_script(const std::vector<std::string>& arguments);

/// Returns whether `argument` has the form NAME=VALUE.
bool is_assignment(std::string_view argument);

} // namespace whichtests
