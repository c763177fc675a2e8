"""Records the files that each scope reads, checks or writes, and the directories that it lists."""

from __future__ import annotations

import os
import posix
import posixpath
import stat
import sys

from .project import is_called_by_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .caches import CacheTracker
    from .children import ChildProcessTracker
    from .events import EventWriter, Scope
    from .libraries import LibraryCacheTracker
    from .project import Project

MODULE_SUFFIXES = (".py", ".pyc")
# Functions of os.path and pathlib whose result depends only on the existence and type of a path.
EXISTENCE_CHECKS = ("exists", "lexists", "isdir", "isfile", "islink", "ismount", "realpath", "_joinrealpath")
EXISTENCE_CHECKS_OF_PATH = ("is_dir", "is_file", "is_symlink", "resolve")
normalize_path, get_status, get_working_directory = posixpath.normpath, posix.lstat, posix.getcwd


def get_absolute_path(path: Any) -> str | None:
    """Returns None for a descriptor or an invalid path, which the real call will reject."""
    try:
        text = posix.fspath(path)
        text = text.decode(sys.getfilesystemencoding(), "surrogateescape") if isinstance(text, bytes) else text
        if not text or "\0" in text or "__pycache__" in text:
            return None
        return str(normalize_path(text if text.startswith("/") else f"{get_working_directory()}/{text}"))
    except (OSError, TypeError):
        return None


def get_file_version(path: str) -> tuple[int, ...] | None:
    try:
        status = get_status(path)
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if stat.S_ISREG(status.st_mode) else ()


class FunctionWrapper:
    """Wraps a function of `os` that has no audit event. Like the original, it does not bind to instances."""

    def __init__(self, name: str, record: Callable[[Any, str], None]) -> None:
        self._record = record
        self.__wrapped__ = getattr(posix, name)
        self.__name__ = self.__qualname__ = name
        self.__module__ = "os"

    def __call__(self, path: Any, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        if keywords.get("dir_fd") is None:
            self._record(path, self.__name__)
        return self.__wrapped__(path, *arguments, **keywords)

    def __reduce__(self) -> str:
        return self.__name__


class FileTracker:
    def __init__(
        self,
        writer: EventWriter,
        project: Project,
        caches: CacheTracker,
        libraries: LibraryCacheTracker,
        children: ChildProcessTracker,
    ) -> None:
        self._writer = writer
        self._project = project
        self._caches = caches
        self._libraries = libraries
        self._read_paths: set[str] = set()
        self._written_paths: set[str] = set()
        self._pending_writes: dict[Scope, dict[str, tuple[int, ...] | None]] = {}  # The versions before the writes.
        writer.before_leave.append(self._report_writes)
        handlers: dict[str, Callable[..., None]] = {
            "open": self._handle_open,
            "os.listdir": self._handle_listing,
            "os.scandir": self._handle_listing,
            "os.mkdir": lambda path, _mode, directory: self._handle_change(directory, path),
            "os.remove": lambda path, directory: self._handle_change(directory, path),
            "os.rename": lambda source, target, directory, _: self._handle_change(directory, source, target),
            "sqlite3.connect": self._handle_database,
            "ctypes.dlopen": lambda path: self._record_access("read", get_absolute_path(path)),
            **children.get_audit_handlers(),
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(audit)
        for name in ("stat", "lstat", "access", "readlink"):
            wrapper: Any = FunctionWrapper(name, self._handle_check)
            for functions in filter(None, (value for key, value in vars(os).items() if key.startswith("supports_"))):
                if isinstance(functions, set) and wrapper.__wrapped__ in functions:
                    functions.add(wrapper)
            setattr(os, name, wrapper)

    def _handle_open(self, name: Any, _mode: Any, flags: int) -> None:
        path = get_absolute_path(name)
        if path is None or (path.endswith(MODULE_SUFFIXES) and is_import_system(3)):
            return
        if flags & (posix.O_TRUNC | posix.O_EXCL):  # What it reads back is its own output.
            self._writer.current.reported.update([("read", path), ("state-read", f"file:{path}")])
        elif not flags & posix.O_WRONLY:
            self._record_access("read", path)
        if flags & (posix.O_WRONLY | posix.O_RDWR):
            self._record_write(path)

    def _handle_listing(self, name: Any) -> None:
        if not is_import_system(3):
            self._record_access("list", get_absolute_path("." if name is None else name))

    def _handle_change(self, directory_descriptor: int, *names: Any) -> None:
        for path in filter(None, map(get_absolute_path, names if directory_descriptor < 0 else ())):
            self._record_write(path)

    def _handle_database(self, name: Any) -> None:
        if isinstance(name, str) and name.startswith("file:"):
            name = name.removeprefix("file:").partition("?")[0]
        if name != ":memory:" and (path := get_absolute_path(name)):
            self._record_access("read", path)
            if not self._writer.buffered:  # In the test runner, the DatabaseTracker records each table.
                self._record_write(path)

    def _handle_check(self, name: Any, function_name: str) -> None:
        path = get_absolute_path(name)
        if path is None or not (path in self._written_paths or self._project.resolve_path(path)):
            return
        caller = sys._getframe(1).f_back
        if caller is not None and caller.f_code.co_name in ("stat", "lstat"):  # Of pathlib.
            caller = caller.f_back
        is_existence_check = caller and caller.f_code.co_name in EXISTENCE_CHECKS + EXISTENCE_CHECKS_OF_PATH
        if function_name != "access" and path.endswith(MODULE_SUFFIXES):
            self._record_access("exists", path)  # linecache and inspect check the modules of every traceback.
        else:
            # A check of a file that was read before may be validating a cache of its content.
            self._record_access("exists" if is_existence_check and path not in self._read_paths else "read", path)

    def _record_access(self, kind: str, path: str | None) -> None:
        is_project_path = path is not None and self._project.resolve_path(path) is not None
        if path is None or not (is_project_path or path in self._written_paths):
            return
        frame, writer = sys._getframe(1), self._writer
        if (kind, path) in writer.current.reported and not self._caches.active_threads:
            return
        if is_called_by_tool(frame):
            return
        writer.report(writer.current, "state-read", f"file:{path}/" if kind == "list" else f"file:{path}")
        if not is_project_path:
            return
        if kind == "read":
            self._read_paths.add(path)
        is_first_access = (kind, path) not in writer.current.reported
        for scope in (writer.current, *self._caches.find_active_scopes()):
            writer.report(scope, kind, path)
        if is_first_access and (library_frame := self._project.find_library_caller(frame)):
            self._libraries.record_file_access(kind, path, library_frame)

    def _record_write(self, path: str) -> None:
        if path.startswith(("/dev/", self._writer.directory)) or is_called_by_tool(sys._getframe(1)):
            return
        if self._writer.buffered:
            self._pending_writes.setdefault(self._writer.current, {}).setdefault(path, get_file_version(path))
        else:
            self._report_write(self._writer.current, path, is_listing_changed=False)

    def _report_writes(self, scope: Scope) -> None:
        """A file that `scope` created and deleted again is no state."""
        for path, old_version in self._pending_writes.pop(scope, {}).items():
            new_version = get_file_version(path)
            if new_version != old_version:
                self._report_write(scope, path, is_listing_changed=None in (old_version, new_version))

    def _report_write(self, scope: Scope, path: str, is_listing_changed: bool) -> None:
        self._written_paths.add(path)
        self._writer.report(scope, "state-write", f"file:{path}")
        if is_listing_changed:
            self._writer.report(scope, "state-write", f"file:{path.rpartition('/')[0]}/")


def is_import_system(depth: int) -> bool:
    """Whether the frame that is `depth` above this function belongs to importlib."""
    caller = sys._getframe(depth - 1).f_back
    return caller is None or caller.f_code.co_filename.startswith("<frozen importlib.")
