#include "changes/snapshot_diff.h"

#include <algorithm>

namespace whichtests {

void SnapshotDiff::UnitMap::add(UnitId key, UnitId value) {
    std::vector<std::optional<UnitId>>& units = m_files[key.file];
    units.resize(std::max<std::size_t>(units.size(), key.unit + 1));
    units[key.unit] = value;
}

std::span<const std::optional<UnitId>> SnapshotDiff::UnitMap::get_file(FileId file) const {
    const auto found = m_files.find(file);
    return found != m_files.end() ? found->second : std::span<const std::optional<UnitId>>();
}

std::optional<UnitId> SnapshotDiff::UnitMap::find(UnitId key) const {
    const auto units = get_file(key.file);
    return key.unit < units.size() ? units[key.unit] : std::nullopt;
}

SnapshotDiff::SnapshotDiff(const Snapshot& old_snapshot, const Snapshot& new_snapshot)
    : m_old_snapshot(old_snapshot), m_new_snapshot(new_snapshot), m_new_files(old_snapshot.files().size()),
      m_is_unchanged(old_snapshot.files().size()), m_unchanged_old_files(new_snapshot.files().size()) {
    match_files();
    if (!m_file_diffs.empty())
        m_comparison = compare(old_snapshot, new_snapshot);
    match_units();
}

void SnapshotDiff::match_files() {
    const auto& new_entries = m_new_snapshot.files();
    std::size_t next = 0;
    for (const FileId old_file : m_old_snapshot.file_ids()) {
        const FileEntry& entry = m_old_snapshot.files()[old_file];
        int order = 1;
        while (next < new_entries.size() && (order = new_entries[next].path.compare(entry.path)) < 0)
            m_file_diffs.push_back({nullptr, &new_entries[next++]});
        if (order != 0) {
            m_file_diffs.push_back({&entry, nullptr});
            continue;
        }
        m_new_files[old_file] = to_file_id(next);
        m_is_unchanged[old_file] = entry.blob == new_entries[next].blob;
        if (m_is_unchanged[old_file])
            m_unchanged_old_files[next] = old_file;
        if (!m_is_unchanged[old_file] || entry.mode != new_entries[next].mode)
            m_file_diffs.push_back({&entry, &new_entries[next]});
        ++next;
    }
    for (; next < new_entries.size(); ++next)
        m_file_diffs.push_back({nullptr, &new_entries[next]});
}

void SnapshotDiff::match_units() {
    for (const UnitMapping& mapping : m_comparison.unit_mappings) {
        const FileId old_file = m_old_snapshot.find(mapping.before->path).value();
        const auto same_path = m_new_files[old_file];
        for (std::uint32_t index = 0; index < mapping.units.size(); ++index) {
            const UnitRef& unit = mapping.units[index];
            if (!unit || unit.unit() == nullptr)
                continue;
            const UnitId new_unit = same_path && m_new_snapshot.version(*same_path) == unit.file
                                        ? UnitId{*same_path, static_cast<std::uint32_t>(unit.index)}
                                        : m_new_snapshot.get_unit_id(unit);
            m_new_units.add({old_file, index}, new_unit);
            m_old_units.add(new_unit, {old_file, index});
        }
    }
    for (const Change& change : m_comparison.changes)
        if (change.relevant && change.after && change.after.unit() != nullptr)
            m_relevant_units.push_back(m_new_snapshot.get_unit_id(change.after));
    std::ranges::sort(m_relevant_units);
}

std::optional<UnitId> SnapshotDiff::map_to_new(UnitId old_unit) const {
    if (const auto file = m_new_files[old_unit.file]; file && m_is_unchanged[old_unit.file])
        return UnitId{*file, old_unit.unit};
    return m_new_units.find(old_unit);
}

std::optional<UnitId> SnapshotDiff::map_to_old(UnitId new_unit) const {
    if (const auto file = m_unchanged_old_files[new_unit.file])
        return UnitId{*file, new_unit.unit};
    return m_old_units.find(new_unit);
}

std::vector<FileId> SnapshotDiff::find_old_files(std::string_view path) const {
    std::vector<FileId> files;
    if (const auto same_path = m_old_snapshot.find(path))
        files.push_back(*same_path);
    if (const auto new_file = m_new_snapshot.find(path))
        for (const std::optional<UnitId>& old_unit : m_old_units.get_file(*new_file))
            if (old_unit && !std::ranges::contains(files, old_unit->file))
                files.push_back(old_unit->file);
    return files;
}

bool SnapshotDiff::has_relevant_change(UnitId new_unit) const {
    return !map_to_old(new_unit) || std::ranges::binary_search(m_relevant_units, new_unit);
}

std::vector<UnitId> find_units_by_name(const Snapshot& snapshot, const UnitRef& unit) {
    const auto file = snapshot.find(unit.path());
    if (!file || !snapshot.version(*file)->outline)
        return {};
    if (snapshot.version(*file) == unit.file)
        return {{*file, static_cast<std::uint32_t>(unit.index)}};
    std::vector<UnitId> found;
    const std::vector<Unit>& units = snapshot.version(*file)->outline->units;
    for (std::uint32_t index = 0; index < units.size(); ++index)
        if (units[index].name == unit.unit()->name)
            found.push_back({*file, index});
    return found;
}

} // namespace whichtests
