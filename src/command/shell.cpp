#include "command/shell.h"

#include "command/options.h"
#include "util/paths.h"
#include "util/text.h"

#include <optional>

namespace whichtests {
namespace {

class ScriptSplitter {
public:
    std::vector<std::vector<std::string>> split(std::string_view script) {
        for (std::size_t offset = 0; offset < script.size(); ++offset) {
            if (script[offset] == '\\' && m_quote != '\'' && offset + 1 < script.size())
                append(script[++offset]);
            else if (m_quote != 0)
                consume_quoted(script[offset]);
            else if (script.substr(offset, 2) == ">&")
                offset += drop_duplication();
            else
                consume_unquoted(script[offset]);
        }
        end_command();
        return std::move(m_commands);
    }

private:
    void consume_unquoted(char character) {
        if (character == '\'' || character == '"') {
            m_quote = character;
            m_argument = m_argument.value_or("");
        } else if (contains(";&|()`\n", {&character, 1})) {
            end_command();
        } else if (contains(" \t<>", {&character, 1})) {
            end_argument();
        } else {
            append(character);
        }
    }

    void consume_quoted(char character) {
        if (character == m_quote)
            m_quote = 0;
        else
            append(character);
    }

    /// Drops the start of `2>&1`, and returns the number of further characters to skip.
    std::size_t drop_duplication() {
        if (m_argument && parse_integer(*m_argument))
            m_argument.reset();
        return 2;
    }

    void append(char character) { (m_argument ? *m_argument : m_argument.emplace()) += character; }

    void end_argument() {
        if (m_argument)
            m_arguments.push_back(std::move(*m_argument));
        m_argument.reset();
    }

    void end_command() {
        end_argument();
        if (!m_arguments.empty())
            m_commands.push_back(std::move(m_arguments));
        m_arguments.clear();
    }

    std::vector<std::vector<std::string>> m_commands;
    std::vector<std::string> m_arguments;
    std::optional<std::string> m_argument;
    char m_quote = 0;
};

} // namespace

std::vector<std::vector<std::string>> split_shell_commands(std::string_view script) {
    return ScriptSplitter().split(script);
}

std::string_view get_shell_script(const std::vector<std::string>& arguments) {
    if (arguments.empty() || !is_one_of(get_file_name(arguments.front()), "sh bash dash zsh"))
        return {};
    for (std::size_t index = 1; index + 1 < arguments.size() && arguments[index].starts_with('-'); ++index) {
        if (!arguments[index].starts_with("--") && arguments[index].contains('c'))
            return arguments[index + 1];
        if (arguments[index].ends_with('o')) // As in `-eo pipefail`.
            ++index;
    }
    return {};
}

bool is_assignment(std::string_view argument) {
    const auto end = argument.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return end != 0 && end != std::string_view::npos && argument[end] == '=';
}

} // namespace whichtests
