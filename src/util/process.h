#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace whichtests {

/// A program to start. No shell interprets the arguments.
struct Invocation {
    std::vector<std::string> arguments{};
    std::string working_directory{};                ///< Empty for the current one.
    std::map<std::string, std::string> variables{}; ///< Set on top of this process's environment.
};

struct ProcessResult {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a program on the user's terminal and returns its status, 128 + N after signal N. Ctrl-C and SIGTERM end the
/// program but not this process, which can then keep what was recorded.
int run_attached(const Invocation& invocation);
/// The same for a program whose children matter. Ctrl-C reaches them too, and some end after their parent: it waits a
/// few seconds for those.
int run_attached_with_children(const Invocation& invocation);
/// Whether a signal asked to stop during a run_attached().
bool was_interrupted();
ProcessResult run_captured(const Invocation& invocation, std::string_view input = {});

/// Nothing if the variable is unset or empty.
std::optional<std::string> get_environment_variable(const char* name);
/// Where a program is, by PATH unless its name has a `/`.
std::optional<std::string> find_program(const std::string& name);
/// Quotes `argument` for a POSIX shell if necessary.
std::string quote_for_shell(std::string_view argument);

} // namespace whichtests
