#include "cli/program.h"

#include "cli/command_line.h"
#include "util/error.h"
#include "util/files.h"

#include <format>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

namespace whichtests {
namespace {

constexpr int error_status = 2;

Terminal::Colour get_colour_mode(const Arguments& arguments) {
    const std::string when = arguments.value("--color").value_or("auto");
    return when == "auto"     ? Terminal::Colour::automatic
           : when == "always" ? Terminal::Colour::always
                              : Terminal::Colour::never;
}

void enter_directory(const std::string& directory) {
    if (::chdir(directory.c_str()) != 0)
        throw Error(std::format("cannot enter {}: {}", directory, std::generic_category().message(errno)),
                    "Give -C a directory of a git repository.");
    ::setenv("PWD", get_current_directory().c_str(), 1);
}

int run_command_line(CommandLine line) {
    const Terminal terminal(get_colour_mode(line.arguments));
    int status = 0;
    if (line.command == nullptr) {
        terminal.write(line.help);
    } else {
        for (const std::string& directory : line.arguments.values("-C"))
            enter_directory(directory);
        Session session(std::move(line.arguments), terminal);
        status = line.command->run(session);
    }
    terminal.flush();
    return status;
}

} // namespace

int run_program(int argc, char** argv) {
    // A closed pipe and a file over the size limit are errors to handle, not reasons to die.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    try {
        return run_command_line(parse_command_line(argc, argv));
    } catch (const Error& error) {
        Terminal().error(error.what(), error.hint());
    } catch (const std::bad_alloc&) {
        Terminal().error("out of memory", "Try again with more memory, or with a smaller range or report.");
    } catch (const std::exception& error) {
        Terminal().error(error.what(),
                         "This was not expected. Please report it, with the output of `whichtests doctor`.");
    }
    return error_status;
}

} // namespace whichtests
