#include "changes/compare.h"

#include "changes/matching.h"
#include "changes/order.h"
#include "changes/refactorings.h"

#include <algorithm>
#include <tuple>

namespace whichtests {
namespace {

/// These flags depend on a unit's name and context, which its fingerprint does not cover.
bool keeps_role(const Unit& before, const Unit& after) {
    return before.kind == after.kind &&
           std::ranges::all_of(std::array{UnitFlag::test_case, UnitFlag::fixture, UnitFlag::test_only},
                               [&](UnitFlag flag) { return before.has(flag) == after.has(flag); });
}

ChangeKind get_change_kind(const SideUnit& before) {
    const SideUnit& after = *before.match;
    if (is_renamed(before))
        return ChangeKind::renamed;
    const bool elsewhere = before.file->path() != after.file->path() ||
                           (before->kind != UnitKind::import &&
                            (is_moved(before) || before->owner != after->owner ||
                             before->name.substr(0, before->own_name_at) != after->name.substr(0, after->own_name_at)));
    return elsewhere ? ChangeKind::moved : ChangeKind::modified;
}

bool needs_no_entry(const SideUnit& before) {
    const SideUnit& after = *before.match;
    return before->fingerprint == after->fingerprint && before->name == after->name && before->scope == after->scope &&
           !before.file->is_moved() && stays_in_container(before) && before.file->match == after.file &&
           keeps_role(*before.unit, *after.unit);
}

/// Only the sketch knows the names of locals. A C macro with names in it can use them, or make text of them.
bool may_rename_local_for_macro(const SideUnit& before) {
    const SideUnit& after = *before.match;
    return before->sketch != after->sketch && after.file->outline().traits().is_preprocessed &&
           std::ranges::any_of(after.file->units, [&](const SideUnit& macro) {
               return macro->kind == UnitKind::statement && macro->symbol != 0 && macro->mentions.size() > 1 &&
                      has_mention(*after.unit, macro->symbol);
           });
}

class ChangeLister {
public:
    ChangeLister(const Side& before, const Side& after, const Snapshot* whole_after)
        : m_refactorings(before, after, whole_after) {
        for (const SideFile& file : before.files())
            list_old_file(file);
        for (const SideFile& file : after.files())
            list_new_file(file);
    }

    std::vector<Change> take_sorted() {
        const auto position = [](const Change& change) {
            const Unit* unit = change.get_ref().unit();
            return std::tuple(std::string_view(change.get_ref().path()), unit != nullptr ? unit->line : 0,
                              change.get_ref().index);
        };
        std::ranges::stable_sort(
            m_changes, [&](const Change& left, const Change& right) { return position(left) < position(right); });
        return std::move(m_changes);
    }

private:
    void add(ChangeKind kind, bool relevant, UnitRef before, UnitRef after, std::string note = {}) {
        Change change{kind, relevant, false, std::move(before), std::move(after), std::move(note)};
        const UnitRef& location = change.get_ref();
        if (location.unit() != nullptr && location.unit()->has(UnitFlag::unparsed) && change.note.empty())
            change.note = "it does not parse, so any edit of its text counts";
        change.test = location.unit() != nullptr ? is_test_code(location.file->role, *location.unit())
                                                 : location.file->role == Role::test;
        m_changes.push_back(std::move(change));
    }

    void list_old_file(const SideFile& file) {
        if (file.match != nullptr)
            list_file_pair(file, *file.match);
        else if (file.units.empty() || file.outline().is_opaque())
            add(ChangeKind::deleted, true, {file.version}, {});
        const std::vector<const SideUnit*> reordered = find_reordered(file);
        for (const SideUnit& unit : file.units) {
            if (unit.match == nullptr)
                add(ChangeKind::deleted, is_unmatched_unit_relevant(unit), unit.get_ref(), {});
            else if (std::ranges::binary_search(reordered, &unit))
                add(get_change_kind(unit), true, unit.get_ref(), unit.match->get_ref(),
                    "its order among the others changed");
            else if (!needs_no_entry(unit) || may_rename_local_for_macro(unit))
                list_unit_pair(unit);
        }
    }

    void list_new_file(const SideFile& file) {
        if (file.match == nullptr && (file.units.empty() || file.outline().is_opaque()))
            add(ChangeKind::added, true, {}, {file.version}, describe_problem(file));
        for (const SideUnit& unit : file.units)
            if (unit.match == nullptr)
                add(ChangeKind::added, is_unmatched_unit_relevant(unit), {}, unit.get_ref());
    }

    static std::string describe_problem(const SideFile& file) {
        const OutlinePtr& outline = file.version->outline;
        return outline && outline->is_opaque() ? "the whole file counts as changed: " + outline->problem : "";
    }

    void list_file_pair(const SideFile& before, const SideFile& after) {
        const ChangeKind kind = before.is_moved() ? ChangeKind::moved : ChangeKind::modified;
        const bool is_source = before.version->outline && after.version->outline;
        std::string note;
        if (before.version->blob != after.version->blob) {
            note = describe_problem(after);
            if (note.empty() && !describe_problem(before).empty())
                note = "the whole file counts as changed: its old version does not parse";
        }
        if (note.empty() && before.version->mode != after.version->mode)
            note = "its mode changed";
        if (note.empty() && is_source)
            note = m_refactorings.find_hazard(before);
        const bool relevant = !is_source || !note.empty();
        if (relevant || before.is_moved())
            add(kind, relevant, {before.version}, {after.version}, std::move(note));
    }

    /// Of a unit that has no match.
    bool is_unmatched_unit_relevant(const SideUnit& unit) const {
        if (unit->has(UnitFlag::package))
            return unit.file->match != nullptr && !unit.file->is_moved();
        return unit->kind != UnitKind::import || !m_refactorings.explain_import(unit);
    }

    void list_unit_pair(const SideUnit& before) {
        const SideUnit& after = *before.match;
        if (before->kind == UnitKind::import) {
            // The move of its file accounts for a package clause.
            const bool explained = before->has(UnitFlag::package)
                                       ? before.file->is_moved() || before->fingerprint == after->fingerprint
                                       : m_refactorings.explain_import(before) && m_refactorings.explain_import(after);
            add(get_change_kind(before), !explained, before.get_ref(), after.get_ref());
            return;
        }
        const ChangeKind kind = get_change_kind(before);
        const bool same_shape = before->shape == after->shape;
        std::string note = same_shape ? m_refactorings.find_hazard(before) : "";
        const bool pure =
            note.empty() && keeps_role(*before.unit, *after.unit) && m_refactorings.explain_tokens(before);
        if (pure && may_rename_local_for_macro(before)) {
            add(kind, true, before.get_ref(), after.get_ref(), "a macro may use a name that changed");
            return;
        }
        if (pure && kind == ChangeKind::modified)
            note = "it only follows a rename or a move";
        else if (!pure && note.empty() && kind != ChangeKind::modified)
            note = before->fingerprint == after->fingerprint ? "its names may resolve differently at its new location"
                                                             : "it was edited too";
        add(kind, !pure, before.get_ref(), after.get_ref(), std::move(note));
    }

    Refactorings m_refactorings;
    std::vector<Change> m_changes;
};

std::vector<UnitMapping> build_unit_mappings(const Side& before) {
    std::vector<UnitMapping> unit_mappings;
    for (const SideFile& file : before.files()) {
        if (!file.version->outline)
            continue;
        UnitMapping& mapping = unit_mappings.emplace_back(UnitMapping{file.version});
        mapping.units.reserve(file.units.size());
        for (const SideUnit& unit : file.units)
            mapping.units.push_back(unit.match != nullptr ? unit.match->get_ref() : UnitRef{});
    }
    return unit_mappings;
}

std::vector<FilePtr> load_differing_versions(const Snapshot& other, const Snapshot& snapshot) {
    std::vector<FileId> files;
    auto counterpart = other.files().begin();
    for (const FileId id : snapshot.file_ids()) {
        const FileEntry& file = snapshot.files()[id];
        while (counterpart != other.files().end() && counterpart->path < file.path)
            ++counterpart;
        if (counterpart == other.files().end() || *counterpart != file)
            files.push_back(id);
    }
    snapshot.load(files);
    return files | std::views::transform([&](FileId id) { return snapshot.version(id); }) |
           std::ranges::to<std::vector>();
}

} // namespace

std::string_view get_name(ChangeKind kind) {
    constexpr std::array<std::string_view, 5> names = {"added", "modified", "deleted", "renamed", "moved"};
    return names[static_cast<std::size_t>(kind)];
}

const UnitMapping* Comparison::find_unit_mapping(std::string_view old_path) const {
    const auto found = std::ranges::partition_point(
        unit_mappings, [&](const UnitMapping& entry) { return entry.before->path < old_path; });
    return found != unit_mappings.end() && found->before->path == old_path ? &*found : nullptr;
}

Comparison compare(const std::vector<FilePtr>& before, const std::vector<FilePtr>& after, const Snapshot* whole_after) {
    Side old_side(before);
    Side new_side(after);
    match_sides(old_side, new_side);
    return {ChangeLister(old_side, new_side, whole_after).take_sorted(), build_unit_mappings(old_side)};
}

Comparison compare(const Snapshot& before, const Snapshot& after) {
    return compare(load_differing_versions(after, before), load_differing_versions(before, after), &after);
}

} // namespace whichtests
