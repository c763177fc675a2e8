#include "symbols/overloads.h"

#include "util/text.h"

#include <algorithm>
#include <unordered_map>

namespace whichtests {
namespace {

/// Types that convert to each other, and that no class of the user's converts to.
enum class TypeFamily : std::uint8_t { other, number, character, boolean, string };

TypeFamily get_type_family(Symbol type) {
    static const auto families = [] {
        std::unordered_map<Symbol, TypeFamily> table;
        const auto add = [&](TypeFamily family, std::string_view names) {
            for (const std::string_view name : split(names, ' '))
                table.emplace(make_symbol(name), family);
        };
        add(TypeFamily::number, "byte short int long float double uint ulong decimal size_t "
                                "Byte Short Int Integer Long Float Double Number");
        add(TypeFamily::character, "char Char Character");
        add(TypeFamily::boolean, "bool boolean Boolean");
        add(TypeFamily::string, "string String");
        return table;
    }();
    const auto found = families.find(type);
    return found == families.end() ? TypeFamily::other : found->second;
}

/// Greater is better.
struct CallFit {
    bool has_receiver_type = false;
    int conflicts = 0; ///< Counted downwards.
    int agreement = 0;
    auto operator<=>(const CallFit&) const = default;
};

bool takes_arguments(const Unit& function, const Call& call) {
    const std::size_t count = call.arguments.size();
    return call.any_arguments || (count >= function.required_parameters &&
                                  (count <= function.parameters.size() || function.has(UnitFlag::variadic)));
}

CallFit compute_fit(const Call& call, const Unit& function) {
    CallFit fit{call.receiver != 0 && call.receiver == function.owner};
    for (std::size_t index = 0; index < call.arguments.size() && !function.parameters.empty(); ++index) {
        const Symbol argument = call.arguments[index];
        const Symbol parameter = function.parameters[std::min(index, function.parameters.size() - 1)];
        if (argument == 0 || parameter == 0)
            continue;
        const TypeFamily actual = get_type_family(argument);
        const TypeFamily expected = get_type_family(parameter);
        if (argument == parameter)
            fit.agreement += 2;
        else if (expected != TypeFamily::other && actual == expected)
            fit.agreement += 1;
        else if (expected != TypeFamily::other && (actual != TypeFamily::character || expected != TypeFamily::number))
            fit.conflicts -= 1;
    }
    return fit;
}

} // namespace

std::vector<std::uint32_t> select_overloads(const Call& call, const Outline& outline) {
    std::vector<std::uint32_t> callees;
    CallFit best;
    const std::vector<Unit>& units = outline.units;
    for (std::uint32_t index = 0; index < units.size(); ++index) {
        const Unit& unit = units[index];
        if (!unit.is_function() || get_call_name(unit) != call.name || !takes_arguments(unit, call))
            continue;
        const CallFit fit = compute_fit(call, unit);
        if (callees.empty() || fit > best) {
            callees.clear();
            best = fit;
        }
        if (fit == best)
            callees.push_back(index);
    }
    return callees;
}

} // namespace whichtests
