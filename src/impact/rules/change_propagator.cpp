#include "impact/rules/change_propagator.h"

#include "util/paths.h"

#include <algorithm>

namespace whichtests {

ChangePropagator& ChangePropagator::add_unit(UnitId id, Aspect aspect) {
    if (m_seen_units.emplace(id, aspect).second)
        m_pending_units.emplace_back(id, aspect);
    return *this;
}

ChangePropagator& ChangePropagator::add_units(const std::vector<UnitId>& ids, Aspect aspect) {
    for (const UnitId id : ids)
        add_unit(id, aspect);
    return *this;
}

ChangePropagator& ChangePropagator::add_removed(const UnitRef& function) {
    m_result.removed.push_back(function);
    if (const auto file = m_index.get_snapshot().find(function.path()); file && !m_scope.measures(*file))
        visit_unobserved_function(function);
    return *this;
}

ChangePropagator& ChangePropagator::add_referrer(UnitId id, Symbol symbol, Aspect aspect) {
    // A library reads the header of a function that is registered with it, such as a route and its request model, and
    // may then answer without calling the function.
    const Unit& referrer = m_index.get_unit(id);
    if (referrer.is_function() && !referrer.has(UnitFlag::test_case) && symbol != referrer.symbol &&
        std::ranges::contains(referrer.mentions | std::views::take(referrer.header_mentions), symbol)) {
        if (get_file_traits(m_index.get_path(id.file)).is_scripted)
            add_header_readers(id);
        else if (aspect == Aspect::value && has_active_annotation(referrer))
            add_enclosing_scope(m_index.get_snapshot().get_unit(id));
    }
    return add_unit(id, aspect);
}

ChangePropagator& ChangePropagator::add_header_readers(UnitId function) {
    const UnitRef ref = m_index.get_snapshot().get_unit(function);
    if (has_active_annotation(*ref.unit()))
        return add_file(ref.path());
    if (ref.unit()->owner != 0 || !m_seen_headers.insert(function).second)
        return *this;
    const Symbol symbol = ref.unit()->symbol;
    for (const UnitId id : m_symbols.find_referrers(ref, symbol)) {
        const Unit& user = m_index.get_unit(id);
        const bool passes_it =
            std::ranges::count(user.mentions, symbol) > std::ranges::count(user.calls, symbol, &Call::name);
        if (passes_it && id != function && !is_import(user))
            add_referrer(id, symbol);
    }
    return *this;
}

ChangePropagator& ChangePropagator::add_referrers(const UnitRef& declaration, Aspect aspect) {
    const Unit& declared = *declaration.unit();
    const bool has_implicit_name = declared.declares.empty() && declared.kind != UnitKind::statement;
    for (const Symbol symbol : has_implicit_name ? std::vector{declared.symbol} : declared.declares) {
        for (const UnitId id : m_symbols.find_referrers(declaration, symbol)) {
            // An import that keeps the name adds nothing: its users mention the name themselves.
            const Unit& referrer = m_index.get_unit(id);
            if (!is_import(referrer) || !std::ranges::contains(referrer.declares, symbol) ||
                (is_import(declared) && m_index.get_path(id.file) != declaration.path()))
                add_referrer(id, symbol, aspect);
        }
    }
    return *this;
}

ChangePropagator& ChangePropagator::add_mentions(const WordList& words) {
    for (const Symbol word : words.symbols())
        for (const UnitId id : m_index.find_mentions(word))
            if (!is_import(m_index.get_unit(id)))
                add_unit(id);
    return *this;
}

ChangePropagator& ChangePropagator::add_type_users(const UnitRef& unit) {
    if (unit.unit()->kind == UnitKind::type)
        add_referrers(unit, Aspect::instance);
    return add_units(m_symbols.types.find_declaring_types(unit), Aspect::instance);
}

ChangePropagator& ChangePropagator::add_file(const std::string& path) {
    if (!m_seen_files.insert(path).second)
        return *this;
    m_result.loaded.push_back(path);
    if (const LanguageTraits& traits = get_file_traits(path);
        traits.directory_scoped_files.matches(get_file_name(path)))
        m_result.file_sets.push_back({std::string(get_parent_directory(path)), traits.family});
    if (const auto file = m_index.get_snapshot().find(path))
        m_pending_files.push_back(*file);
    return *this;
}

ChangePropagator& ChangePropagator::add_importer(UnitId import) {
    return m_index.get_unit(import).is_function() ? add_unit(import) : add_file(m_index.get_path(import.file));
}

ChangePropagator& ChangePropagator::add_enclosing_scope(const UnitRef& unit) {
    const bool is_in_type = unit.unit()->kind == UnitKind::type || unit.unit()->owner != 0 || unit.unit()->parent >= 0;
    return is_in_type && !m_symbols.types.find_declaring_types(unit).empty() ? add_type_users(unit)
                                                                             : add_file(unit.path());
}

DependencySet ChangePropagator::finish() {
    while (!m_pending_units.empty() || !m_pending_files.empty()) {
        if (m_pending_units.empty()) {
            const FileId file = m_pending_files.back();
            m_pending_files.pop_back();
            visit_file(file);
        } else {
            const auto [id, aspect] = m_pending_units.back();
            m_pending_units.pop_back();
            visit_unit(id, aspect);
        }
    }
    return std::move(m_result);
}

void ChangePropagator::visit_unit(UnitId id, Aspect aspect) {
    const UnitRef ref = m_index.get_snapshot().get_unit(id);
    const Unit& unit = *ref.unit();
    m_result.units.push_back(id);
    if (unit.is_function()) {
        if (!m_scope.measures(id.file) || unit.has(UnitFlag::compile_time))
            visit_unobserved_function(ref);
    } else if (unit.kind == UnitKind::type) {
        visit_type(id);
    } else if (unit.kind == UnitKind::field && !is_import(unit)) {
        visit_field(ref, aspect);
    } else {
        add_referrers(ref, aspect);
        if (unit.kind == UnitKind::statement && aspect == Aspect::value && !unit.has(UnitFlag::inert))
            add_file(ref.path());
    }
}

void ChangePropagator::visit_unobserved_function(const UnitRef& function) {
    const Unit& unit = *function.unit();
    add_referrers(function);
    if (unit.has(UnitFlag::fixture)) {
        add_enclosing_scope(function);
    } else if (!unit.has(UnitFlag::test_case)) {
        if (is_called_implicitly(unit) || has_active_annotation(unit))
            add_enclosing_scope(function);
        if (function.file->role == Role::test)
            add_units(m_index.find_string_mentions(unit.symbol));
    }
}

void ChangePropagator::visit_field(const UnitRef& field, Aspect aspect) {
    add_referrers(field, aspect);
    if (aspect == Aspect::instance) {
        // A runner or a container injects such a field, or applies it as a rule, for all tests of the class.
        if (field.file->role == Role::test && has_active_annotation(*field.unit()))
            add_type_users(field);
    } else if (describes_its_type(field)) {
        add_type_users(field);
    } else if (has_side_effects(field) || get_file_traits(field.path()).file_hooks.has(field.unit()->symbol)) {
        add_file(field.path());
    }
}

void ChangePropagator::visit_type(UnitId id) {
    const UnitRef ref = m_index.get_snapshot().get_unit(id);
    const Unit& type = *ref.unit();
    const LanguageTraits& traits = get_file_traits(ref.path());
    const bool is_test = is_test_code(ref.file->role, type);
    add_referrers(ref, Aspect::instance);
    for (const UnitId member : m_symbols.types.find_members(id))
        if (m_index.get_unit(member).is_function() || (is_test && m_index.get_unit(member).kind == UnitKind::type))
            add_unit(member, Aspect::instance);

    const bool has_tests = m_symbols.types.has_test_cases(id);
    if ((traits.is_class_based && type.parent < 0) || (has_tests && !type.supertypes.empty()))
        m_result.loaded.push_back(ref.path());
    if (!traits.is_scripted || has_tests || type.declares.empty())
        return;
    // A nested class is an attribute of the class around it, which a library may read, as Django does with `Meta`.
    if (type.parent >= 0)
        add_unit({id.file, static_cast<std::uint32_t>(type.parent)}, Aspect::instance);
    // A library can use a subclass of its own without executing any function of the project.
    if (!m_scope.observes(Observation::types) && extends_library(m_symbols, {id}))
        add_file(ref.path());
}

void ChangePropagator::visit_file(FileId file) {
    const LanguageTraits& traits = get_file_traits(m_index.get_path(file));
    const bool loads_are_complete = traits.is_scripted && m_scope.observes_loads() && m_scope.measures(file);
    for (const auto [index, unit] : std::views::enumerate(m_index.get_units(file)))
        if (unit.is_function() || (!loads_are_complete && !is_import(unit)))
            add_unit({file, static_cast<std::uint32_t>(index)}, Aspect::instance);
    if (!loads_are_complete && (traits.is_scripted || traits.is_preprocessed))
        for (const UnitId import : m_symbols.modules.find_importers(m_index.get_path(file), traits.family))
            add_importer(import);
}

} // namespace whichtests
