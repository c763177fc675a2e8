#include "gaps/equivalent_units.h"

#include <utility>

namespace whichtests {
namespace {

Hash hash_identity(const Unit& unit) {
    return hash_bytes(unit.name, unit.fingerprint);
}

/// The content of a snapshot of one file.
class SingleFileContents final : public ContentSource {
public:
    explicit SingleFileContents(OutlinePtr outline) : m_outline(std::move(outline)) {}
    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> /*files*/) override { return {m_outline}; }
    std::optional<std::string> text(const FileEntry& /*file*/) override { return std::nullopt; }

private:
    OutlinePtr m_outline;
};

Snapshot make_single_file_snapshot(const FileVersion& file, const Snapshot& current) {
    return {
        {file}, std::make_shared<SingleFileContents>(file.outline), std::make_shared<RoleClassifier>(current.roles())};
}

} // namespace

EquivalentUnitFinder::VersionDiff::VersionDiff(const FilePtr& old_file, const Snapshot& current)
    : old_snapshot(make_single_file_snapshot(*old_file, current)),
      new_snapshot(make_single_file_snapshot(*current.version(current.find(old_file->path).value()), current)),
      diff(old_snapshot, new_snapshot) {}

void EquivalentUnitFinder::set_old_snapshot(const Snapshot& old_snapshot) {
    m_old = &old_snapshot;
    m_last_file = nullptr;
    m_removed_shapes.reset();
    m_full_diff.reset();
}

std::optional<UnitId> EquivalentUnitFinder::find_equivalent(const UnitRef& function) {
    if (std::exchange(m_last_file, function.file.get()) != function.file.get())
        m_last_old_file = m_old->find(function.path());
    const auto file = m_last_old_file;
    const auto index = static_cast<std::uint32_t>(function.index);
    if (file && m_old->files()[*file].blob == function.file->blob)
        return UnitId{*file, index};
    if (file && m_old->version(*file)->outline) {
        const FilePtr& old_file = m_old->version(*file);
        const SnapshotDiff& diff =
            m_version_diffs.try_emplace({old_file->blob, old_file->path}, old_file, m_current).first->second.diff;
        if (const auto old_id = diff.map_to_old({FileId{}, index})) {
            const Unit& old_unit = old_file->outline->units[old_id->unit];
            if (!diff.has_relevant_change({FileId{}, index}))
                return old_unit.fingerprint == function.unit()->fingerprint ? UnitId{*file, old_id->unit}
                                                                            : find_in_full_diff(function);
            if (old_unit.shape != function.unit()->shape)
                return std::nullopt;
        }
    }
    return get_removed_shapes().contains(function.unit()->shape) ? find_in_full_diff(function) : std::nullopt;
}

/// The shapes of the functions of `old_file` that the current file at its path does not have identically.
std::vector<Hash> EquivalentUnitFinder::list_removed_shapes(const FileVersion& old_file) const {
    if (!old_file.outline)
        return {};
    std::unordered_set<Hash> identities;
    if (const auto file = m_current.find(old_file.path); file && m_current.version(*file)->outline)
        for (const Unit& unit : m_current.version(*file)->outline->units)
            identities.insert(hash_identity(unit));
    std::vector<Hash> shapes;
    for (const Unit& unit : old_file.outline->units)
        if (unit.is_function() && !identities.contains(hash_identity(unit)))
            shapes.push_back(unit.shape);
    return shapes;
}

const std::unordered_set<Hash>& EquivalentUnitFinder::get_removed_shapes() {
    if (m_removed_shapes)
        return *m_removed_shapes;
    m_removed_shapes.emplace();
    auto current = m_current.files().begin();
    const auto end = m_current.files().end();
    for (const FileId file : m_old->file_ids()) {
        const FileEntry& entry = m_old->files()[file];
        while (current != end && current->path < entry.path)
            ++current;
        if (current != end && *current == entry)
            continue;
        const auto [cached, is_new] = m_removed_shapes_by_version.try_emplace({entry.blob, entry.path});
        if (is_new)
            cached->second = list_removed_shapes(*m_old->version(file));
        m_removed_shapes->insert_range(cached->second);
    }
    return *m_removed_shapes;
}

std::optional<UnitId> EquivalentUnitFinder::find_in_full_diff(const UnitRef& function) {
    if (!m_full_diff)
        m_full_diff.emplace(*m_old, m_current);
    const UnitId id = m_current.get_unit_id(function);
    return m_full_diff->has_relevant_change(id) ? std::nullopt : m_full_diff->map_to_old(id);
}

} // namespace whichtests
