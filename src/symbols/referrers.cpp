#include "symbols/resolver.h"

namespace whichtests {
namespace {

/// The names through which other files reach a static member: of the types around it, and of their subtypes.
std::vector<Symbol> find_qualifying_types(const Resolver& resolver, const UnitRef& member) {
    std::vector<Symbol> names;
    for (UnitRef type{member.file, member.unit()->parent}; type.index >= 0; type.index = type.unit()->parent) {
        names.push_back(type.unit()->symbol);
        for (const UnitId subtype : resolver.types.add_descendants(resolver.types.find_declaring_types(type)))
            names.push_back(resolver.index.get_unit(subtype).symbol);
    }
    return names;
}

/// A `describe` block. It has a title in place of a name, and what it declares is local to it.
bool is_test_group(const UnitRef& type) {
    const Unit* unit = type.unit();
    return unit != nullptr && unit->kind == UnitKind::type && unit->declares.empty() &&
           !unit->own_name().starts_with('(') &&
           type.file->outline->traits().test_id_style == TestIdStyle::path_titles &&
           is_test_code(type.file->role, *unit);
}

/// A library's hierarchy is not known, but a distant supertype often ends the name, as InputStream does BomInputStream.
bool ends_with_type_name(const UnitRef& member, Symbol supertype) {
    const Unit* type = UnitRef{member.file, member.unit()->parent}.unit();
    const std::string_view name = type != nullptr && !type->supertypes.empty() ? type->own_name() : "";
    for (std::size_t start = 1; start < name.size(); ++start)
        if (name[start] >= 'A' && name[start] <= 'Z' && make_symbol(name.substr(start)) == supertype)
            return true;
    return false;
}

Grade grade_resolution(const Resolver& resolver, const Resolution& resolution, const UnitRef& declaration) {
    const Unit& unit = *declaration.unit();
    const bool is_constructor = unit.kind == UnitKind::constructor;
    for (const UnitId id : resolution.units) {
        const Unit& candidate = resolver.index.get_unit(id);
        if (is_constructor ? candidate.symbol == unit.owner &&
                                 (unit.parent < 0 || resolver.index.get_path(id.file) == declaration.path())
                           : candidate.name == unit.name && resolver.index.get_path(id.file) == declaration.path())
            return resolution.grade;
    }
    const bool is_exact = resolution.grade == Grade::exact;
    if (unit.owner == 0 || is_constructor)
        return is_exact || (resolution.grade == Grade::external && resolution.receiver != 0) ? Grade::external
                                                                                             : Grade::possible;
    const Symbol receiver = resolution.receiver == 0 && is_exact && !resolution.units.empty()
                                ? resolver.index.get_unit(resolution.units.front()).owner
                                : resolution.receiver;
    const bool is_related = receiver == 0 ? !is_exact
                                          : resolver.types.inherits(receiver, unit.owner) ||
                                                resolver.types.inherits(unit.owner, receiver) ||
                                                ends_with_type_name(declaration, receiver);
    return is_related ? Grade::possible : Grade::external;
}

} // namespace

Grade Resolver::grade_referrer(UnitId user, const UnitRef& declaration, Symbol symbol) const {
    Grade best = Grade::external;
    for (const std::size_t mention : find_mention_indexes(index.get_unit(user), symbol))
        if (best != Grade::exact)
            best = std::max(best, grade_resolution(*this, resolve_reference(user, mention), declaration));
    return best;
}

std::vector<UnitId> Resolver::find_referrers(const UnitRef& declaration, Symbol symbol) const {
    return find_referrers(declaration, symbol,
                          declaration.unit()->is_function() ? index.find_uses(symbol) : index.find_mentions(symbol));
}

std::vector<UnitId> Resolver::find_referrers(const UnitRef& declaration, Symbol symbol,
                                             const std::vector<UnitId>& candidates) const {
    if (is_test_group(declaration))
        return {};
    const Unit& unit = *declaration.unit();
    const LanguageTraits& traits = declaration.file->outline->traits();
    const std::optional<FileId> file = index.get_snapshot().find(declaration.path());
    const bool needs_type =
        traits.is_class_based && unit.parent >= 0 && (unit.has(UnitFlag::is_static) || unit.kind == UnitKind::type);
    const std::vector<Symbol> type_names =
        needs_type ? find_qualifying_types(*this, declaration) : std::vector<Symbol>();
    const UnitRef parent{declaration.file, unit.parent};
    const std::string group = is_test_group(parent) ? parent.unit()->name : "";

    // The declaration may be gone, so a mention is ruled out only if its look-up cannot have reached that file.
    const auto may_reach_file = [&](UnitId user, std::size_t mention) {
        const Resolution resolution = resolve_reference(user, mention);
        if (file && std::ranges::contains(resolution.via_files, *file))
            return true;
        if (is_import(unit) && !is_directory_module(declaration.path()) && !resolution.is_via_wildcard)
            return contains_symbol(index.get_unit(user), get_module_symbol(declaration.path()));
        return resolution.grade != Grade::exact || resolution.is_via_wildcard || (!file && !resolution.origin.empty());
    };
    const auto may_refer = [&](UnitId user) {
        if (user.file == file)
            return index.get_unit(user).name.starts_with(group);
        if (!group.empty() || unit.has(UnitFlag::is_private) || index.get_family(user.file) != traits.family)
            return false;
        if (traits.name_scope == NameScope::module && unit.parent < 0 && unit.owner == 0)
            return !has_mention(index.get_unit(user), symbol) ||
                   std::ranges::any_of(find_mention_indexes(index.get_unit(user), symbol),
                                       [&](std::size_t mention) { return may_reach_file(user, mention); });
        if (is_import(unit))
            return traits.name_scope != NameScope::package &&
                   contains_symbol(index.get_unit(user), get_module_symbol(declaration.path()));
        return !needs_type ||
               std::ranges::any_of(type_names, [&](Symbol name) { return index.file_mentions(user.file, name); });
    };
    return candidates | std::views::filter(may_refer) | std::ranges::to<std::vector>();
}

} // namespace whichtests
