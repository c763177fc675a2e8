#include "changes/refactorings.h"

#include "changes/hazards.h"
#include "changes/similarity.h"
#include "util/paths.h"

#include <algorithm>

namespace whichtests {
namespace {

/// A function that keeps less of its body than this was replaced, and a call that follows it is a change.
constexpr float min_rename_similarity = 0.5F;

bool is_same_import(const SideFile& one_file, const Import& one, const SideFile& other_file, const Import& other) {
    return one.member == other.member &&
           get_module_path(*one_file.version, one) == get_module_path(*other_file.version, other);
}

template <class Test>
bool any_import(const SideFile& file, const Test& test) {
    return std::ranges::any_of(file.units, [&](const SideUnit& unit) {
        return unit->kind == UnitKind::import &&
               std::ranges::any_of(unit->imports, [&](const Import& import) { return test(unit, import); });
    });
}

/// Whether each wildcard import of the first file is in the second.
bool has_all_wildcards(const SideFile& one, const SideFile& other) {
    return !any_import(one, [&](const SideUnit&, const Import& wildcard) {
        return wildcard.member == "*" && wildcard.name == 0 &&
               !any_import(other, [&](const SideUnit&, const Import& import) {
                   return is_same_import(one, wildcard, other, import);
               });
    });
}

/// Whether `resolution` is an import from the package of `file`.
bool is_from_package(const Resolution& resolution, const SideFile& file) {
    return !resolution.origin.empty() && is_module_of(get_parent_directory(resolution.origin), *file.version);
}

/// Whether it is in another file than before, without its own file having moved there.
bool changes_file(const SideUnit& unit) {
    return unit.match != nullptr && unit.match->file != unit.file->match;
}

/// Whether its type was renamed and another has that name now, so that unchanged callers reach other code.
bool is_container_name_reused(const SideUnit& before) {
    const SideUnit* container = before.parent;
    return container != nullptr && container->match != nullptr && is_renamed(*container) &&
           before.file->match != nullptr && std::ranges::any_of(before.file->match->units, [&](const SideUnit& unit) {
               return unit->kind == UnitKind::type && unit->name == (*container)->name;
           });
}

/// Whether the import `import` of `unit`, which resolves to `resolution`, was added or removed because of a move.
bool serves_move(const SideUnit& unit, const Import& import, const Resolution& resolution, const SideSymbols& symbols) {
    const SideFile* other_file =
        unit.file->match != nullptr && unit.file->match->version->outline ? unit.file->match : nullptr;
    const bool name_is_free = other_file == nullptr || !has_mention(other_file->outline(), import.name);
    const auto contains_moved_unit = [&](FileId id) {
        const SideFile* file = symbols.find_file(id);
        return name_is_free && file != nullptr && std::ranges::any_of(file->units, [&](const SideUnit& member) {
                   return changes_file(member) && has_mention(unit.file->outline(), member->symbol);
               });
    };
    // It names a moved unit, which the other version of this file sees without it, or the type that one moved to.
    const auto is_moved_target = [&](UnitId id) {
        const SideUnit* target = symbols.find_unit(id);
        if (target == nullptr || ((*target)->kind == UnitKind::type && contains_moved_unit(id.file)))
            return target != nullptr;
        return (changes_file(*target) || (target->match != nullptr && target->file->is_moved())) &&
               (name_is_free || target->match->file == other_file ||
                share_namespace(*target->match->file->version, *other_file->version));
    };
    // It moved with a unit that needs it.
    const auto is_moved_user = [&](const SideUnit& user) {
        return changes_file(user) &&
               (import.name != 0 ? has_mention(*user.unit, import.name)
                                 : any_import(*user.match->file, [&](const SideUnit&, const Import& other) {
                                       return is_same_import(*unit.file, import, *user.match->file, other);
                                   }));
    };
    return std::ranges::any_of(resolution.units, is_moved_target) ||
           std::ranges::any_of(resolution.files, contains_moved_unit) ||
           (name_is_free && std::ranges::any_of(unit.file->units, is_moved_user));
}

/// 0 for any member of another mention, since the indexes of mentions differ between versions.
std::optional<std::int32_t> get_qualifier_kind(const Unit& unit, std::size_t mention) {
    return find_qualifier(unit, mention).transform([](std::int32_t source) { return std::min(source, 0); });
}

} // namespace

bool is_renamed(const SideUnit& before) {
    return before->symbol != (*before.match)->symbol && before->kind != UnitKind::import &&
           before->kind != UnitKind::statement;
}

bool is_moved(const SideUnit& before) {
    const SideUnit& after = *before.match;
    const auto container = [](const SideUnit& unit) {
        return unit.get_relative_name().substr(
            0, unit.get_relative_name().size() - std::min(unit.get_relative_name().size(), unit->own_name().size()));
    };
    // The owner that a Go or C++ method names is one of its tokens.
    const bool names_its_owner = before.parent == nullptr && before->owner != 0;
    return !stays_in_container(before) || (!names_its_owner && container(before) != container(after)) ||
           (before->scope != after->scope && !before.file->is_moved());
}

Refactorings::Refactorings(const Side& before, const Side& after, const Snapshot* whole_after) : m_before(before) {
    const auto get_context = [&]() -> const ChangeContext& {
        return m_context ? *m_context : m_context.emplace(before, after, whole_after);
    };
    for (const SideFile& file : before.files()) {
        if (file.is_moved() && file.version->outline && file.match->version->outline) {
            get_context();
            m_renames.insert(
                mix(make_symbol(get_module_name(*file.version)), make_symbol(get_module_name(*file.match->version))));
        }
        for (const SideUnit& unit : file.units) {
            if (unit.match == nullptr || !(is_renamed(unit) || is_moved(unit)))
                continue;
            const ChangeContext& context = get_context();
            if (!is_renamed(unit) || unit->kind == UnitKind::constructor)
                continue;
            const Unit& match = *unit.match->unit;
            if (std::string reason = find_capture_hazard(unit, context); !reason.empty())
                m_capture_hazards.emplace(&unit, std::move(reason));
            else if (unit->shape == match.shape || compute_body_similarity(*unit.unit, match) >= min_rename_similarity)
                m_renames.insert(mix(unit->symbol, match.symbol));
        }
    }
    for (const auto& [unit, reason] : m_capture_hazards)
        m_renames.erase(mix((*unit)->symbol, (*unit->match)->symbol));
}

std::string Refactorings::find_hazard(const SideUnit& before) const {
    if (const auto capture = m_capture_hazards.find(&before); capture != m_capture_hazards.end())
        return capture->second;
    if (is_container_name_reused(before))
        return "another type took over the name of its type";
    std::string reason;
    if (is_renamed(before) && before->kind != UnitKind::constructor)
        reason = find_rename_hazard(before, *m_context);
    if (reason.empty() && before->scope != (*before.match)->scope && !before.file->is_moved())
        reason = "it is in another namespace";
    if (reason.empty() && is_moved(before))
        reason = find_move_hazard(before, *m_context);
    return reason;
}

std::string Refactorings::find_hazard(const SideFile& before) const {
    return before.is_moved() ? find_file_move_hazard(before, *m_context) : "";
}

/// For an unchanged mention of a unit that moved.
bool Refactorings::keeps_meaning(const SideUnit& before, std::size_t old_mention, std::size_t new_mention) const {
    // A member follows its receiver, which is checked by itself.
    const auto kind = get_qualifier_kind(*before.unit, old_mention);
    if (kind && kind != Qualifier::self && kind != Qualifier::unparsed)
        return true;
    const SideUnit& after = *before.match;
    const Resolution old_target = m_context->before->resolve_reference(m_context->before.get_id(before), old_mention);
    const Resolution new_target = m_context->after->resolve_reference(m_context->after.get_id(after), new_mention);
    const auto is_unknown = [](const Resolution& target) { return !target.has_candidates() && target.origin.empty(); };
    if (is_unknown(old_target) && is_unknown(new_target))
        return has_all_wildcards(*before.file, *after.file) && has_all_wildcards(*after.file, *before.file);
    if (is_unknown(old_target) || is_unknown(new_target))
        return is_from_package(new_target, *before.file) || is_from_package(old_target, *after.file);
    return (!old_target.origin.empty() && old_target.origin == new_target.origin) ||
           m_context->before.corresponds(old_target, m_context->after, new_target);
}

/// With `is_requalified` the mentions have different qualifiers, so the target must not depend on a receiver.
bool Refactorings::is_same_target(const SideUnit& before, std::size_t old_mention, std::size_t new_mention,
                                  bool is_requalified) const {
    const Symbol old_name = before->mentions[old_mention];
    const Symbol new_name = (*before.match)->mentions[new_mention];
    if (!m_context || (old_name != new_name && !follows_rename(old_name, new_name)))
        return false;
    const auto resolve = [&](const SideSymbols& symbols, const SideUnit& user, std::size_t mention) {
        const Resolution target = symbols->resolve_reference(symbols.get_id(user), mention);
        const bool needs_receiver =
            is_requalified && std::ranges::any_of(target.units, [&](UnitId id) {
                const Unit& unit = symbols->index.get_unit(id);
                return unit.owner != 0 &&
                       (needs_instance(unit) || (target.receiver != unit.owner && find_qualifier(*user.unit, mention)));
            });
        return target.grade == Grade::exact && !needs_receiver ? target : Resolution{};
    };
    return m_context->before.corresponds(resolve(m_context->before, before, old_mention), m_context->after,
                                         resolve(m_context->after, *before.match, new_mention));
}

bool Refactorings::explain_tokens(const SideUnit& before) const {
    const SideUnit& after = *before.match;
    const bool is_displaced = m_context && (is_moved(before) || changes_file(before));
    if (before->fingerprint == after->fingerprint && !is_displaced)
        return true;
    const bool widens_access = is_moved(before) && !after->has(UnitFlag::is_private);
    if (before->shape != after->shape || (before->access != after->access && !widens_access) ||
        (before->mentions == after->mentions && before->access == after->access &&
         before->fingerprint != after->fingerprint))
        return false;

    // The shape leaves out a qualifier that is a bare name, so a move may have added, removed or replaced one.
    const auto skip_qualifier = [](const Unit& unit, std::size_t mention) {
        const bool is_qualifier = mention + 1 < unit.mentions.size() && !find_qualifier(unit, mention) &&
                                  find_qualifier(unit, mention + 1) == static_cast<std::int32_t>(mention) &&
                                  !std::ranges::contains(unit.calls, unit.mentions[mention], &Call::name);
        return mention + (is_qualifier ? 1 : 0);
    };
    std::size_t old_mention = 0;
    std::size_t new_mention = 0;
    for (; old_mention < before->mentions.size() && new_mention < after->mentions.size();
         ++old_mention, ++new_mention) {
        const bool is_same_name = before->mentions[old_mention] == after->mentions[new_mention];
        if (get_qualifier_kind(*before.unit, old_mention) == get_qualifier_kind(*after.unit, new_mention) &&
            (is_same_name ? !is_displaced || keeps_meaning(before, old_mention, new_mention)
                          : is_same_target(before, old_mention, new_mention, false)))
            continue;
        old_mention = skip_qualifier(*before.unit, old_mention);
        new_mention = skip_qualifier(*after.unit, new_mention);
        if (!is_same_target(before, old_mention, new_mention, true))
            return false;
    }
    return old_mention == before->mentions.size() && new_mention == after->mentions.size();
}

bool Refactorings::is_explained(const SideUnit& unit, const Import& import) const {
    const SideFile* other_file =
        unit.file->match != nullptr && unit.file->match->version->outline ? unit.file->match : nullptr;
    if (unit->has(UnitFlag::inert) && (other_file == nullptr || !has_mention(other_file->outline(), import.name)))
        return true;
    const auto has_counterpart = [&](const auto& is_equivalent) {
        return other_file != nullptr && any_import(*other_file, [&](const SideUnit& other_unit, const Import& other) {
                   return (import.name == other.name || follows_rename(import.name, other.name) ||
                           follows_rename(other.name, import.name)) &&
                          unit->header == other_unit->header && (import.member == "*") == (other.member == "*") &&
                          is_equivalent(other);
               });
    };
    if (has_counterpart([&](const Import& other) { return is_same_import(*unit.file, import, *other_file, other); }))
        return true;
    if (!m_context)
        return false;
    const bool is_old = m_before.find(unit.file->path()) == unit.file;
    const SideSymbols& symbols = is_old ? m_context->before : m_context->after;
    const SideSymbols& other_symbols = is_old ? m_context->after : m_context->before;
    const Resolution target = symbols->resolve_import(symbols.get_id(*unit.file), import);
    return has_counterpart([&](const Import& other) {
               const Resolution other_target = other_symbols->resolve_import(other_symbols.get_id(*other_file), other);
               return target.grade == Grade::exact && other_target.grade == Grade::exact &&
                      symbols.corresponds(target, other_symbols, other_target);
           }) ||
           serves_move(unit, import, target, symbols);
}

bool Refactorings::explain_import(const SideUnit& unit) const {
    return !unit->imports.empty() &&
           std::ranges::all_of(unit->imports, [&](const Import& import) { return is_explained(unit, import); });
}

} // namespace whichtests
