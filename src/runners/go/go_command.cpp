#include "runners/go/go_command.h"

#include "command/options.h"
#include "util/paths.h"
#include "util/text.h"

#include <algorithm>

namespace whichtests {
namespace {

constexpr std::string_view go_flags_with_values =
    "asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode coverpkg coverprofile "
    "cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile "
    "memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run "
    "shuffle skip tags timeout toolexec trace vet";
constexpr std::string_view go_flags_without_values =
    "a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared modcacherw msan n race short "
    "trimpath v work x";

std::string get_go_flag_name(std::string_view argument) {
    argument = argument.substr(0, argument.find('='));
    argument.remove_prefix(std::min(argument.find_first_not_of('-'), argument.size()));
    return std::string(argument.substr(argument.starts_with("test.") ? 5 : 0));
}

bool is_go_program(std::string_view argument) {
    return get_file_name(argument) == "go" || get_file_name(argument).starts_with("go1.");
}

/// As in go itself, packages are the first run of operands before any unknown flag. The rest goes to the tests.
void classify_go_arguments(GoCommand& command, const std::vector<std::string>& arguments, std::size_t index) {
    bool takes_packages = true;
    for (; index < arguments.size(); ++index) {
        const std::string& argument = arguments[index];
        if (!argument.starts_with('-') && takes_packages) {
            command.packages.push_back(argument);
            continue;
        }
        const std::string name = argument.starts_with('-') ? get_go_flag_name(argument) : "";
        const bool has_value = is_one_of(name, go_flags_with_values);
        takes_packages =
            takes_packages && command.packages.empty() && (has_value || is_one_of(name, go_flags_without_values));
        auto& destination = takes_packages ? command.before_packages : command.after_packages;
        destination.push_back(argument);
        std::string value = contains(argument, "=") ? argument.substr(argument.find('=') + 1) : "";
        if (has_value && !contains(argument, "=") && index + 1 < arguments.size())
            value = destination.emplace_back(arguments[++index]);
        command.flags.emplace(name, name.empty() ? argument : value);
    }
}

} // namespace

std::optional<GoCommand> GoCommand::parse(const std::vector<std::string>& arguments) {
    GoCommand command{.program = {arguments.front()}};
    std::size_t index = 1;
    const auto take_directory = [&] {
        if (index < arguments.size() && arguments[index].starts_with('-') && get_go_flag_name(arguments[index]) == "C")
            for (int count = contains(arguments[index], "=") ? 1 : 2; count > 0 && index < arguments.size(); --count)
                command.program.push_back(arguments[index++]);
    };
    take_directory();
    if (!is_go_program(arguments.front()) || index == arguments.size() || arguments[index++] != "test")
        return std::nullopt;
    take_directory();
    classify_go_arguments(command, arguments, index);
    return command;
}

std::optional<std::string> GoCommand::find_flag(const std::string& name) const {
    return flags.contains(name) ? std::optional(std::prev(flags.upper_bound(name))->second) : std::nullopt;
}

std::vector<std::string> GoCommand::make_command(const std::vector<std::string>& operands) const {
    std::vector<std::string> arguments = program;
    arguments.insert(arguments.end(), operands.begin(), operands.end());
    return arguments;
}

std::vector<std::string> GoCommand::make_test_command(const std::vector<std::string>& default_flags,
                                                      const std::vector<std::string>& selected_packages) const {
    std::vector<std::string> arguments = make_command({"test"});
    for (const auto* part : {&default_flags, &before_packages, &selected_packages, &after_packages})
        arguments.insert(arguments.end(), part->begin(), part->end());
    return arguments;
}

} // namespace whichtests
