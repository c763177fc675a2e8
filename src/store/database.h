#pragma once

#include "util/error.h"

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace whichtests {

class DatabaseError : public Error {
public:
    DatabaseError(const std::string& cause, std::string hint, bool is_corruption)
        : Error(cause, std::move(hint)), is_corrupt(is_corruption) {}
    bool is_corrupt;
};

/// An SQLite file in WAL mode. Many processes may use it at once, but only one thread of each.
class Database {
public:
    using Parameters = std::initializer_list<std::variant<std::int64_t, std::string_view>>;

    /// A cursor over the rows of a query. A row's values are valid until next().
    class Rows {
    public:
        Rows(Database& database, sqlite3_stmt* statement) : m_database(database), m_statement(statement) {}
        Rows(const Rows&) = delete;
        Rows& operator=(const Rows&) = delete;
        ~Rows();
        bool next();
        std::int64_t get_integer(int column) const;
        std::string_view get_bytes(int column) const;

    private:
        Database& m_database;
        sqlite3_stmt* m_statement;
    };

    /// Holds the write lock. Without commit(), it is rolled back.
    class Transaction {
    public:
        explicit Transaction(Database& database);
        Transaction(const Transaction&) = delete;
        Transaction& operator=(const Transaction&) = delete;
        ~Transaction();
        void commit() { m_database.execute("COMMIT"); }

    private:
        Database& m_database;
    };

    /// Opens `path`. A missing file is created atomically by the script `schema`, which must set `user_version`.
    /// So a file without a version was truncated or overwritten, and is reported as corrupt.
    Database(std::string path, const std::string& schema);
    ~Database();
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    int get_version();
    void execute(const char* script);
    /// `sql` must be a literal: its statement is cached by address. `parameters` must outlive the rows.
    Rows query(const char* sql, Parameters parameters = {});
    void update(const char* sql, Parameters parameters) { query(sql, parameters).next(); }

private:
    void open(const std::string& path, int extra_flags);
    void create(const std::string& schema);
    void roll_back() noexcept;
    [[noreturn]] void throw_last_error() const;
    [[noreturn]] void throw_corruption(std::string_view cause) const;

    std::string m_path;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
    std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> m_statements;
};

} // namespace whichtests
