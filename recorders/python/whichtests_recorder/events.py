"""Writes the events file of this process and maintains the stack of scopes."""

from __future__ import annotations

import _thread
import atexit
import posix  # Not os, which tests replace with mocks and fake file systems.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Function

ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def escape_field(field: str) -> str:
    return field if field.isprintable() and "\\" not in field else field.translate(ESCAPES)


def format_process_label(pid: int) -> str:
    return f"the process {pid}"


class Scope:
    """A test, or work that tests share."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.field = escape_field(label)
        self.reported: set[object] = set()
        self.functions: set[Function] = set()  # Those called since it was entered; only in the test runner.
        self.type_scope: Scope | None = None  # For an import: the module's classes that libraries read.
        self.is_type_scope = False


class EventWriter:
    def __init__(self, directory: str, parent: str | None) -> None:
        self.directory = directory
        self._scopes: dict[str, Scope] = {}
        self._definitions: list[str] = []
        self.before_switch: list[Callable[[], None]] = []
        self.before_leave: list[Callable[[Scope], None]] = []
        self.after_switch: list[Callable[[], None]] = []
        self._begin_process(parent)
        self.emit("watched", self.base.label)
        posix.register_at_fork(after_in_child=self._handle_fork)
        atexit.register(self.flush)

    def _begin_process(self, parent: str | None) -> None:
        self._path = f"{self.directory}/python-{posix.getpid()}-{posix.urandom(4).hex()}.events"
        self._lock = _thread.RLock()
        self._lines = list(self._definitions)
        self._hits: dict[Scope, list[int]] = {}
        self.base = self.current = self.get_scope(format_process_label(posix.getpid()))
        self._stack = [self.base]
        # Only a test runner flushes explicitly. Any other process may be killed at any time.
        self.buffered = False
        if parent:
            self.emit("use", parent, self.base.label)

    def _handle_fork(self) -> None:
        self._begin_process(self.current.label)
        self._run_callbacks(self.after_switch)

    def get_scope(self, label: str) -> Scope:
        return self._scopes.get(label) or self._scopes.setdefault(label, Scope(label))

    def is_starting(self) -> bool:
        """Whether only imports are running, outside any test, fixture or collection."""
        return all(scope is self.base or scope.type_scope is not None for scope in self._stack)

    def enter(self, scope: Scope) -> None:
        self._run_callbacks(self.before_switch)
        self._stack.append(scope)
        self.current = scope
        self._run_callbacks(self.after_switch)

    def leave(self, scope: Scope) -> None:
        """Also leaves the scopes that an exception left open inside it."""
        for callback in self.before_leave:
            callback(scope)
        self._run_callbacks(self.before_switch)
        with self._lock:
            while scope in self._stack and self._stack.pop() is not scope:
                pass
            self.current = self._stack[-1]
        self._run_callbacks(self.after_switch)

    @staticmethod
    def _run_callbacks(callbacks: list[Callable[[], None]]) -> None:
        for callback in callbacks:
            callback()

    def define_code(self, path: str, line: int, name: str) -> int:
        with self._lock:
            number = len(self._definitions)
            self._definitions.append(f"code\t{number}\t{escape_field(path)}\t{line}\t{escape_field(name)}\n")
            self._lines.append(self._definitions[-1])
            return number

    def record_hit(self, scope: Scope, number: int) -> None:
        if number not in scope.reported:
            scope.reported.add(number)
            with self._lock:
                self._hits.setdefault(scope, []).append(number)
            if not self.buffered:
                self.flush()

    def report(self, scope: Scope, kind: str, *fields: str) -> None:
        """Emits the event `kind` for `scope`, unless it was already emitted."""
        fact = (kind, *fields)
        if fact not in scope.reported:
            scope.reported.add(fact)
            self.emit(kind, scope.label, *fields)

    def use(self, scope: Scope, other: Scope) -> None:
        """Type scopes mirror the graph of imports, except that the start of the test runner uses none of them."""
        if other.is_type_scope:
            if scope is self.base and self.buffered:
                return
            scope = scope.type_scope or scope
        if other not in scope.reported:
            scope.reported.add(other)
            self._append(f"use\t{scope.field}\t{other.field}\n")
            if other.type_scope is not None:
                self.use(scope, other.type_scope)

    def emit(self, *fields: str) -> None:
        self._append("\t".join(map(escape_field, fields)) + "\n")

    def _append(self, line: str) -> None:
        with self._lock:
            self._lines.append(line)
        if not self.buffered:
            self.flush()

    def flush(self, last: str = "") -> None:
        """Writes what is pending, and then the line `last`."""
        with self._lock:
            lines, hits, self._lines, self._hits = self._lines, self._hits, [], {}
            for scope, numbers in hits.items():
                lines.append("\t".join(["hit", scope.field, *map(str, numbers)]) + "\n")
            data = ("".join(lines) + last).encode("utf-8", "surrogateescape")
            try:
                self._write(data)
            except OSError:  # Out of descriptors for now, or the run is over.
                self._lines[:0] = lines

    def _write(self, data: bytes) -> None:
        # Opened each time, as programs close, count and inherit descriptors.
        descriptor = posix.open(self._path, posix.O_WRONLY | posix.O_APPEND | posix.O_CREAT, 0o600)
        try:
            while data:
                data = data[posix.write(descriptor, data) :]
        finally:
            posix.close(descriptor)
