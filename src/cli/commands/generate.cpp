#include "cli/command_line.h"
#include "util/error.h"
#include "util/text.h"

#include <format>

namespace whichtests {
namespace {

std::string escape_roff(std::string_view text) {
    return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string format_man_options(const std::vector<Option>& options) {
    std::string text;
    for (const Option& option : options)
        text += std::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escape_roff(option.name), escape_roff(option.value),
                            escape_roff(option.help));
    return text;
}

std::string format_man_page() {
    std::string page = ".TH WHICHTESTS 1 \"\" \"whichtests " WHICHTESTS_VERSION "\"\n"
                       ".SH NAME\nwhichtests \\- which tests to modify, which to run, and what none has executed\n"
                       ".SH SYNOPSIS\n.B whichtests\n[\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]\n"
                       ".SH OPTIONS\nEvery command takes these.\n" +
                       format_man_options(get_options({.formats = {}})) + ".SH COMMANDS\n";
    for (const Command* command : list_commands()) {
        page +=
            std::format(".SS {}\n{}.\n", escape_roff(std::format("whichtests {} {}", command->name, command->operands)),
                        escape_roff(command->summary));
        if (!command->formats.empty())
            page += std::format("Formats: {}.\n", escape_roff(join(command->formats, ", ")));
        page += format_man_options(command->options);
    }
    return page + ".SH EXIT STATUS\n0 when done, 1 when a gate failed, 2 on an error.\n"
                  ".B run\nreturns the runner's status.\n"
                  ".SH ENVIRONMENT\n.TP\n.B WHICHTESTS_STORE\nLike \\-\\-store.\n.TP\n.B NO_COLOR\nTurns colour off.\n"
                  ".SH FILES\n.TP\n.I .whichtests.toml\nOptional settings, at the repository's root.\n"
                  ".SH SEE ALSO\nThe manual under share/doc/whichtests.\n";
}

/// The names of a command's options, and of the commands below it.
std::string format_completion_words(const Command& command) {
    std::vector<std::string> words;
    const std::string prefix = command.name.empty() ? "" : command.name + " ";
    for (const Command* other : list_commands())
        if (other != &command && other->name.starts_with(prefix) && !contains(other->name.substr(prefix.size()), " "))
            words.push_back(other->name.substr(prefix.size()));
    for (const Option& option : get_options(command))
        words.push_back(replace_all(option.name, ",", " "));
    return join(words, " ");
}

/// Shell code for bash and zsh alike. It sets `choices` from `typed`, the words so far.
std::string format_completion_cases() {
    std::string cases;
    for (const Command* command : list_commands()) {
        const std::string pattern = command->name.empty() ? "*" : std::format("*' {} '*", command->name);
        cases += std::format("    case \"$typed \" in {0}' --format ') choices='{1}';; {2}) choices='{3}';; esac\n",
                             command->name.empty() ? "*" : std::format("*' {}'*", command->name),
                             join(command->formats, " "), pattern, format_completion_words(*command));
    }
    return cases + "    case \"$typed \" in *' -- '*) choices='';; esac\n";
}

std::string format_bash_completion() {
    return "_whichtests() {\n    local choices typed=\"${COMP_WORDS[*]:0:COMP_CWORD}\"\n" + format_completion_cases() +
           "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"${COMP_WORDS[COMP_CWORD]}\")\n}\n"
           "complete -o default -F _whichtests whichtests\n";
}

std::string format_zsh_completion() {
    return "#compdef whichtests\n    local choices typed=\"${words[1,CURRENT-1]}\"\n" + format_completion_cases() +
           "    compadd -- ${=choices} || _files\n";
}

std::string format_fish_completion() {
    const auto quoted = [](std::string_view text) { return "'" + replace_all(text, "'", "\\'") + "'"; };
    std::string script;
    for (const Command* command : list_commands()) {
        const std::vector<std::string_view> words = split(command->name, ' ');
        const auto after = [&](std::string_view word) {
            return std::format("complete -c whichtests -n {}",
                               word.empty() ? "__fish_use_subcommand"
                                            : quoted(std::format("__fish_seen_subcommand_from {}", word)));
        };
        if (!command->name.empty())
            script += std::format("{} -f -a {} -d {}\n", after(words.size() > 1 ? words.front() : ""), words.back(),
                                  quoted(command->summary));
        for (const Option& option : get_options(*command))
            for (const std::string_view name : split(option.name, ','))
                script += std::format("{} {} {}{} -d {}\n", after(words.back()), name.starts_with("--") ? "-l" : "-s",
                                      name.substr(name.find_first_not_of('-')), option.value.empty() ? "" : " -r",
                                      quoted(option.help));
    }
    return script;
}

int run_generate(Session& session) {
    const std::map<std::string, std::string (*)()> writers = {{"man", format_man_page},
                                                              {"bash", format_bash_completion},
                                                              {"zsh", format_zsh_completion},
                                                              {"fish", format_fish_completion}};
    const auto writer = writers.find(join(session.arguments.operands, " "));
    if (writer == writers.end())
        throw Error("generate needs the kind of file to write", "Name one of: man, bash, zsh, fish.");
    session.terminal.write(writer->second());
    return 0;
}

Command describe_generate() {
    return {.name = "generate",
            .position = 220,
            .summary = "Write the man page, or completions for a shell",
            .operands = "man|bash|zsh|fish",
            .formats = {},
            .run = run_generate};
}

const Registered<Command> generate_registration(describe_generate);

} // namespace
} // namespace whichtests
