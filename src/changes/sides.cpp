#include "changes/sides.h"

#include <algorithm>

namespace whichtests {

UnitRef SideUnit::get_ref() const {
    return {file->version, static_cast<std::int32_t>(this - file->units.data())};
}

std::string_view SideUnit::get_relative_name() const {
    const std::string_view name = unit->name;
    return parent == nullptr ? name : name.substr(std::min(parent->unit->name.size() + 1, name.size()));
}

Side::Side(const std::vector<FilePtr>& versions) {
    m_files.reserve(versions.size());
    for (const FilePtr& version : versions)
        m_files.push_back({version});
    std::ranges::sort(m_files, [](const auto& left, const auto& right) { return left.path() < right.path(); });
    for (SideFile& file : m_files) {
        if (!file.version->outline)
            continue;
        file.units.reserve(file.outline().units.size());
        for (const Unit& unit : file.outline().units)
            file.units.push_back(
                {&unit, &file, unit.parent < 0 ? nullptr : &file.units[static_cast<std::size_t>(unit.parent)]});
    }
}

const SideFile* Side::find(std::string_view path) const {
    const auto found = std::ranges::partition_point(m_files, [&](const SideFile& file) { return file.path() < path; });
    return found != m_files.end() && found->path() == path ? &*found : nullptr;
}

bool stays_in_container(const SideUnit& unit) {
    const SideUnit& other = *unit.match;
    if (unit.parent == nullptr || other.parent == nullptr)
        return unit.parent == other.parent && unit.file->match == other.file;
    // Rust's `impl` blocks and C#'s partial classes spread one type over several headers.
    return unit.parent->match == other.parent ||
           (unit.file->match == other.file && unit.parent->unit->fingerprint == other.parent->unit->fingerprint);
}

} // namespace whichtests
