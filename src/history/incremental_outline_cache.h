#pragma once

#include "git/repository.h"
#include "store/cache.h"

#include <map>
#include <string>
#include <vector>

namespace whichtests {

/// The files of one name, in whatever directory, with the version of each that was read last. The next version's
/// outline is derived from that one, and a file that moved starts from one of the same name. One thread may use it at a
/// time.
class IncrementalOutlineCache {
public:
    enum class Side : std::uint8_t { before, after };

    /// Queues a file for read(). Call it in the order of history.
    void enqueue(FileVersion& file, Side side) { m_queue.push_back({&file, side}); }
    std::size_t get_queue_size() const { return m_queue.size(); }
    /// Gives the queued files their outlines.
    void read(const Repository& repository, Cache& cache);

    /// Roughly the bytes of the texts and outlines that it keeps.
    std::size_t size() const { return m_size; }
    /// Adds the outlines that were computed for files which still exist, since other commands need them.
    void collect_outlines(Cache::Entries& entries) const;

private:
    struct QueuedFile {
        FileVersion* file;
        Side side;
    };
    struct LatestVersion {
        FileVersion file;
        std::string text{};
        bool needs_caching = false;
        bool deleted = false;
    };

    LatestVersion read_version(const FileVersion& file, const Repository& repository, Cache& cache) const;
    LatestVersion& set_latest(LatestVersion version);

    std::vector<QueuedFile> m_queue;
    std::map<std::string, LatestVersion> m_latest; ///< By path.
    const LatestVersion* m_newest = nullptr;
    std::size_t m_size = 0;
};

} // namespace whichtests
