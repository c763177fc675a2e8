#pragma once

#include "store/run_codec.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace whichtests {

class Database;

/// Returns an object of a run (see run_codec.h) by its hash, compressed; nothing if it is missing.
using ObjectSource = std::function<std::optional<std::string>(Hash)>;
using RunArrivals = std::unordered_map<Hash, RunArrival>;

/// Objects and the list of runs, on disk. Every write is one transaction that is durable when it returns.
/// Reading creates and changes no file, and sees the store as it was at the first read.
///
/// The first write to a store of format 1 migrates its schema in the same transaction. Objects are never re-encoded,
/// so a run has the same id on every machine and in every list of dropped runs.
class RunStore {
public:
    static constexpr int version = 2;

    explicit RunStore(std::string directory);
    ~RunStore();

    std::vector<Hash> list_run_ids();
    /// The runs that `gc` removed, which no pull restores.
    std::vector<Hash> list_dropped_ids();
    /// Has no entry for a run that was added before the migration.
    RunArrivals list_arrivals();
    ObjectSource get_object_source();

    /// Returns this store's identity and its next sequence number.
    RunOrigin allocate_origin();
    /// Adds `runs`, and copies from `source` those of `objects` that are missing or damaged here.
    void add_runs(const std::vector<Hash>& runs, const std::vector<Hash>& objects, const ObjectSource& source,
                  bool is_local);
    /// Removes `runs`, and the objects that no other run needs.
    void drop_runs(const std::vector<Hash>& runs);

private:
    Database& get_database();
    bool exists();
    std::vector<Hash> query_ids(const char* query);
    RunOrigin advance_sequence();

    std::string m_path;
    std::unique_ptr<Database> m_database;
};

/// Throws an Error if `version`, of the store, file or ref called `name`, is newer than this release reads.
void check_format_version(std::uint64_t version, const std::string& name);

} // namespace whichtests
