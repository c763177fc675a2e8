#include "store/cache.h"

#include "store/database.h"
#include "util/hash.h"

#include <cstdio>
#include <mutex>

namespace whichtests {
namespace {

constexpr const char* cache_schema =
    "CREATE TABLE entries (shelf BLOB, key BLOB, checksum INTEGER, value BLOB, UNIQUE (shelf, key));"
    "PRAGMA user_version = 1";

/// SQLite detects corruption of its own structure, but not of the bytes of a value.
std::int64_t compute_checksum(std::string_view key, std::string_view value) {
    return static_cast<std::int64_t>(hash_bytes(value, hash_bytes(key)));
}

} // namespace

struct Cache::State {
    template <class Operation>
    void with_database(const Operation& operation) {
        const std::lock_guard lock(mutex);
        try {
            if (!database && !is_unusable)
                open();
            if (database)
                operation(*database);
        } catch (const DatabaseError& error) {
            if (error.is_corrupt)
                remove_files();
            else if (!database)
                is_unusable = true;
        }
    }

    void open() {
        try {
            database.emplace(path, cache_schema);
        } catch (const DatabaseError&) {
            throw;
        } catch (const Error& error) {
            throw DatabaseError(error.what(), error.hint(), false);
        }
        database->execute("PRAGMA synchronous = OFF; PRAGMA mmap_size = 1073741824");
    }

    void remove_files() {
        database.reset();
        for (const char* suffix : {"", "-wal", "-shm"})
            static_cast<void>(std::remove((path + suffix).c_str()));
    }

    std::string path;
    std::mutex mutex;
    std::optional<Database> database;
    bool is_unusable = false;
};

Cache::Cache(const std::string& store_directory) : m_state(std::make_unique<State>()) {
    m_state->path = store_directory + "/cache-1.db";
}

Cache::~Cache() = default;

std::optional<std::string> Cache::get(std::string_view key_prefix, std::string_view key) {
    std::optional<std::string> value;
    m_state->with_database([&](Database& database) {
        auto rows =
            database.query("SELECT checksum, value FROM entries WHERE shelf = ? AND key = ?", {key_prefix, key});
        if (rows.next() && rows.get_integer(0) == compute_checksum(key, rows.get_bytes(1)))
            value = rows.get_bytes(1);
    });
    return value;
}

void Cache::for_each(std::string_view key_prefix,
                     const std::function<void(std::string_view key, std::string_view value)>& visit) {
    m_state->with_database([&](Database& database) {
        for (auto rows = database.query("SELECT key, checksum, value FROM entries WHERE shelf = ?", {key_prefix});
             rows.next();)
            if (rows.get_integer(1) == compute_checksum(rows.get_bytes(0), rows.get_bytes(2)))
                visit(rows.get_bytes(0), rows.get_bytes(2));
    });
}

void Cache::put(std::string_view key_prefix, const Entries& entries) {
    if (entries.empty())
        return;
    m_state->with_database([&](Database& database) {
        Database::Transaction transaction(database);
        for (const auto& [key, value] : entries)
            database.update("REPLACE INTO entries VALUES (?, ?, ?, ?)",
                            {key_prefix, key, compute_checksum(key, value), value});
        transaction.commit();
    });
}

void Cache::erase(std::string_view key_prefix, const std::vector<std::string>& keys) {
    m_state->with_database([&](Database& database) {
        Database::Transaction transaction(database);
        for (const std::string& key : keys)
            database.update("DELETE FROM entries WHERE shelf = ? AND key = ?", {key_prefix, key});
        transaction.commit();
    });
}

} // namespace whichtests
