#include "store/database.h"

#include "util/file_lock.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/text.h"

#include <cstdio>
#include <filesystem>
#include <format>
#include <sqlite3.h>
#include <unistd.h>

namespace whichtests {
namespace {

constexpr int lock_timeout_ms = 5 * 60 * 1000;
constexpr const char* permissions_hint = "Check the directory's permissions, or name another with --store.";

std::string make_database_uri(const std::string& path) {
    std::string uri = "file:" + replace_all(replace_all(replace_all(path, "%", "%25"), "?", "%3F"), "#", "%23");
    // WAL needs files beside the database, even to read it. Where none can be created, read it without locks.
    if (::access(std::string(get_parent_directory(path)).c_str(), W_OK) != 0 && !path_exists(path + "-wal"))
        uri += "?immutable=1";
    return uri;
}

} // namespace

Database::Database(std::string path, const std::string& schema)
    : m_path(std::move(path)), m_handle(nullptr, sqlite3_close_v2) {
    if (!path_exists(m_path))
        create(schema);
    // SQLite would take an empty file for a new database, and delete the write-ahead log beside it.
    if (std::error_code error; std::filesystem::file_size(m_path, error) == 0)
        throw_corruption("the file is empty");
    open(m_path, 0);
    if (get_version() <= 0)
        throw_corruption("it has no format version");
}

Database::~Database() = default;

void Database::open(const std::string& path, int extra_flags) {
    sqlite3* handle = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | extra_flags;
    const int status = sqlite3_open_v2(make_database_uri(path).c_str(), &handle, flags, nullptr);
    m_handle.reset(handle);
    if (status != SQLITE_OK)
        throw_last_error();
    sqlite3_busy_timeout(handle, lock_timeout_ms);
}

void Database::create(const std::string& schema) {
    const FileLock lock(m_path + "-lock");
    if (path_exists(m_path))
        return;
    // The log of a deleted database must not be applied to the new one.
    for (const char* suffix : {"-wal", "-shm", "-new", "-new-journal", "-new-wal", "-new-shm"})
        remove_path(m_path + suffix);
    const std::string temporary_path = m_path + "-new";
    open(temporary_path, SQLITE_OPEN_CREATE);
    execute(("BEGIN;" + schema + "; COMMIT; PRAGMA journal_mode = WAL").c_str());
    m_handle.reset();
    if (std::rename(temporary_path.c_str(), m_path.c_str()) != 0)
        throw Error(std::format("cannot create {}: {}", m_path, std::generic_category().message(errno)),
                    permissions_hint);
}

int Database::get_version() {
    Rows rows = query("PRAGMA user_version");
    rows.next();
    return static_cast<int>(rows.get_integer(0));
}

void Database::execute(const char* script) {
    if (sqlite3_exec(m_handle.get(), script, nullptr, nullptr, nullptr) != SQLITE_OK)
        throw_last_error();
}

Database::Rows Database::query(const char* sql, Parameters parameters) {
    auto cached = m_statements.find(sql);
    if (cached == m_statements.end()) {
        sqlite3_stmt* prepared = nullptr;
        if (sqlite3_prepare_v2(m_handle.get(), sql, -1, &prepared, nullptr) != SQLITE_OK)
            throw_last_error();
        cached = m_statements.try_emplace(sql, prepared, sqlite3_finalize).first;
    }
    sqlite3_stmt* statement = cached->second.get();
    int position = 0;
    for (const auto& parameter : parameters) {
        const auto* bytes = std::get_if<std::string_view>(&parameter);
        const int status = bytes == nullptr
                               ? sqlite3_bind_int64(statement, ++position, std::get<std::int64_t>(parameter))
                               : sqlite3_bind_blob64(statement, ++position, bytes->empty() ? "" : bytes->data(),
                                                     bytes->size(), SQLITE_STATIC);
        if (status != SQLITE_OK)
            throw_last_error();
    }
    return {*this, statement};
}

void Database::roll_back() noexcept {
    if (sqlite3_get_autocommit(m_handle.get()) == 0)
        sqlite3_exec(m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::throw_last_error() const {
    const int code = sqlite3_errcode(m_handle.get());
    const char* message = sqlite3_errmsg(m_handle.get());
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        throw_corruption(message);
    const char* hint = permissions_hint;
    if (code == SQLITE_FULL || code == SQLITE_IOERR)
        hint = "Free some disk space and try again. What was stored before is safe.";
    else if (code == SQLITE_BUSY)
        hint = "Another process has held the store's write lock for 5 minutes. Try again when it has ended.";
    else if (code == SQLITE_ERROR)
        hint = "Check that the file is a store of whichtests, or name another directory with --store.";
    throw DatabaseError(std::format("cannot use {}: {}", m_path, message), hint, false);
}

void Database::throw_corruption(std::string_view cause) const {
    throw DatabaseError(std::format("{} is damaged: {}", m_path, cause),
                        "Nothing was deleted. Move the file aside, then `whichtests pull` or record again.", true);
}

Database::Rows::~Rows() {
    sqlite3_reset(m_statement);
}

bool Database::Rows::next() {
    const int status = sqlite3_step(m_statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        m_database.throw_last_error();
    return status == SQLITE_ROW;
}

std::int64_t Database::Rows::get_integer(int column) const {
    return sqlite3_column_int64(m_statement, column);
}

std::string_view Database::Rows::get_bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(m_statement, column))};
}

Database::Transaction::Transaction(Database& database) : m_database(database) {
    m_database.roll_back(); // Ends the read transaction, if there is one.
    m_database.execute("BEGIN IMMEDIATE");
}

Database::Transaction::~Transaction() {
    m_database.roll_back();
}

} // namespace whichtests
