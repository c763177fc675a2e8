#pragma once

#include "git/repository.h"
#include "store/cache.h"
#include "util/progress.h"

#include <unordered_map>
#include <unordered_set>

namespace whichtests {

/// Content from git or from edited files, with each outline parsed once and then kept in the cache.
class RepositoryContents final : public ContentSource {
public:
    RepositoryContents(const Repository& repository, Cache& cache, const Progress& progress)
        : m_repository(repository), m_cache(cache), m_progress(progress) {}

    std::vector<OutlinePtr> outlines(std::span<const FileEntry* const> files) override;
    std::optional<std::string> text(const FileEntry& file) override;

    /// Whether `blob` can be read without a fetch.
    bool has_content(const ObjectId& blob) const { return m_edited.contains(blob) || m_repository.has_object(blob); }
    /// Takes content that git does not have.
    void add_edited(std::unordered_map<ObjectId, std::string> edited) { m_edited.merge(edited); }

private:
    struct OutlineRequest;
    void load_cached(std::vector<OutlineRequest>& requests);
    void parse_missing(std::vector<OutlineRequest>& requests);
    std::optional<std::string> read(const Repository& repository, const FileEntry& file) const;

    const Repository& m_repository;
    Cache& m_cache;
    const Progress& m_progress;
    std::unordered_map<ObjectId, std::string> m_edited;
    std::unordered_map<std::string, OutlinePtr> m_outlines; ///< By cache key.
    std::vector<std::unique_ptr<Repository>> m_readers;     ///< For each worker but the first.
};

/// Removes from the cache the outlines of other blobs, and those that another release made.
void evict_outlines_except(Cache& cache, const std::unordered_set<ObjectId>& blobs);

} // namespace whichtests
