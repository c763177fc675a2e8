#include "symbols/type_hierarchy.h"

#include "util/sorted.h"

#include <set>

namespace whichtests {
namespace {

template <class FindNeighbours>
std::vector<UnitId> compute_closure(std::vector<UnitId> types, const FindNeighbours& find_neighbours) {
    std::set<UnitId> visited(types.begin(), types.end());
    for (std::size_t next = 0; next < types.size(); ++next)
        for (const UnitId neighbour : find_neighbours(types[next]))
            if (visited.insert(neighbour).second)
                types.push_back(neighbour);
    return types;
}

} // namespace

std::vector<UnitId> TypeHierarchy::find_types(Symbol name) const {
    std::vector<UnitId> types;
    for (const UnitId id : m_index.find_declarations(name))
        if (m_index.get_unit(id).kind == UnitKind::type && m_index.get_unit(id).symbol == name)
            types.push_back(id);
    return types;
}

std::vector<UnitId> TypeHierarchy::find_declaring_types(const UnitRef& unit) const {
    const Unit* type =
        unit.unit()->kind == UnitKind::type ? unit.unit() : UnitRef{unit.file, unit.unit()->parent}.unit();
    const LanguageTraits& traits = unit.file->outline->traits();
    std::vector<UnitId> types;
    if (const auto file = m_index.get_snapshot().find(unit.path()); file && type != nullptr)
        for (const auto& [index, other] : std::views::enumerate(m_index.get_units(*file)))
            if (other.kind == UnitKind::type && other.name == type->name)
                types.push_back({*file, static_cast<std::uint32_t>(index)});
    const Symbol name = type != nullptr ? type->symbol : unit.unit()->owner;
    if (name != 0 && (types.empty() || traits.has_open_types))
        for (const UnitId homonym : find_types(name))
            if (m_index.get_family(homonym.file) == traits.family)
                types.push_back(homonym);
    sort_distinct(types);
    return types;
}

std::vector<UnitId> TypeHierarchy::add_descendants(std::vector<UnitId> types) const {
    return compute_closure(std::move(types), [&](UnitId type) {
        const Unit& supertype = m_index.get_unit(type);
        std::vector<Symbol> names{supertype.symbol};
        std::vector<UnitId> subtypes;
        for (std::size_t next = 0; next < names.size(); ++next) {
            for (const UnitId id : m_index.find_mentions(names[next])) {
                const Unit& unit = m_index.get_unit(id);
                if (unit.kind == UnitKind::type && std::ranges::contains(unit.supertypes, names[next]))
                    subtypes.push_back(id);
                for (const Import& import : unit.imports)
                    if (import.member == supertype.own_name() && !std::ranges::contains(names, import.name))
                        names.push_back(import.name);
            }
        }
        return subtypes;
    });
}

/// `class Date extends java.util.Date` is not its own supertype, and `name` may be the alias of an import.
std::vector<UnitId> TypeHierarchy::find_supertypes(UnitId type, Symbol name) const {
    std::vector<UnitId> supertypes = find_types(name);
    for (const UnitId id : std::ranges::equal_range(m_index.find_declarations(name), type.file, {}, &UnitId::file))
        for (const Import& import : m_index.get_unit(id).imports)
            if (import.name == name && make_symbol(import.member) != name)
                supertypes.append_range(find_types(make_symbol(import.member)));
    std::erase(supertypes, type);
    return supertypes;
}

std::vector<UnitId> TypeHierarchy::add_ancestors(std::vector<UnitId> types) const {
    return compute_closure(std::move(types), [&](UnitId type) {
        std::vector<UnitId> supertypes;
        for (const Symbol name : m_index.get_unit(type).supertypes)
            supertypes.append_range(find_supertypes(type, name));
        return supertypes;
    });
}

std::vector<Symbol> TypeHierarchy::find_external_supertypes(const std::vector<UnitId>& types) const {
    std::vector<Symbol> names;
    for (const UnitId type : add_ancestors(types))
        for (const Symbol name : m_index.get_unit(type).supertypes)
            if (name == m_index.get_unit(type).symbol || find_types(name).empty())
                names.push_back(name);
    return names;
}

bool TypeHierarchy::inherits(Symbol name, Symbol ancestor) const {
    const auto [entry, is_new] = m_ancestor_names.try_emplace(name, 1, name);
    if (is_new)
        for (const UnitId type : add_ancestors(find_types(name)))
            entry->second.append_range(m_index.get_unit(type).supertypes);
    return std::ranges::contains(entry->second, ancestor);
}

std::vector<UnitId> TypeHierarchy::find_members(UnitId type) const {
    std::vector<UnitId> members;
    const std::vector<Unit>& units = m_index.get_units(type.file);
    for (std::uint32_t unit = type.unit + 1; unit < units.size(); ++unit)
        if (units[unit].parent == static_cast<std::int32_t>(type.unit))
            members.push_back({type.file, unit});
    const Symbol name = units[type.unit].symbol;
    for (const UnitId id : m_index.find_mentions(name))
        if (m_index.get_unit(id).parent < 0 && m_index.get_unit(id).owner == name)
            members.push_back(id);
    return members;
}

bool TypeHierarchy::has_test_cases(UnitId type) const {
    if (!is_test_code(m_index.get_file(type.file).role, m_index.get_unit(type)))
        return false;
    for (const UnitId ancestor : add_ancestors({type}))
        for (const UnitId member : find_members(ancestor))
            if (m_index.get_unit(member).has(UnitFlag::test_case))
                return true;
    return false;
}

} // namespace whichtests
