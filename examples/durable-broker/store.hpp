// All that outlives the process: the events that are not settled, and the dead letters.

#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// A line such as "boiler-7 81.5": a key, a space and a value.
struct Record {
  std::uint64_t id;
  std::string line;

  std::string key() const { return line.substr(0, line.find(' ')); }
  std::string value() const { return line.substr(key().size()); }
};

// Thread-safe. What a call has written is on the disk when it returns.
class Store {
 public:
  explicit Store(const char *path) {
    sqlite3 *opened;
    int result = sqlite3_open(path, &opened);
    database_.reset(opened);
    check(result);
    // The lock keeps a second broker out. AUTOINCREMENT never gives an id twice.
    run("PRAGMA locking_mode = EXCLUSIVE");
    run("PRAGMA journal_mode = WAL");
    run("PRAGMA synchronous = FULL");
    run("CREATE TABLE IF NOT EXISTS events (id INTEGER PRIMARY KEY AUTOINCREMENT, line TEXT)");
    run("CREATE TABLE IF NOT EXISTS dead_letters (id INTEGER PRIMARY KEY, line TEXT)");
  }

  void append(const std::vector<std::string> &lines) {
    std::lock_guard lock(mutex_);
    run("BEGIN");
    for (const std::string &line : lines) run("INSERT INTO events (line) VALUES (?)", line);
    run("COMMIT");
  }

  std::vector<Record> after(std::uint64_t id, std::uint64_t most) {
    std::lock_guard lock(mutex_);
    return run("SELECT id, line FROM events WHERE id > ? ORDER BY id LIMIT ?", id, most);
  }

  std::optional<Record> find(std::uint64_t id) {
    std::lock_guard lock(mutex_);
    auto found = run("SELECT id, line FROM events WHERE id = ?", id);
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  // In one transaction, so that no crash can drop an event that is yet to become a dead letter.
  void settle(const std::vector<std::uint64_t> &dead, std::uint64_t frontier) {
    std::lock_guard lock(mutex_);
    run("BEGIN");
    for (std::uint64_t id : dead) {
      run("INSERT INTO dead_letters SELECT id, line FROM events WHERE id = ?", id);
      run("DELETE FROM events WHERE id = ?", id);
    }
    run("DELETE FROM events WHERE id <= ?", frontier);
    run("COMMIT");
  }

 private:
  template <class... Values>
  std::vector<Record> run(const char *sql, const Values &...values) {
    sqlite3_stmt *statement;
    check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> owner(statement, sqlite3_finalize);
    [[maybe_unused]] int index = 0;
    (check(bind(statement, ++index, values)), ...);
    std::vector<Record> rows;
    while (check(sqlite3_step(statement)) == SQLITE_ROW) {
      auto line = static_cast<const char *>(sqlite3_column_blob(statement, 1));
      rows.push_back({static_cast<std::uint64_t>(sqlite3_column_int64(statement, 0)),
                      {line, line + sqlite3_column_bytes(statement, 1)}});
    }
    return rows;
  }

  static int bind(sqlite3_stmt *statement, int index, std::uint64_t number) {
    return sqlite3_bind_int64(statement, index, static_cast<sqlite3_int64>(number));
  }
  static int bind(sqlite3_stmt *statement, int index, const std::string &text) {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), nullptr, SQLITE_UTF8);
  }

  int check(int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return result;
    throw std::runtime_error(sqlite3_errmsg(database_.get()));
  }

  std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> database_{nullptr, sqlite3_close};
};
