#include "command/wrappers.h"

#include "command/options.h"
#include "command/shell.h"
#include "util/encoding.h"
#include "util/files.h"
#include "util/json_value.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"

#include <algorithm>
#include <array>
#include <optional>

namespace whichtests {
namespace {

/// A program that runs the command after its own options.
struct Wrapper {
    std::string_view programs;
    std::string_view subcommands; ///< One of them must follow the program; empty if it has none.
    std::string_view valued_options;
    std::size_t operand_count = 0; ///< The number of operands before the command.
};

constexpr std::array wrapper_table = {
    Wrapper{"env cross-env exec time", "", "-u --unset"},
    Wrapper{"nice", "", "-n"},
    Wrapper{"timeout", "", "-s -k", 1},
    Wrapper{"xvfb-run", "", "-s -n -e -f"},
    Wrapper{"dotenv", "", "-e -v"},
    Wrapper{"npx pnpx", "", "-p --package"},
    Wrapper{"c8 nyc", "", "-r --reporter -x --exclude -n --include"},
    Wrapper{"node", "", "-r --require --import --loader"},
    Wrapper{"uv", "run",
            "-p --python -w --with --with-editable --with-requirements --extra --group --only-group "
            "--no-group --package --project --env-file --resolution"},
    Wrapper{"poetry pdm pipenv rye pixi hatch", "run", "-e --environment"},
    Wrapper{"conda mamba micromamba", "run", "-n --name -p --prefix"},
};

constexpr std::string_view package_manager_values = "--prefix -C --dir --cwd -w --workspace -F --filter -p --package";
constexpr int max_wrapper_depth = 16;

/// Moves the leading options of `arguments` to `context`.
void take_options(ArgumentList& arguments, std::string_view valued_options, std::string& context) {
    while (!arguments.empty() && arguments.front().starts_with('-')) {
        const auto count = is_one_of(arguments.front(), valued_options) && arguments.size() > 1 ? 2 : 1;
        if (!is_one_of(arguments.front(), "-- -s --silent -q --quiet -y --yes"))
            context += join({arguments.begin(), arguments.begin() + count}, " ") + '\n';
        arguments.erase(arguments.begin(), arguments.begin() + count);
    }
}

ArgumentList drop_arguments(const ArgumentList& arguments, std::size_t count = 1) {
    return {arguments.begin() + static_cast<std::ptrdiff_t>(std::min(count, arguments.size())), arguments.end()};
}

std::optional<UnwrappedCommand> unwrap_program(const UnwrappedCommand& command) {
    if (is_assignment(command.arguments.front()))
        return UnwrappedCommand{drop_arguments(command.arguments), command.context + command.arguments.front() + '\n',
                                command.working_directory};
    for (const auto& wrapper : wrapper_table) {
        if (!is_one_of(get_file_name(command.arguments.front()), wrapper.programs))
            continue;
        UnwrappedCommand inner{drop_arguments(command.arguments), command.context, command.working_directory};
        if (!wrapper.subcommands.empty()) {
            if (inner.arguments.empty() || !is_one_of(inner.arguments.front(), wrapper.subcommands))
                return std::nullopt;
            inner.arguments = drop_arguments(inner.arguments);
        }
        take_options(inner.arguments, wrapper.valued_options, inner.context);
        inner.arguments = drop_arguments(inner.arguments, wrapper.operand_count);
        return inner;
    }
    return std::nullopt;
}

/// Returns `path` resolved against `base`, or `base` if that is no directory, as when the shell would expand `path`.
std::string resolve_directory(const std::string& base, const std::string& path) {
    return is_directory(join_path(base, path)) ? get_real_path(join_path(base, path)) : base;
}

std::string get_package_directory(const UnwrappedCommand& command) {
    const ArgumentList& arguments = command.arguments;
    for (std::size_t index = 1; index + 1 < arguments.size() && arguments[index] != "--"; ++index)
        if (is_one_of(arguments[index], "--prefix -C --dir --cwd -w --workspace"))
            return resolve_directory(command.working_directory, arguments[index + 1]);
    return command.working_directory;
}

/// Returns the script `name` of the nearest package.json at or above `directory`.
std::optional<std::string> find_package_script(std::string directory, const std::string& name) {
    while (!directory.empty() && directory != "/" && !path_exists(join_path(directory, "package.json")))
        directory = std::string(get_parent_directory(directory));
    const auto text = decode_text(read_file_if_present(directory + "/package.json").value_or(""));
    const auto script = JsonValue::parse(text).value_or(JsonValue())["scripts"][name.c_str()].text();
    return script.empty() ? std::nullopt : std::optional(script);
}

std::vector<UnwrappedCommand> unwrap_script(std::string_view script, const std::string& context,
                                            std::string directory) {
    std::vector<UnwrappedCommand> commands;
    for (const auto& arguments : split_shell_commands(script)) {
        commands.push_back({arguments, context, directory});
        if (is_one_of(arguments.front(), "cd pushd"))
            directory = resolve_directory(directory, arguments.back());
    }
    return commands;
}

/// Returns what npm, yarn or pnpm starts: a script with its pre and post scripts, or a package's program.
std::vector<UnwrappedCommand> unwrap_package_manager(const UnwrappedCommand& command) {
    UnwrappedCommand inner{drop_arguments(command.arguments), command.context, command.working_directory};
    take_options(inner.arguments, package_manager_values, inner.context);
    const bool runs_program = !inner.arguments.empty() && is_one_of(inner.arguments.front(), "exec x dlx");
    if (runs_program || (!inner.arguments.empty() && is_one_of(inner.arguments.front(), "run run-script")))
        inner.arguments = drop_arguments(inner.arguments);
    take_options(inner.arguments, package_manager_values, inner.context);
    if (inner.arguments.empty())
        return {};
    const auto directory = inner.working_directory = get_package_directory(command);
    const std::string name = inner.arguments.front() == "t" ? "test" : inner.arguments.front();
    const auto script = runs_program ? std::nullopt : find_package_script(directory, name);
    if (!script)
        return {inner};
    auto all_scripts = find_package_script(directory, "pre" + name).value_or("") + '\n' + *script;
    for (const auto& argument : drop_arguments(inner.arguments))
        all_scripts += argument == "--" ? "" : ' ' + quote_for_shell(argument);
    return unwrap_script(all_scripts + '\n' + find_package_script(directory, "post" + name).value_or(""), inner.context,
                         directory);
}

std::vector<UnwrappedCommand> unwrap_once(const UnwrappedCommand& command) {
    if (const auto script = get_shell_script(command.arguments); !script.empty())
        return unwrap_script(script, command.context, command.working_directory);
    if (is_one_of(get_file_name(command.arguments.front()), "npm yarn pnpm"))
        return unwrap_package_manager(command);
    if (auto inner = unwrap_program(command); inner && !inner->arguments.empty())
        return {std::move(*inner)};
    return {};
}

void unwrap_into(const UnwrappedCommand& command, int depth, std::vector<UnwrappedCommand>& found) {
    constexpr std::size_t max_command_count = 1000; // Scripts can call each other in a cycle.
    const bool is_within_limits = depth < max_wrapper_depth && found.size() < max_command_count;
    const auto inner = is_within_limits ? unwrap_once(command) : std::vector<UnwrappedCommand>();
    if (inner.empty())
        found.push_back(command);
    for (const auto& next : inner)
        unwrap_into(next, depth + 1, found);
}

} // namespace

std::vector<UnwrappedCommand> unwrap_command(const std::vector<std::string>& command) {
    std::vector<UnwrappedCommand> found;
    unwrap_into({command, "", get_current_directory()}, 0, found);
    return found;
}

} // namespace whichtests
