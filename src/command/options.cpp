#include "command/options.h"

#include "util/text.h"

#include <algorithm>
#include <format>

namespace whichtests {
namespace {

/// Returns "--tb" for "--tb=short", and "-n" for "-n4" if `-n` takes a value.
std::string_view get_option_name(std::string_view argument, const OptionTable& table) {
    const auto letter = argument.substr(0, 2);
    if (is_one_of(letter, table.neutral_values) || is_one_of(letter, table.filter_values))
        return letter;
    return argument.substr(0, argument.find('='));
}

/// Returns whether `argument` combines neutral short flags, as "-xvs" does.
bool combines_neutral_flags(std::string_view argument, const OptionTable& table) {
    return argument.size() > 2 && argument.starts_with('-') &&
           std::all_of(argument.begin() + 1, argument.end(),
                       [&](char letter) { return is_one_of(std::string{'-', letter}, table.neutral_flags); });
}

} // namespace

bool is_one_of(std::string_view name, std::string_view names) {
    return !name.empty() && std::ranges::contains(split(names, ' '), name);
}

CommandAnalysis classify_options(std::span<const std::string> arguments, const OptionTable& table) {
    CommandAnalysis analysis;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        std::string text = arguments[index];
        if (combines_neutral_flags(text, table))
            continue;
        const auto name = get_option_name(arguments[index], table);
        const bool operand = !text.starts_with('-') || text == "--";
        const bool flag = is_one_of(name, table.neutral_flags) || is_one_of(name, table.filter_flags) ||
                          is_one_of(name, table.other_flags);
        const bool value_follows = index + 1 < arguments.size() && !arguments[index + 1].starts_with('-');
        if (!operand && !flag && name == text && value_follows)
            text += ' ' + arguments[++index];
        if (operand || is_one_of(name, table.filter_flags) || is_one_of(name, table.filter_values))
            analysis.filter += text + '\n';
        else if (!is_one_of(name, table.neutral_flags) && !is_one_of(name, table.neutral_values))
            analysis.environment[std::format("option {}", name)] += text + '\n';
    }
    return analysis;
}

} // namespace whichtests
