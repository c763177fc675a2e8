#include "workspace/repository_contents.h"

#include "syntax/parse.h"
#include "util/encoding.h"
#include "util/parallel.h"
#include "util/text.h"
#include "workspace/outline_cache.h"

#include <atomic>

namespace whichtests {

struct RepositoryContents::OutlineRequest {
    const FileEntry* file;
    std::string key;
    OutlinePtr outline;
};

std::vector<OutlinePtr> RepositoryContents::outlines(std::span<const FileEntry* const> files) {
    std::vector<std::string> keys;
    std::vector<OutlineRequest> requests;
    std::unordered_set<std::string_view> listed;
    keys.reserve(files.size());
    for (const FileEntry* file : files) {
        const std::string& key = keys.emplace_back(make_outline_key(*file));
        if (!key.empty() && !m_outlines.contains(key) && listed.insert(key).second)
            requests.push_back({file, key, nullptr});
    }
    load_cached(requests);
    parse_missing(requests);
    for (OutlineRequest& request : requests)
        m_outlines.emplace(std::move(request.key), std::move(request.outline));

    std::vector<OutlinePtr> outlines;
    outlines.reserve(keys.size());
    for (const std::string& key : keys)
        outlines.push_back(key.empty() ? nullptr : m_outlines.at(key));
    return outlines;
}

void RepositoryContents::load_cached(std::vector<OutlineRequest>& requests) {
    parallel_for(requests.size(), [&](std::size_t i, unsigned) {
        if (const auto bytes = m_cache.get(outline_key_prefix, requests[i].key))
            requests[i].outline = std::make_shared<const Outline>(decode_outline(*bytes));
    });
}

void RepositoryContents::parse_missing(std::vector<OutlineRequest>& requests) {
    std::vector<OutlineRequest*> missing;
    std::vector<ObjectId> committed;
    for (OutlineRequest& request : requests) {
        if (request.outline)
            continue;
        missing.push_back(&request);
        if (!m_edited.contains(request.file->blob))
            committed.push_back(request.file->blob);
    }
    if (missing.empty())
        return;
    m_repository.fetch_missing(committed);
    while (m_readers.size() + 1 < std::min<std::size_t>(get_worker_count(), missing.size()))
        m_readers.push_back(m_repository.reopen());

    Cache::Entries entries(missing.size());
    std::atomic<std::size_t> done = 0;
    parallel_for(missing.size(), [&](std::size_t i, unsigned worker) {
        const FileEntry& file = *missing[i]->file;
        const std::string_view language = detect_language(file.path);
        const auto text = read(worker == 0 ? m_repository : *m_readers[worker - 1], file);
        missing[i]->outline = std::make_shared<const Outline>(
            text ? parse_outline(language, *text)
                 : Outline{.language = std::string(language), .problem = "its content cannot be read"});
        if (text)
            entries[i] = {missing[i]->key, encode_outline(*missing[i]->outline)};
        m_progress("Reading source files", ++done, missing.size());
    });
    std::erase_if(entries, [](const auto& entry) { return entry.first.empty(); });
    m_cache.put(outline_key_prefix, entries);
}

std::optional<std::string> RepositoryContents::read(const Repository& repository, const FileEntry& file) const {
    if (const auto edited = m_edited.find(file.blob); edited != m_edited.end())
        return decode_text(edited->second);
    if (file.mode == FileMode::submodule || !(repository.has_object(file.blob) || repository.is_partial()))
        return std::nullopt;
    return decode_text(repository.blob(file.blob));
}

std::optional<std::string> RepositoryContents::text(const FileEntry& file) {
    return read(m_repository, file);
}

void evict_outlines_except(Cache& cache, const std::unordered_set<ObjectId>& blobs) {
    const std::string version = to_hex(get_syntax_version());
    std::vector<std::string> keys;
    cache.for_each(outline_key_prefix, [&](std::string_view key, std::string_view) {
        if (!key.ends_with(version) || !blobs.contains(ObjectId::from_raw(key)))
            keys.emplace_back(key);
    });
    cache.erase(outline_key_prefix, keys);
}

} // namespace whichtests
