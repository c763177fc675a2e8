#include "symbols/resolver.h"

#include "util/paths.h"
#include "util/sorted.h"

namespace whichtests {
namespace {

/// Bounds the recursion through chains of qualifiers and through the types of variables.
constexpr int max_qualifier_depth = 16;
/// Bounds the recursion through supertypes and re-exports.
constexpr int max_lookup_depth = 256;

bool is_unbound(const Resolution& resolution) {
    return resolution.grade == Grade::external && resolution.origin.empty();
}

Resolution limit_grade(Resolution resolution, Grade limit) {
    resolution.grade = limit == Grade::exact ? resolution.grade : Grade::possible;
    return resolution;
}

/// Adds an alternative: the name means what `result` says or what `other` says.
void add_alternative(Resolution& result, const Resolution& other) {
    if (is_unbound(other))
        return;
    result.grade = is_unbound(result) || result.grade == other.grade ? other.grade : Grade::possible;
    result.units.append_range(other.units);
    result.files.append_range(other.files);
    result.via_files.append_range(other.via_files);
    result.origin += result.origin == other.origin ? "" : other.origin;
    sort_distinct(result.units);
    sort_distinct(result.files);
    result.is_via_wildcard |= other.is_via_wildcard;
}

void add_declaration(Resolution& result, UnitId declaration) {
    result.grade = is_unbound(result) || result.grade == Grade::exact ? Grade::exact : Grade::possible;
    result.units.push_back(declaration);
}

bool is_top_level(const Unit& unit) {
    return unit.parent < 0 && unit.owner == 0;
}

} // namespace

std::optional<std::int32_t> find_qualifier(const Unit& unit, std::size_t mention) {
    if (!unit.qualifiers)
        return Qualifier::unparsed;
    const auto found = std::ranges::lower_bound(*unit.qualifiers, mention, {}, &Qualifier::mention);
    return found != unit.qualifiers->end() && found->mention == mention ? std::optional(found->source) : std::nullopt;
}

Resolution Resolver::resolve_reference(UnitId user, std::size_t mention) const {
    const Unit& unit = index.get_unit(user);
    const Symbol name = unit.mentions[mention];
    const std::optional<std::int32_t> source = find_qualifier(unit, mention);
    for (const Import& import : unit.imports)
        if (make_symbol(import.member) == name && (is_import(unit) || !source || source == Qualifier::label))
            return resolve_import(user.file, import);
    // `exports.total = total` and `module.exports = {total}` name the module's own `total` twice.
    const bool is_export = unit.kind == UnitKind::statement && unit.parent < 0 && !unit.mentions.empty() &&
                           index.get_traits(user.file).export_objects.has_any(unit.mentions) && unit.calls.empty();
    if (!source || (is_export && source == Qualifier::label))
        return resolve_name(user, name, mention < unit.header_mentions);
    if (source == Qualifier::declaration)
        return {Grade::exact, {user}};
    if (source == Qualifier::unparsed)
        return limit_grade(resolve_name(user, name), Grade::possible);
    if (source == Qualifier::self)
        return find_member(find_enclosing_type(user), name);
    if (*source < 0 || m_depth >= max_qualifier_depth)
        return {Grade::possible};
    const auto qualifier = static_cast<std::size_t>(*source);
    if (is_export && index.get_traits(user.file).export_objects.has(unit.mentions[qualifier]))
        return resolve_name(user, name);
    ++m_depth;
    Resolution resolution = resolve_qualified(user, mention, qualifier);
    --m_depth;
    return resolution;
}

Resolution Resolver::resolve_qualified(UnitId user, std::size_t mention, std::size_t qualifier) const {
    const Unit& unit = index.get_unit(user);
    const Symbol name = unit.mentions[mention];
    Symbol receiver = unit.mentions[qualifier];
    Resolution base = resolve_reference(user, qualifier);
    if (!base.units.empty() && index.get_unit(base.units.front()).kind != UnitKind::type) {
        // A variable or a function stands for the type of its value.
        const auto get_type = [&](UnitId id) { return index.get_unit(id).value_type; };
        receiver = get_type(base.units.front());
        if (receiver == 0 || !std::ranges::all_of(base.units, [&](UnitId id) { return get_type(id) == receiver; }))
            return {Grade::possible};
        base = limit_grade(resolve_type(base.units.front(), receiver), base.grade);
    }
    Resolution result = !base.units.empty() ? find_member(base, name) : find_export(user.file, base, name);
    if (base.has_candidates() || result.has_candidates()) {
        result.receiver = result.receiver != 0 ? result.receiver : receiver;
        return result;
    }
    // A namespace, or the end of a fully qualified name, has no declaration of its own.
    Resolution in_namespace;
    for (const UnitId id : base.origin.empty() ? index.find_declarations(name) : std::span<const UnitId>()) {
        const Unit& candidate = index.get_unit(id);
        const bool is_member = candidate.scope == static_cast<Symbol>(mix(0, receiver));
        if (is_top_level(candidate) && !is_import(candidate) &&
            index.get_family(id.file) == index.get_family(user.file) &&
            (is_member || make_symbol(get_module_name(index.get_file(id.file))) == receiver))
            add_alternative(in_namespace, {is_member ? Grade::exact : Grade::possible, {id}});
    }
    if (in_namespace.has_candidates())
        return in_namespace;
    // A library's function can return an object of the project: only a type or a module is known to be external.
    const bool is_known =
        receiver != unit.mentions[qualifier] || std::ranges::any_of(unit.calls, [&](const Call& call) {
            return call.name == name && call.receiver == receiver;
        });
    return is_known ? Resolution{.grade = base.grade, .receiver = receiver} : Resolution{Grade::possible};
}

/// A type in the header or the initialiser of `user`, with the qualifier that it has there.
Resolution Resolver::resolve_type(UnitId user, Symbol name) const {
    const Unit& unit = index.get_unit(user);
    for (const std::size_t mention : find_mention_indexes(unit, name)) {
        if (find_qualifier(unit, mention) == Qualifier::declaration)
            continue;
        Resolution type = resolve_reference(user, mention);
        const auto is_type = [&](UnitId id) { return index.get_unit(id).kind == UnitKind::type; };
        return type.files.empty() && std::ranges::all_of(type.units, is_type) ? type : Resolution{Grade::possible};
    }
    return {Grade::possible};
}

Resolution Resolver::resolve_name(UnitId user, Symbol name, bool is_in_header) const {
    const Unit& unit = index.get_unit(user);
    Resolution result;
    for (const Import& import : unit.imports)
        if (import.name == name)
            add_alternative(result, resolve_import(user.file, import));
    // Without an implicit receiver, only a class body sees the class's members. A group of tests is a closure.
    const bool has_implicit_receiver = index.get_traits(user.file).has_implicit_receiver;
    bool is_visible = has_implicit_receiver || is_in_header || !unit.is_function();
    for (UnitId scope = user; is_unbound(result); is_visible = has_implicit_receiver) {
        const Resolution enclosing = find_enclosing_type(scope);
        if (enclosing.units.empty())
            break;
        scope = enclosing.units.front();
        if (is_visible || index.get_unit(scope).declares.empty())
            if (Resolution member = find_member(enclosing, name); member.has_candidates())
                result = std::move(member);
    }
    if (is_unbound(result))
        result = find_in_file(user.file, name);
    const bool is_in_other_namespace =
        result.origin.empty() && !result.is_via_wildcard && std::ranges::any_of(result.units, [&](UnitId id) {
            return index.get_unit(id).scope != 0 && index.get_unit(id).scope != unit.scope;
        });
    return limit_grade(std::move(result), is_in_other_namespace ? Grade::possible : Grade::exact);
}

Resolution Resolver::find_enclosing_type(UnitId unit) const {
    const Unit& member = index.get_unit(unit);
    if (member.parent >= 0)
        return {Grade::exact, {{unit.file, static_cast<std::uint32_t>(member.parent)}}};
    return member.owner != 0 && member.kind != UnitKind::type ? find_in_file(unit.file, member.owner)
                                                              : Resolution{Grade::possible};
}

/// A member that no ancestor declares may be a subtype's, a library's or assigned at run time.
Resolution Resolver::find_member(const Resolution& type, Symbol name) const {
    Resolution result;
    for (const UnitId id : type.units)
        add_alternative(result, find_in_type(id, name));
    result.receiver = type.units.empty() ? 0 : index.get_unit(type.units.front()).symbol;
    const Grade limit = result.has_candidates() ? type.grade : Grade::possible;
    return limit_grade(std::move(result), limit);
}

const Resolution& Resolver::find_in_type(UnitId type, Symbol name) const {
    const auto [entry, is_new] = m_members.try_emplace({type, name});
    if (!is_new || m_depth >= max_lookup_depth)
        return entry->second;
    ++m_depth;
    const Unit& declaration = index.get_unit(type);
    const LanguageTraits& traits = index.get_traits(type.file);
    Resolution result;
    for (const UnitId id : index.find_declarations(name)) {
        const Unit& member = index.get_unit(id);
        const bool is_added_from_outside = traits.has_open_types && member.owner == declaration.symbol &&
                                           member.owner != 0 &&
                                           (traits.name_scope == NameScope::module
                                                ? index.get_family(id.file) == traits.family
                                                : share_namespace(index.get_file(id.file), index.get_file(type.file)));
        if (is_added_from_outside || (id.file == type.file && member.parent == static_cast<std::int32_t>(type.unit)))
            add_declaration(result, id);
    }
    // A structural type does not say whose member is meant: the object may be a library's, and nothing checks it.
    const auto is_prototype = [&](UnitId id) { return index.get_unit(id).kind == UnitKind::prototype; };
    if (result.has_candidates() && (traits.structural_supertypes.has_any(declaration.supertypes) ||
                                    (traits.is_scripted && std::ranges::all_of(result.units, is_prototype))))
        result.grade = Grade::possible;
    // Where the order of the supertypes decides, a library's type may hide the members of later ones.
    Grade limit = Grade::exact;
    for (const Symbol supertype_name : result.has_candidates() ? std::span<const Symbol>() : declaration.supertypes) {
        const Resolution supertype = resolve_type(type, supertype_name);
        if (Resolution inherited = find_member(supertype, name); inherited.has_candidates())
            add_alternative(result, limit_grade(std::move(inherited), limit));
        if (traits.is_scripted && supertype.grade != Grade::exact && !traits.passive_supertypes.has(supertype_name))
            limit = Grade::possible;
    }
    --m_depth;
    return entry->second = std::move(result);
}

const Resolution& Resolver::find_in_file(FileId file, Symbol name) const {
    const auto [entry, is_new] = m_file_names.try_emplace({file, name});
    if (!is_new || m_depth >= max_lookup_depth)
        return entry->second;
    ++m_depth;
    const LanguageTraits& traits = index.get_traits(file);
    const std::span<const UnitId> declarations = index.find_declarations(name);
    Resolution result;
    for (const UnitId id : std::ranges::equal_range(declarations, file, {}, &UnitId::file)) {
        const Unit& unit = index.get_unit(id);
        if (is_top_level(unit) && !std::ranges::contains(unit.imports, name, &Import::name))
            add_declaration(result, id);
        else if (is_top_level(unit))
            for (const Import& import : unit.imports)
                if (import.name == name && !unit.is_function())
                    add_alternative(result, resolve_import(file, import));
    }
    const bool sees_namespace = traits.name_scope != NameScope::module &&
                                (is_unbound(result) || (traits.has_open_types && result.origin.empty()));
    for (const UnitId id : sees_namespace ? declarations : std::span<const UnitId>())
        if (const Unit& unit = index.get_unit(id); id.file != file && is_top_level(unit) && !is_import(unit) &&
                                                   !unit.has(UnitFlag::is_private) &&
                                                   share_namespace(index.get_file(id.file), index.get_file(file)))
            add_declaration(result, id);

    // In a scripted language a wildcard rebinds names, also those that the file declares.
    const bool needs_wildcards = is_unbound(result);
    bool has_unknown_wildcard = false;
    for (const Import* wildcard :
         needs_wildcards || traits.is_scripted ? modules.get_wildcards(file) : std::span<const Import* const>()) {
        const Resolution module = resolve_import(file, *wildcard);
        const Resolution exported = module.units.empty() ? find_export(file, module, name) : find_member(module, name);
        if (exported.has_candidates())
            add_alternative(result, exported);
        has_unknown_wildcard |= !module.has_candidates();
        result.is_via_wildcard = true;
    }
    if (needs_wildcards && has_unknown_wildcard && traits.is_scripted && result.has_candidates())
        result.grade = Grade::possible;
    result.via_files.push_back(file);
    --m_depth;
    return entry->second = std::move(result);
}

Resolution Resolver::resolve_module(FileId importer, std::string module) const {
    const ModuleFiles& found = modules.find_module(importer, module);
    const Grade grade = found.is_exact ? Grade::exact : found.may_be_internal ? Grade::possible : Grade::external;
    return {.grade = grade, .files = found.files, .origin = std::move(module)};
}

Resolution Resolver::find_export(FileId importer, const Resolution& module, Symbol name) const {
    Resolution result;
    if (index.get_traits(importer).name_scope == NameScope::module) {
        for (const FileId file : module.files)
            add_alternative(result, find_in_file(file, name));
    } else {
        for (const UnitId id : index.find_declarations(name))
            if (std::ranges::binary_search(module.files, id.file) && is_top_level(index.get_unit(id)) &&
                !is_import(index.get_unit(id)))
                add_declaration(result, id);
    }
    Grade limit = is_unbound(result) && module.grade != Grade::external ? Grade::possible : module.grade;
    if (is_unbound(result) && !module.origin.empty()) {
        if (const std::string_view submodule = modules.find_module_name(name); !submodule.empty())
            if (Resolution found = resolve_module(importer, join_path(module.origin, submodule));
                found.has_candidates()) {
                result = std::move(found);
                limit = Grade::exact;
            }
    }
    if (index.get_traits(importer).name_scope == NameScope::module)
        result.via_files.append_range(module.files);
    return limit == Grade::external ? result : limit_grade(std::move(result), limit);
}

Resolution Resolver::resolve_import(FileId importer, const Import& import) const {
    const ImportStyle style = index.get_traits(importer).import_style;
    std::string path = get_module_path(index.get_file(importer), import);
    // `import a.b` binds `a`.
    if (const std::string root = path.substr(0, path.find('/'));
        style == ImportStyle::dotted_module && import.member.empty() && import.name == make_symbol(root))
        path = root;
    Resolution module = resolve_module(importer, path);
    // A static import, or that of a nested type or an enum's variant, ends its module with a type.
    if (!module.has_candidates() && (style == ImportStyle::package || style == ImportStyle::crate_path)) {
        const Resolution package = resolve_module(importer, std::string(get_parent_directory(path)));
        if (Resolution type = find_export(importer, package, make_symbol(get_file_name(path))); !type.units.empty())
            module = std::move(type);
    }
    Resolution result = module;
    if (!import.member.empty() && import.member != "*") {
        const Symbol member = make_symbol(import.member);
        result = module.units.empty() ? find_export(importer, module, member) : find_member(module, member);
        path = join_path(path, import.member);
    }
    result.origin = result.files.empty() ? path : result.origin;
    return result;
}

} // namespace whichtests
