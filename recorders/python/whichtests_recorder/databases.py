"""Records the tables of SQLite databases as state, from the statements that connections execute."""

from __future__ import annotations

import os
import re
from typing import Any

from .events import EventWriter, Scope
from .patches import ModulePatcher, copy_function_metadata

WORD = re.compile(r"\w+")
WRITE = re.compile(
    r"\b(insert|replace|update|delete|(?:create|alter|drop) table)\b"
    r"(?: or \w+)?(?: into| from)?( if not exists)?(?: if exists)?(?: main)? (\w+)( where)?"
)
# For each table, the scope that wrote it last and the key of that write.
Writes = dict[str, tuple[Scope, str]]


class DatabaseTracker:
    def __init__(self, writer: EventWriter, patcher: ModulePatcher) -> None:
        self._writer = writer
        self._writes_by_path: dict[str, Writes] = {}
        self._key_count = 0
        patcher.add_patch("sqlite3", self._patch_sqlite)

    def _patch_sqlite(self, sqlite3: Any) -> None:
        original = sqlite3.connect

        def connect(database: Any, *arguments: Any, **keywords: Any) -> Any:
            __tracebackhide__ = True
            connection = original(database, *arguments, **keywords)
            if isinstance(connection, sqlite3.Connection):
                name = os.fsdecode(database)
                writes = {} if name in ("", ":memory:") else self._writes_by_path.setdefault(os.path.abspath(name), {})
                savepoints: list[tuple[str, Writes]] = []
                connection.set_trace_callback(lambda sql: self._record_statement(sql, writes, savepoints))
            return connection

        sqlite3.connect = sqlite3.dbapi2.connect = copy_function_metadata(connect, original)

    def _record_statement(self, sql: str, writes: Writes, savepoints: list[tuple[str, Writes]]) -> None:
        words = WORD.findall(sql.lower()) or ["pragma"]
        if words[0] in ("begin", "savepoint"):
            savepoints.append((words[-1], dict(writes)))
        elif words[0] in ("commit", "end", "release", "rollback"):
            end_savepoint(words, writes, savepoints)
        elif words[0] != "pragma":
            self._record_table_accesses(words, writes)

    def _record_table_accesses(self, words: list[str], writes: Writes) -> None:
        scope = self._writer.current
        match = WRITE.search(" ".join(words)) if words[0] != "select" else None
        operation, is_conditional, table, has_filter = match.groups() if match else (None,) * 4
        is_cleared = operation == "drop table" or (operation == "delete" and not has_filter)
        if table and (is_cleared or (operation == "create table" and not is_conditional)):
            writes.pop(table, None)
        for name in writes.keys() & words:
            if writes[name][0] is not scope:
                self._writer.report(scope, "state-read", writes[name][1])
        if table and not is_cleared and (table not in writes or writes[table][0] is not scope):
            self._key_count += 1
            writes[table] = (scope, f"table {self._key_count}")
            self._writer.report(scope, "state-write", writes[table][1])


def end_savepoint(words: list[str], writes: Writes, savepoints: list[tuple[str, Writes]]) -> None:
    """Applies the COMMIT, END, RELEASE or ROLLBACK statement `words`."""
    is_named = words[0] == "release" or "to" in words
    indexes = [index for index, (name, _) in enumerate(savepoints) if name == words[-1]]
    index = indexes[-1] if is_named and indexes else 0
    if words[0] == "rollback" and savepoints:
        writes.clear()
        writes.update(savepoints[index][1])
    del savepoints[index + ("to" in words) :]
