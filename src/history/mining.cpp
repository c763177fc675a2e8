#include "history/mining.h"

#include "history/incremental_outline_cache.h"
#include "util/parallel.h"
#include "util/paths.h"
#include "util/sorted.h"
#include "workspace/outline_cache.h"

#include <algorithm>
#include <atomic>
#include <unordered_map>
#include <utility>

namespace whichtests {
namespace {

/// The commits whose trees are compared at once, and whose records are returned together.
constexpr std::size_t commits_per_window = 1024;
/// The versions of files that are read at once. Their outlines stay in memory until their commits are recorded.
constexpr std::size_t versions_per_batch = 384;
/// Past this many bytes, the latest versions of the files that were edited longest ago are evicted.
constexpr std::size_t max_cached_bytes = std::size_t{192} << 20U;

template <class Edits, class Visit>
void for_each_version(Edits& edits, const Visit& visit) {
    for (auto& files : edits.before)
        for (auto& file : files)
            visit(file, IncrementalOutlineCache::Side::before);
    for (auto& file : edits.after)
        visit(file, IncrementalOutlineCache::Side::after);
}

class Miner {
public:
    explicit Miner(Workspace& workspace)
        : m_workspace(workspace), m_roles(*workspace.roles()), m_readers(get_worker_count()) {}

    /// One request for all the content that a partial clone lacks, rather than one for each file.
    void fetch_content(std::span<const Commit* const> commits) {
        std::vector<ObjectId> blobs;
        for (std::size_t first = 0; first < commits.size(); first += commits_per_window)
            for (const CommitEdits& edits : compare_trees(get_window(commits, first)))
                for_each_version(edits, [&](const FileVersion& file, auto) { blobs.push_back(file.blob); });
        sort_distinct(blobs);
        m_workspace.repository().fetch_missing(blobs);
    }

    void mine(std::span<const Commit* const> commits, const RecordConsumer& consume) {
        for (std::size_t first = 0; first < commits.size(); first += commits_per_window) {
            const auto window = get_window(commits, first);
            std::vector<CommitRecord> records = record_window(window, [&](std::size_t done) {
                m_workspace.progress()("Indexing history", first + done, commits.size());
            });
            consume(window, records);
        }
        Cache::Entries outlines;
        for (const auto& [name, group] : m_groups)
            group.files.collect_outlines(outlines);
        m_workspace.cache().put(outline_key_prefix, outlines);
    }

private:
    struct Group {
        IncrementalOutlineCache files;
        std::size_t last_batch = 0;
    };
    struct Task {
        std::size_t weight = 0;
        std::function<void(unsigned worker)> work;
    };

    static std::span<const Commit* const> get_window(std::span<const Commit* const> commits, std::size_t first) {
        return commits.subspan(first, std::min(commits_per_window, commits.size() - first));
    }

    const Repository& get_repository(unsigned worker) {
        if (worker > 0 && !m_readers[worker])
            m_readers[worker] = m_workspace.repository().reopen();
        return worker > 0 ? *m_readers[worker] : m_workspace.repository();
    }

    std::vector<CommitEdits> compare_trees(std::span<const Commit* const> commits) {
        std::vector<CommitEdits> edits(commits.size());
        parallel_for(commits.size(), [&](std::size_t index, unsigned worker) {
            edits[index] = read_commit_edits(get_repository(worker), *commits[index], m_roles);
        });
        return edits;
    }

    /// While one batch is read, file by file, the batch before it is recorded, commit by commit. The many small tasks
    /// of the second kind keep the other cores busy while one works through a file with many versions.
    std::vector<CommitRecord> record_window(std::span<const Commit* const> commits,
                                            const std::function<void(std::size_t)>& report) {
        std::vector<CommitEdits> edits = compare_trees(commits);
        std::vector<CommitRecord> records(commits.size());
        for (std::size_t recorded = 0, read = 0; recorded < commits.size(); report(recorded)) {
            std::vector<Task> tasks;
            for (; recorded < read; ++recorded)
                tasks.push_back({edits[recorded].after.size(), [&, recorded](unsigned) {
                                     records[recorded] = record_commit(std::move(edits[recorded]), m_roles);
                                 }});
            read += plan_reading(std::span(edits).subspan(read), tasks);
            std::ranges::stable_sort(tasks, std::ranges::greater(), &Task::weight);
            parallel_for(tasks.size(), [&](std::size_t index, unsigned worker) { tasks[index].work(worker); });
            evict_old_versions();
        }
        return records;
    }

    /// Adds the tasks that read the next batch, and returns its number of commits.
    std::size_t plan_reading(std::span<CommitEdits> commits, std::vector<Task>& tasks) {
        ++m_batch;
        std::vector<IncrementalOutlineCache*> touched;
        std::size_t count = 0;
        for (std::size_t versions = 0; count < commits.size() && versions < versions_per_batch; ++count) {
            for_each_version(commits[count], [&](FileVersion& file, IncrementalOutlineCache::Side side) {
                Group& group = m_groups[std::string(get_file_name(file.path))];
                if (std::exchange(group.last_batch, m_batch) != m_batch)
                    touched.push_back(&group.files);
                group.files.enqueue(file, side);
                ++versions;
            });
        }
        for (IncrementalOutlineCache* files : touched)
            tasks.push_back({2 * files->get_queue_size(), [this, files](unsigned worker) {
                                 m_cached_bytes -= files->size();
                                 files->read(get_repository(worker), m_workspace.cache());
                                 m_cached_bytes += files->size();
                             }});
        return count;
    }

    void evict_old_versions() {
        if (m_cached_bytes <= max_cached_bytes)
            return;
        std::vector<std::pair<std::size_t, std::string>> by_age;
        by_age.reserve(m_groups.size());
        for (const auto& [name, group] : m_groups)
            by_age.emplace_back(group.last_batch, name);
        std::ranges::sort(by_age);
        for (auto oldest = by_age.begin(); m_cached_bytes > max_cached_bytes / 4 * 3; ++oldest)
            m_cached_bytes -= m_groups.extract(oldest->second).mapped().files.size();
    }

    Workspace& m_workspace;
    const RoleClassifier& m_roles;
    std::vector<std::unique_ptr<Repository>> m_readers; ///< For each worker but the first.
    std::unordered_map<std::string, Group> m_groups;    ///< By file name.
    std::size_t m_batch = 0;
    std::atomic<std::size_t> m_cached_bytes = 0;
};

} // namespace

void mine_commits(Workspace& workspace, std::span<const Commit* const> commits, const RecordConsumer& consume) {
    Miner miner(workspace);
    if (workspace.repository().is_partial())
        miner.fetch_content(commits);
    miner.mine(commits, consume);
}

} // namespace whichtests
