#pragma once

#include "cli/terminal.h"
#include "util/registry.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace whichtests {

class Workspace;

/// The values that an option accepts. CLI11 checks them before a command starts.
struct PositiveInteger {};
using Choices = std::vector<std::string>;
/// Returns what is wrong with a value, or an empty string.
using ValueCheck = std::string (*)(const std::string& value);
using ValueConstraint = std::variant<std::monostate, PositiveInteger, Choices, ValueCheck>;

/// The ValueCheck for a function that parses a value into a std::expected<T, std::string>.
template <auto parse>
std::string check_parses(const std::string& value) {
    return parse(value).error_or("");
}

struct Option {
    std::string name;  ///< "--top", or "-o,--output". Its key in Arguments is its last name.
    std::string value; ///< The value's name in the help; empty for a flag.
    std::string help;
    ValueConstraint constraint{};
    std::vector<std::string> excludes{}; ///< Options of the same command that cannot be combined with it.
};

struct Arguments {
    std::map<std::string, std::vector<std::string>, std::less<>> options;
    std::vector<std::string> operands; ///< Also all that follows `--`.
    std::string format = "text";

    bool has(std::string_view option) const { return options.contains(option); }
    /// The last value given.
    std::optional<std::string> value(std::string_view option) const;
    std::vector<std::string> values(std::string_view option) const;
    /// For an option that is constrained to a PositiveInteger.
    std::size_t count(std::string_view option, std::size_t fallback) const;
};

/// What a command works with. The process is already in the directory that -C named.
class Session {
public:
    Session(Arguments given, Terminal output);
    ~Session();
    /// Opens the repository on first use.
    Workspace& workspace();

    const Arguments arguments;
    const Terminal terminal;

private:
    std::unique_ptr<Workspace> m_workspace;
};

/// Each command is a file under cli/commands/ that holds a Registered<Command>.
struct Command {
    std::string name{}; ///< "gaps", or "gaps accept". The summary screen's is empty.
    int position = 0;   ///< Its position in the help, lowest first.
    std::string summary{};
    std::string operands{}; ///< For the help, as "FILE..." or "[NAME]". Without "...", one at most.
    std::vector<Option> options{};
    std::vector<std::string> formats = {"text", "json"};
    int (*run)(Session&) = nullptr; ///< Returns the exit status.
};

} // namespace whichtests
