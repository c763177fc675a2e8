#include "recording/spawns.h"

#include "command/options.h"
#include "command/shell.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

/// Programs that spawn no process and read only the files in their arguments.
constexpr std::string_view leaf_programs =
    "basename cat chmod cmp cut date dirname echo exit false file getconf head hostname id kill ldconfig less locale "
    "lsb_release lscpu mkdir mkfifo more nproc printenv printf ps pwd rm seq sleep sort stty sysctl tail tee touch "
    "tput tr true tty uname uniq wc which whoami yes";
/// Subcommands that do not read the working tree.
constexpr std::string_view git_metadata_commands =
    "--version version config describe log rev-list rev-parse symbolic-ref";

bool is_leaf_command(const std::vector<std::string>& arguments, const std::string& directory, const std::string& root) {
    const auto& program = arguments.front();
    const auto is_in_root = [&](const std::string& argument) {
        return is_within(normalize_path(join_path(directory, argument)), root);
    };
    if (contains(program, "/") && is_in_root(program))
        return false;
    if (get_file_name(program) != "git")
        return is_one_of(get_file_name(program), leaf_programs);
    return (arguments.size() > 1 && is_one_of(arguments[1], git_metadata_commands)) ||
           std::ranges::none_of(arguments, is_in_root);
}

void read_named_files(RecordedScope& scope, const std::vector<std::string>& arguments, const std::string& directory,
                      bool is_traced) {
    for (const auto& argument : arguments) {
        // A traced program reports the code that it runs, which is finer than a read of the whole file.
        if (is_traced && !is_one_of(get_extension(argument), ".sh .bash") && &argument != &arguments.front())
            continue;
        const auto path = join_path(directory, argument);
        if (argument.size() < 1024 && path_exists(path) && !is_directory(path))
            scope.reads.push_back(path);
    }
}

void resolve_spawn(RecordedScope& scope, const Spawn& spawn, bool is_traced, const std::string& root) {
    const auto script = get_shell_script(spawn.arguments);
    const auto commands = script.empty() ? std::vector(1, spawn.arguments) : split_shell_commands(script);
    std::size_t opaque_count = 0;
    for (auto arguments : commands) {
        arguments.erase(arguments.begin(), std::find_if_not(arguments.begin(), arguments.end(), is_assignment));
        if (arguments.empty())
            continue;
        const bool is_leaf = is_leaf_command(arguments, spawn.working_directory, root);
        read_named_files(scope, arguments, spawn.working_directory, is_traced && !is_leaf);
        opaque_count += is_leaf ? 0 : 1;
    }
    const bool expands = !is_traced && script.find_first_of("*?$") != std::string_view::npos;
    scope.uses.push_back(spawn.child);
    scope.has_untraced_process = scope.has_untraced_process || expands || opaque_count > (is_traced ? 1U : 0U);
}

} // namespace

void resolve_spawns(Recording& recording, const std::string& root) {
    for (auto& scope : recording.scopes)
        for (const auto& spawn : scope.spawns)
            resolve_spawn(scope, spawn, recording.scopes[spawn.child].is_traced, root);
}

} // namespace whichtests
