#include "model/snapshot.h"

#include <algorithm>

namespace whichtests {

Snapshot::Snapshot(std::vector<FileEntry> files, std::shared_ptr<ContentSource> contents,
                   std::shared_ptr<const RoleClassifier> roles)
    : m_files(std::move(files)), m_contents(std::move(contents)), m_roles(std::move(roles)),
      m_versions(m_files.size()) {
    const auto by_path = [](const FileEntry& a, const FileEntry& b) { return a.path < b.path; };
    if (!std::ranges::is_sorted(m_files, by_path))
        std::ranges::sort(m_files, by_path);
}

Snapshot::Snapshot(std::vector<FilePtr> versions, const Snapshot* source)
    : m_contents(source != nullptr ? source->m_contents : nullptr),
      m_roles(source != nullptr ? source->m_roles : nullptr), m_versions(std::move(versions)) {
    if (!std::ranges::is_sorted(m_versions, {}, &FileVersion::path))
        std::ranges::sort(m_versions, {}, &FileVersion::path);
    m_files.reserve(m_versions.size());
    for (const FilePtr& version : m_versions)
        m_files.push_back(static_cast<const FileEntry&>(*version));
}

std::optional<FileId> Snapshot::find(std::string_view path) const {
    const auto file = std::ranges::partition_point(m_files, [&](const FileEntry& entry) { return entry.path < path; });
    if (file == m_files.end() || file->path != path)
        return std::nullopt;
    return static_cast<FileId>(file - m_files.begin());
}

const FilePtr& Snapshot::version(FileId file) const {
    if (!m_versions[file])
        load({&file, 1});
    return m_versions[file];
}

UnitRef Snapshot::get_unit(UnitId id) const {
    const FilePtr& file = version(id.file);
    const bool exists = file->outline && id.unit < file->outline->units.size();
    return {file, exists ? static_cast<std::int32_t>(id.unit) : -1};
}

void Snapshot::load(std::span<const FileId> files) const {
    std::vector<const FileEntry*> missing;
    for (const FileId file : files)
        if (!m_versions[file])
            missing.push_back(&m_files[file]);
    if (missing.empty())
        return;
    std::ranges::sort(missing);
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
    const std::vector<OutlinePtr> outlines = m_contents->outlines(missing);
    for (std::size_t i = 0; i < missing.size(); ++i) {
        const Role role = m_roles->classify(missing[i]->path, outlines[i].get());
        m_versions[static_cast<std::size_t>(missing[i] - m_files.data())] =
            std::make_shared<const FileVersion>(FileVersion{*missing[i], outlines[i], role});
    }
}

const std::vector<FilePtr>& Snapshot::all_versions() const {
    load(std::ranges::to<std::vector>(file_ids()));
    return m_versions;
}

Hash Snapshot::digest() const {
    Hash digest = 0;
    for (const FileEntry& file : m_files)
        digest = mix(digest, hash_bytes(file.path, hash_bytes(file.blob.raw(), static_cast<Hash>(file.mode))));
    return digest;
}

} // namespace whichtests
