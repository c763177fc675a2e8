#include "changes/hazards.h"
#include "util/text.h"

#include <algorithm>
#include <cctype>
#include <format>

namespace whichtests {
namespace {

/// The files in which the old or the new name of a renamed unit can mean that unit.
class VisibilityScope {
public:
    VisibilityScope(const SideUnit& before, const SideSymbols& symbols) : m_before(before), m_after(*before.match) {
        if (m_after->owner == 0) {
            m_container_names = {make_symbol(get_module_name(*m_after.file->version))};
            return;
        }
        const std::vector<UnitId> types = symbols->types.find_types(m_after->owner);
        m_container_names = {before->owner, m_after->owner};
        for (const Symbol name : symbols->types.find_external_supertypes(types))
            if (!std::ranges::contains(empty_supertypes, name, make_symbol))
                m_container_names.push_back(name);
        m_has_external_supertype = m_container_names.size() > 2;
        for (const auto& related : {symbols->types.add_ancestors(types), symbols->types.add_descendants(types)})
            for (const UnitId type : related)
                m_container_names.push_back(symbols->index.get_unit(type).symbol);
    }

    bool has_external_supertype() const { return m_has_external_supertype; }

    bool has_access(const FileVersion& file) const {
        if (!m_before->has(UnitFlag::is_private))
            return file.outline->family() == m_before.file->outline().family();
        return is_declaring_file(file) ||
               (m_after->owner != 0 && std::ranges::any_of(file.outline->units, [&](const Unit& unit) {
                    return unit.kind == UnitKind::type && unit.symbol == m_after->owner;
                }));
    }

    /// Whether `file` names the unit's module, its type, or an ancestor or descendant of that type.
    bool mentions_container(const FileVersion& file) const {
        return is_declaring_file(file) || (m_after->owner == 0 && share_namespace(file, *m_after.file->version)) ||
               std::ranges::any_of(file.outline->units, [&](const Unit& unit) {
                   return std::ranges::any_of(m_container_names,
                                              [&](Symbol name) { return contains_symbol(unit, name); });
               });
    }

private:
    /// They call no method of their subtypes by a name of its own.
    static constexpr std::array empty_supertypes = {"object",  "Object",   "Any",          "ABC",
                                                    "Generic", "Protocol", "Serializable", "Cloneable"};

    bool is_declaring_file(const FileVersion& file) const {
        return file.path == m_before.file->path() || file.path == m_after.file->path();
    }

    const SideUnit& m_before;
    const SideUnit& m_after;
    std::vector<Symbol> m_container_names;
    bool m_has_external_supertype = false;
};

/// A method of a library's type may have either name.
bool may_override_external_method(const SideUnit& before, const VisibilityScope& scope, const SideSymbols& symbols) {
    const Unit& after = *before.match->unit;
    const auto is_inherited = [&](UnitId id) {
        const Symbol owner = symbols->index.get_unit(id).owner;
        return owner != after.owner && symbols->types.inherits(after.owner, owner);
    };
    if ((!after.is_function() && after.kind != UnitKind::prototype) || after.owner == 0 ||
        after.has(UnitFlag::test_case) ||
        std::ranges::any_of(symbols->index.find_declarations(after.symbol), is_inherited))
        return false;
    if (before->has(UnitFlag::overrides) || after.has(UnitFlag::overrides))
        return true;
    // A method of an anonymous class is inside a field or a statement, which hides what the class extends.
    const bool in_anonymous_class = before.parent != nullptr && before.get_relative_name() != before->own_name();
    return !before.file->outline().traits().overrides_by_keyword && !after.has(UnitFlag::is_private) &&
           (scope.has_external_supertype() || in_anonymous_class);
}

/// Templates, serialisers and `object[name]` reach such a method without mentioning its name.
bool is_found_by_computed_name(const SideUnit& unit) {
    const LanguageTraits& traits = unit.file->outline().traits();
    const std::string_view name = unit->own_name();
    const auto is_property = [&](std::string_view prefix) {
        return name.size() > prefix.size() && name.starts_with(prefix) &&
               std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0 && !unit->has(UnitFlag::is_static);
    };
    return unit->owner != 0 && unit->kind != UnitKind::type && !unit->has(UnitFlag::is_private) &&
           !is_test_code(unit.file->version->role, *unit.unit) &&
           (traits.has_computed_members || std::ranges::any_of(traits.property_prefixes.words(), is_property));
}

/// Whether a Rust type derives more than the standard traits that never see its name. Attributes precede that name.
bool derives_from_name(const Unit& type) {
    static constexpr std::array nameless_traits = {"derive", "Clone", "Copy",      "Default",   "Eq",
                                                   "Hash",   "Ord",   "PartialEq", "PartialOrd"};
    return std::ranges::contains(type.annotations, make_symbol("derive")) &&
           !std::all_of(type.mentions.begin(), std::ranges::find(type.mentions, type.symbol),
                        [](Symbol name) { return std::ranges::contains(nameless_traits, name, make_symbol); });
}

/// A unit of the new tree that may mean `before` by its old name.
std::optional<UnitId> find_stale_reference(const SideUnit& before, const SideSymbols& symbols) {
    const VisibilityScope scope(before, symbols);
    for (const UnitId id : symbols->index.find_mentions(before->symbol)) {
        const FileVersion& file = symbols->index.get_file(id.file);
        const Unit& user = symbols->index.get_unit(id);
        // The module of a type often has the type's name, and keeps it.
        const bool names_module = user.kind == UnitKind::import && before->kind == UnitKind::type &&
                                  !std::ranges::contains(user.imports, before->own_name(), &Import::member);
        if (scope.has_access(file) && !names_module &&
            (scope.mentions_container(file) ||
             symbols->grade_referrer(id, before.get_ref(), before->symbol) != Grade::external))
            return id;
    }
    for (const UnitId id : symbols->index.find_string_mentions(before->symbol))
        if (symbols->index.get_unit(id).kind != UnitKind::import &&
            (!before->has(UnitFlag::is_private) || scope.mentions_container(symbols->index.get_file(id.file))))
            return id;
    return std::nullopt;
}

} // namespace

bool have_same_test_naming(std::string_view old_name, std::string_view new_name) {
    const auto is_test_name = [](std::string_view name) {
        const std::string lower = to_lower_case(name);
        return lower.starts_with("test") || lower.ends_with("test") || lower.ends_with("tests") ||
               lower.ends_with("spec");
    };
    return is_test_name(old_name) == is_test_name(new_name);
}

std::string find_capture_hazard(const SideUnit& before, const ChangeContext& context) {
    const Unit& after = *before.match->unit;
    const VisibilityScope scope(before, context.after);
    for (const UnitId id : context.before->index.find_mentions(after.symbol))
        if (const FileVersion& file = context.before->index.get_file(id.file);
            scope.has_access(file) && scope.mentions_container(file))
            return std::format("the name {} was already in use in {}", after.own_name(), file.path);
    return may_override_external_method(before, scope, context.after) ? "it may start or stop overriding a method" : "";
}

std::string find_rename_hazard(const SideUnit& before, const ChangeContext& context) {
    const Unit& after = *before.match->unit;
    // A method of an object literal is often passed to a library.
    const bool is_callback = after.is_function() && !after.has(UnitFlag::detached);
    if (before->has(UnitFlag::implicit) || after.has(UnitFlag::implicit) || is_callback ||
        (after.kind == UnitKind::type && !have_same_test_naming(before->own_name(), after.own_name())))
        return "the language or a framework may find it by its name";
    if (std::ranges::any_of(std::array{"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"},
                            [&](const char* name) { return has_mention(after, make_symbol(name)); }))
        return "it uses its own name as a value";
    if (after.kind == UnitKind::type && derives_from_name(after))
        return "derived code can show its name";
    if (after.kind == UnitKind::field && after.owner != 0 && !after.has(UnitFlag::is_static))
        return "the name of a field can show in serialised data";
    if (const auto user = find_stale_reference(before, context.after))
        return std::format("{}:{} still uses the name {}", context.after->index.get_path(user->file),
                           context.after->index.get_unit(*user).line, before->own_name());
    if (is_found_by_computed_name(before) || is_found_by_computed_name(*before.match))
        return "a library or a template may find it by a computed name";

    const bool is_method = before.parent != nullptr && before->kind != UnitKind::type;
    std::optional<std::string> path =
        is_method ? context.configuration.find_file({before->own_name(), before.parent->unit->own_name()})
                  : context.configuration.find_file({before->own_name()});
    if (!path && is_method && !before->has(UnitFlag::test_case))
        path = context.configuration.find_template(before->own_name());
    return path ? std::format("{} still uses the name {}", *path, before->own_name()) : "";
}

} // namespace whichtests
