#include "history/incremental_outline_cache.h"

#include "syntax/parse.h"
#include "syntax/reparse.h"
#include "util/encoding.h"
#include "util/text.h"
#include "workspace/outline_cache.h"

#include <unordered_map>
#include <utility>

namespace whichtests {
namespace {

std::size_t estimate_size(const std::string& text, const OutlinePtr& outline) {
    return text.size() + (outline ? outline->units.size() * sizeof(Unit) : 0);
}

} // namespace

void IncrementalOutlineCache::read(const Repository& repository, Cache& cache) {
    std::unordered_map<ObjectId, OutlinePtr> known;
    for (const auto& [file, side] : std::exchange(m_queue, {})) {
        const auto found = m_latest.find(file->path);
        LatestVersion* latest =
            found != m_latest.end() && found->second.file.blob == file->blob ? &found->second : nullptr;
        OutlinePtr& outline = known[file->blob];
        if (latest == nullptr && !outline)
            latest = &set_latest(read_version(*file, repository, cache));
        if (latest != nullptr) {
            outline = latest->file.outline;
            latest->deleted = side == Side::before; // Until the commit's new version follows.
        }
        file->outline = outline;
    }
}

IncrementalOutlineCache::LatestVersion
IncrementalOutlineCache::read_version(const FileVersion& file, const Repository& repository, Cache& cache) const {
    const std::string_view language = detect_language(file.path);
    LatestVersion next{file};
    Outline outline{.language = std::string(language), .problem = "its content cannot be read"};
    if (repository.is_partial() || repository.has_object(file.blob)) {
        next.text = decode_text(repository.blob(file.blob));
        const auto same_path = m_latest.find(file.path);
        const LatestVersion* earlier = same_path != m_latest.end() ? &same_path->second : m_newest;
        const auto cached =
            same_path != m_latest.end() ? std::nullopt : cache.get(outline_key_prefix, make_outline_key(file));
        next.needs_caching = !cached;
        if (cached)
            outline = decode_outline(*cached);
        else if (earlier != nullptr && earlier->file.outline->problem.empty())
            outline = reparse_outline(*earlier->file.outline, earlier->text, next.text);
        else
            outline = parse_outline(language, next.text);
    }
    if (!outline.problem.empty())
        std::string().swap(next.text); // It is no base for the next version, and may be huge.
    next.file.outline = std::make_shared<const Outline>(std::move(outline));
    return next;
}

IncrementalOutlineCache::LatestVersion& IncrementalOutlineCache::set_latest(LatestVersion version) {
    LatestVersion& slot = m_latest[version.file.path];
    m_size = m_size + estimate_size(version.text, version.file.outline) - estimate_size(slot.text, slot.file.outline);
    slot = std::move(version);
    m_newest = &slot;
    return slot;
}

void IncrementalOutlineCache::collect_outlines(Cache::Entries& entries) const {
    for (const auto& [path, latest] : m_latest)
        if (latest.needs_caching && !latest.deleted)
            entries.emplace_back(make_outline_key(latest.file), encode_outline(*latest.file.outline));
}

} // namespace whichtests
