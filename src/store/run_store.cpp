#include "store/run_store.h"

#include "store/database.h"
#include "store/run_objects.h"
#include "util/files.h"

#include <format>
#include <sys/stat.h>
#include <sys/utsname.h>

namespace whichtests {
namespace {

constexpr const char* format_1_schema = "CREATE TABLE objects (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);"
                                        "CREATE TABLE runs (id INTEGER PRIMARY KEY);"
                                        "CREATE TABLE dropped (id INTEGER PRIMARY KEY);";

constexpr const char* format_2_migration =
    "CREATE TABLE arrivals (id INTEGER PRIMARY KEY, sequence INTEGER NOT NULL, is_local INTEGER NOT NULL);"
    "CREATE TABLE origin (identity INTEGER NOT NULL, sequence INTEGER NOT NULL);"
    "INSERT INTO origin VALUES (random(), 0);"
    "PRAGMA user_version = 2";

/// Differs for a copy of the file, as from a CI cache, so that the copy's runs get an origin of their own.
Hash hash_file_location(const std::string& path) {
    struct stat status{};
    struct utsname system{};
    ::stat(path.c_str(), &status);
    ::uname(&system);
    return hash_bytes(static_cast<const char*>(system.nodename), status.st_ino);
}

std::int64_t to_row_id(Hash hash) {
    return static_cast<std::int64_t>(hash);
}

} // namespace

RunStore::RunStore(std::string directory) : m_path(std::move(directory) + "/runs.db") {}

RunStore::~RunStore() = default;

bool RunStore::exists() {
    return m_database || path_exists(m_path);
}

Database& RunStore::get_database() {
    if (!m_database) {
        auto opened = std::make_unique<Database>(m_path, std::string(format_1_schema) + format_2_migration);
        check_format_version(static_cast<std::uint64_t>(opened->get_version()), m_path);
        // Before SQLite 3.51.3, a checkpoint that overlaps another process's commit can lose that commit. So only
        // the last connection to close makes one, under its exclusive lock.
        opened->execute("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0; BEGIN");
        m_database = std::move(opened);
    }
    return *m_database;
}

std::vector<Hash> RunStore::query_ids(const char* query) {
    std::vector<Hash> found;
    if (exists())
        for (auto rows = get_database().query(query); rows.next();)
            found.push_back(static_cast<Hash>(rows.get_integer(0)));
    return found;
}

std::vector<Hash> RunStore::list_run_ids() {
    return query_ids("SELECT id FROM runs");
}

std::vector<Hash> RunStore::list_dropped_ids() {
    return query_ids("SELECT id FROM dropped");
}

RunArrivals RunStore::list_arrivals() {
    RunArrivals arrivals;
    if (exists() && get_database().get_version() > 1)
        for (auto rows = get_database().query("SELECT id, sequence, is_local FROM arrivals"); rows.next();)
            arrivals[static_cast<Hash>(rows.get_integer(0))] = {static_cast<std::uint64_t>(rows.get_integer(1)),
                                                                rows.get_integer(2) != 0};
    return arrivals;
}

ObjectSource RunStore::get_object_source() {
    return [this](Hash id) -> std::optional<std::string> {
        if (exists())
            if (auto rows = get_database().query("SELECT packed FROM objects WHERE id = ?", {to_row_id(id)});
                rows.next())
                return std::string(rows.get_bytes(0));
        return std::nullopt;
    };
}

/// Starts every write transaction.
RunOrigin RunStore::advance_sequence() {
    Database& database = get_database();
    if (database.get_version() == 1)
        database.execute(format_2_migration);
    database.execute("UPDATE origin SET sequence = sequence + 1");
    auto rows = database.query("SELECT identity, sequence FROM origin");
    rows.next();
    return {mix(static_cast<Hash>(rows.get_integer(0)), hash_file_location(m_path)),
            static_cast<std::uint64_t>(rows.get_integer(1))};
}

RunOrigin RunStore::allocate_origin() {
    Database::Transaction transaction(get_database());
    const RunOrigin origin = advance_sequence();
    transaction.commit();
    return origin;
}

void RunStore::add_runs(const std::vector<Hash>& runs, const std::vector<Hash>& objects, const ObjectSource& source,
                        bool is_local) {
    Database& database = get_database();
    Database::Transaction transaction(database);
    const std::int64_t sequence = to_row_id(advance_sequence().sequence);
    const ObjectSource stored = get_object_source();
    for (const Hash id : objects)
        if (!is_valid_object(stored, id))
            database.update("REPLACE INTO objects VALUES (?, ?)", {to_row_id(id), get_compressed_object(source, id)});
    for (const Hash id : runs) {
        database.update("INSERT OR IGNORE INTO runs VALUES (?)", {to_row_id(id)});
        database.update("INSERT OR IGNORE INTO arrivals VALUES (?, ?, ?)", {to_row_id(id), sequence, is_local ? 1 : 0});
    }
    transaction.commit();
}

void RunStore::drop_runs(const std::vector<Hash>& runs) {
    if (!exists())
        return;
    Database& database = get_database();
    Database::Transaction transaction(database);
    advance_sequence();
    for (const Hash id : runs) {
        database.update("DELETE FROM runs WHERE id = ?", {to_row_id(id)});
        database.update("DELETE FROM arrivals WHERE id = ?", {to_row_id(id)});
        database.update("INSERT OR IGNORE INTO dropped VALUES (?)", {to_row_id(id)});
    }
    const ObjectSet reachable = list_run_objects(get_object_source(), list_run_ids());
    for (const Hash id : query_ids("SELECT id FROM objects"))
        if (!reachable.contains(id))
            database.update("DELETE FROM objects WHERE id = ?", {to_row_id(id)});
    transaction.commit();
    database.execute("VACUUM");
}

void check_format_version(std::uint64_t version, const std::string& name) {
    if (version > RunStore::version)
        throw Error(std::format("{} has format {}, from a newer whichtests; this one reads formats 1 to {}", name,
                                version, RunStore::version),
                    "Upgrade whichtests. Nothing was changed.");
}

} // namespace whichtests
