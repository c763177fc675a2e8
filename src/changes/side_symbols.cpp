#include "changes/side_symbols.h"

namespace whichtests {
namespace {

std::vector<FilePtr> collect_versions(const Side& side, const Side& after, const Snapshot* whole_after) {
    std::vector<FilePtr> versions;
    if (whole_after != nullptr)
        std::ranges::copy_if(whole_after->all_versions(), std::back_inserter(versions),
                             [&](const FilePtr& file) { return after.find(file->path) == nullptr; });
    const auto unchanged_count = std::ssize(versions);
    versions.append_range(side.files() | std::views::transform(&SideFile::version));
    std::ranges::inplace_merge(versions, versions.begin() + unchanged_count, {}, &FileVersion::path);
    return versions;
}

} // namespace

SideSymbols::SideSymbols(const Side& side, const Side& after, const Snapshot* whole_after)
    : m_side(side), m_snapshot(collect_versions(side, after, whole_after), whole_after) {}

const SideUnit* SideSymbols::find_unit(UnitId unit) const {
    const SideFile* file = find_file(unit.file);
    return file != nullptr ? &file->units[unit.unit] : nullptr;
}

std::optional<UnitId> SideSymbols::find_match(UnitId unit, const SideSymbols& other) const {
    const SideUnit* changed = find_unit(unit);
    if (changed == nullptr)
        return other.m_snapshot.get_unit_id(m_snapshot.get_unit(unit));
    return changed->match != nullptr ? std::optional(other.get_id(*changed->match)) : std::nullopt;
}

bool SideSymbols::corresponds(const Resolution& resolution, const SideSymbols& other,
                              const Resolution& other_resolution) const {
    const auto has_unit = [&](UnitId unit) {
        return std::ranges::contains(other_resolution.units, find_match(unit, other));
    };
    const auto has_file = [&](FileId id) {
        const SideFile* file = find_file(id);
        const std::string& path =
            file != nullptr && file->match != nullptr ? file->match->path() : m_snapshot.files()[id].path;
        return std::ranges::contains(other_resolution.files, other.m_snapshot.find(path));
    };
    if (resolution.units.empty())
        return other_resolution.units.empty() && std::ranges::any_of(resolution.files, has_file);
    return resolution.units.size() == other_resolution.units.size() && std::ranges::all_of(resolution.units, has_unit);
}

} // namespace whichtests
