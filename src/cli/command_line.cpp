#include "cli/command_line.h"

#include "util/error.h"
#include "util/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <format>

#include <algorithm>

namespace whichtests {
namespace {

using Parsers = std::map<std::string, std::pair<CLI::App*, const Command*>>;

void declare_options(CLI::App& parser, const Command& command) {
    for (const Option& option : get_options(command)) {
        CLI::Option* declared =
            option.value.empty()
                ? parser.add_flag(option.name, option.help)->disable_flag_override()
                : parser.add_option(option.name, CLI::callback_t(), option.help)->type_name(option.value);
        declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    for (const Option& option : command.options)
        for (const std::string& excluded : option.excludes)
            parser.get_option(option.name)->excludes(excluded);
    if (!command.operands.empty())
        parser.footer(std::format("Operands: whichtests {} [OPTIONS] {}", command.name, command.operands));
    parser.allow_extras();
}

Parsers declare_commands(CLI::App& program) {
    Parsers parsers = {{"", {&program, nullptr}}};
    std::vector<const Command*> commands = list_commands();
    std::stable_partition(commands.begin(), commands.end(), [](const Command* c) { return !contains(c->name, " "); });
    for (const Command* command : commands) {
        CLI::App* parser = &program;
        if (const std::size_t space = command->name.find(' '); !command->name.empty()) {
            CLI::App* parent = space == std::string::npos ? &program : parsers.at(command->name.substr(0, space)).first;
            parser =
                parent->require_subcommand(0, 1)->add_subcommand(command->name.substr(space + 1), command->summary);
        }
        parser->group("Commands");
        declare_options(*parser, *command);
        parsers[command->name] = {parser, command};
    }
    return parsers;
}

std::string get_help_hint(const Command& command) {
    return std::format("See `whichtests {}{}--help`.", command.name, command.name.empty() ? "" : " ");
}

CLI::Validator make_validator(const ValueConstraint& constraint) {
    if (const auto* choices = std::get_if<Choices>(&constraint))
        return CLI::IsMember(*choices);
    if (const auto* check = std::get_if<ValueCheck>(&constraint))
        return {*check, ""};
    if (std::holds_alternative<PositiveInteger>(constraint))
        return CLI::Range(1, std::numeric_limits<int>::max());
    return {};
}

/// Adds the options and operands that `parser` received to `arguments`.
void collect_arguments(const CLI::App& parser, const Command& command, Arguments& arguments) {
    const std::vector<Option> accepted = get_options(command);
    for (const CLI::Option* option : parser.get_options()) {
        if (option->count() == 0)
            continue;
        const std::string name = option->get_name();
        const auto declared = std::ranges::find_if(accepted, [&](const Option& o) { return o.name.ends_with(name); });
        if (declared == accepted.end())
            throw Error(std::format("{} takes no {}", command.name, name), get_help_hint(command));
        // An option may precede its command, so the validator is the command's and not that of `parser`.
        for (const std::string& value : option->results())
            if (const std::string problem = make_validator(declared->constraint)(value); !problem.empty())
                throw Error(std::format("{} cannot be {}: {}", name, value, problem), get_help_hint(command));
        std::vector<std::string>& values = arguments.options[name];
        values.insert(values.end(), option->results().begin(), option->results().end());
    }
    for (const std::string& word : parser.remaining()) {
        if (word.size() > 1 && word.starts_with('-'))
            throw Error("unknown option " + word, get_help_hint(command));
        arguments.operands.push_back(word);
    }
}

void check_arguments(const Command& command, const Arguments& arguments) {
    const std::size_t most = command.operands.empty() ? 0 : contains(command.operands, "...") ? SIZE_MAX : 1;
    if (arguments.operands.size() > most)
        throw Error(std::format("{} {}", command.name.empty() ? "there is no command" : "unexpected argument",
                                arguments.operands[most]),
                    get_help_hint(command));
}

} // namespace

std::vector<const Command*> list_commands() {
    std::vector<const Command*> commands;
    for (const Command& command : Registered<Command>::all())
        commands.push_back(&command);
    std::ranges::sort(commands, [](const Command* a, const Command* b) {
        return std::tie(a->position, a->name) < std::tie(b->position, b->name);
    });
    return commands;
}

std::vector<Option> get_options(const Command& command) {
    std::vector<Option> options = command.options;
    if (!command.formats.empty())
        options.push_back({"--format", "FORMAT", "One of: " + join(command.formats, ", "), command.formats});
    options.push_back({"-C", "DIR", "Run as if started in DIR"});
    options.push_back({"--store", "DIR", "Keep the data in DIR, not under the git directory"});
    options.push_back({"--color", "WHEN", "auto, always or never", Choices{"auto", "always", "never"}});
    return options;
}

CommandLine parse_command_line(int argc, char** argv) {
    // What follows `--` is the user's own command, whose arguments must not be parsed as ours.
    char** const end = argv + argc;
    char** const separator = std::find(argv, end, std::string_view("--"));
    CLI::App program("Which tests to modify, which to run, and which changes no test has executed.", "whichtests");
    program.set_version_flag("--version", "whichtests " WHICHTESTS_VERSION);
    const Parsers parsers = declare_commands(program);
    try {
        program.parse(static_cast<int>(separator - argv), argv);
    } catch (const CLI::CallForVersion& version) {
        return {.help = std::string(version.what()) + '\n'};
    } catch (const CLI::Success&) {
        return {.help = program.help()};
    } catch (const CLI::ParseError& error) {
        throw Error(error.what(), "See `whichtests --help`.");
    }

    CommandLine line;
    for (const auto& [name, entry] : parsers) // A command sorts after those that it is part of.
        if (entry.first->parsed())
            line.command = entry.second;
    for (const auto& [name, entry] : parsers)
        if (entry.first->parsed())
            collect_arguments(*entry.first, *line.command, line.arguments);
    if (separator != end)
        line.arguments.operands.insert(line.arguments.operands.end(), separator + 1, end);
    line.arguments.format = line.arguments.value("--format").value_or("text");
    check_arguments(*line.command, line.arguments);
    return line;
}

} // namespace whichtests
