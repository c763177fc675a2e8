#include "model/outline.h"

#include <algorithm>

namespace whichtests {
namespace {

struct Variable {
    Symbol name = 0;
    const Unit* declaration = nullptr;
};

std::vector<Variable> collect_variables(const Outline& outline) {
    std::vector<Variable> variables;
    for (const Unit& unit : outline.units)
        if (unit.kind == UnitKind::field || unit.kind == UnitKind::import)
            for (const Symbol name : unit.declares)
                variables.push_back({name, &unit});
    std::ranges::stable_sort(variables, [](auto left, auto right) { return left.name < right.name; });
    return variables;
}

/// The declaration in the user's own type, or else the file's first.
const Unit* find_variable(const std::vector<Variable>& variables, Symbol name, const Unit& user) {
    const auto first =
        std::ranges::partition_point(variables, [&](const Variable& variable) { return variable.name < name; });
    for (auto candidate = first; candidate != variables.end() && candidate->name == name; ++candidate)
        if (candidate->declaration->parent == user.parent)
            return candidate->declaration;
    return first != variables.end() && first->name == name ? first->declaration : nullptr;
}

void resolve_uses(Unit& unit, const std::vector<Variable>& variables) {
    for (const VariableUse& use : unit.variable_uses) {
        const Unit* declaration = find_variable(variables, use.name, unit);
        Call& call = unit.calls[use.call];
        const Symbol type = declaration != nullptr ? declaration->value_type : 0;
        if (use.slot > 0)
            call.arguments[use.slot - 1] = type;
        else
            call.receiver = declaration != nullptr && declaration->kind == UnitKind::import ? use.name : type;
    }
}

bool writes_persistent_state(const Unit& unit, const std::vector<Variable>& variables) {
    return std::ranges::any_of(unit.writes, [&](Symbol name) {
        const Unit* declaration = find_variable(variables, name, unit);
        if (declaration == nullptr)
            return name == 0 || unit.owner == 0;
        return declaration->owner == 0 || declaration->has(UnitFlag::is_static);
    });
}

} // namespace

bool Outline::is_opaque() const {
    return !problem.empty() &&
           std::ranges::none_of(units, [](const Unit& unit) { return unit.has(UnitFlag::unparsed); });
}

void resolve_variables(Outline& outline) {
    const std::vector<Variable> variables = collect_variables(outline);
    for (Unit& unit : outline.units) {
        resolve_uses(unit, variables);
        unit.flags &= ~static_cast<std::uint32_t>(UnitFlag::keeps_state);
        if (writes_persistent_state(unit, variables))
            unit.set(UnitFlag::keeps_state);
    }
}

} // namespace whichtests
