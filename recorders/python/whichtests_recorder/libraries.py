"""Libraries cache the files and modules that they load, so later scopes that enter the same code depend on them."""

from __future__ import annotations

import sys

from .patches import get_identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .caches import CacheTracker
    from .events import EventWriter, Scope
    from .monitoring import MonitoringBackend
    from .packages import PackageTracker
    from .profiling import ProfileBackend
    from .project import Project


def get_string_arguments(code: CodeType, frame: FrameType) -> list[str]:
    values = map(frame.f_locals.get, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    return [str.__str__(value) for value in values if issubclass(type(value), str)]


def make_argument_filter(key: str) -> Callable[[FrameType], bool]:
    return lambda frame: key in get_string_arguments(frame.f_code, frame)


class LibraryCacheTracker:
    """Any library function that was on the stack during a load may hold the cache.

    A function that received the file's name is *keyed*: only calls with that name count. Every call of a function
    above it counts, until that function is seen to pass a repeated request on, which shows that it has no cache.
    """

    def __init__(
        self,
        writer: EventWriter,
        project: Project,
        backend: MonitoringBackend | ProfileBackend,
        packages: PackageTracker,
        caches: CacheTracker,
    ) -> None:
        self._writer = writer
        self._project = project
        self._backend = backend
        self._packages = packages
        self._caches = caches
        # Each maps to the scopes that a call depends on, in a dict that serves as an ordered set. An int is
        # the identity of a code object.
        self._by_location: dict[str, dict[Scope, None]] = {}  # By file or directory.
        self._by_importer: dict[int, dict[Scope, None]] = {}
        self._by_reader: dict[int, dict[Scope, None]] = {}
        self._by_key: dict[int, dict[str, dict[Scope, None]]] = {}
        self._uncached: set[int] = set()
        self._first_users: dict[Scope, Scope] = {}

    def is_watched(self, file_name: str) -> bool:
        return file_name in self._by_location or file_name.rpartition("/")[0] in self._by_location

    def watch_location(self, location: str, dependency: Scope) -> None:
        """Makes each later scope that runs code of the file or directory `location` use `dependency`."""
        is_new = location not in self._by_location
        self._by_location.setdefault(location, {})[dependency] = None
        if is_new:
            self._backend.watch_files()

    def record_import(self, dependency: Scope, frame: FrameType) -> None:
        """`frame` is the library code that imported a module. Any function of its file may use the stored result."""
        if not self._writer.is_starting():
            self.watch_location(frame.f_code.co_filename, dependency)
            for caller in self._project.list_library_frames(frame):
                self._watch_caller(self._by_importer, caller, dependency)

    def record_file_access(self, kind: str, path: str, frame: FrameType) -> None:
        """`frame` is the library code that accessed `path`, and `kind` is the event."""
        if self._writer.is_starting():
            return
        dependency = self._writer.get_scope(f"a library's cache of {self._project.get_relative_path(path) or '.'}")
        self._writer.report(dependency, kind, path)
        frames = self._project.list_library_frames(frame)
        if self._first_users.setdefault(dependency, self._writer.current) is not self._writer.current:
            self._mark_uncached(frames)
        callers = frames
        for index, caller in enumerate(frames):
            code = caller.f_code
            for key in get_string_arguments(code, caller):
                if key and (path == key or path.endswith("/" + key.lstrip("/"))):
                    if get_identity(code) not in self._by_key:
                        self._backend.watch_code(code)
                    self._by_key.setdefault(get_identity(code), {}).setdefault(key, {})[dependency] = None
                    if callers is frames and kind == "read":
                        # The library may compile the content with callbacks of the project, such as template tags.
                        self._caches.add_running_cache(code, dependency, make_argument_filter(key))
                        self._backend.enable_events()
                    callers = frames[index + 1 :]
        for caller in callers:
            if get_identity(caller.f_code) not in self._uncached:
                self._watch_caller(self._by_reader, caller, dependency)

    def record_call(self, code: CodeType) -> bool:
        """Returns whether the events of `code` can be disabled for the current scope."""
        scope, use, file_name = self._writer.current, self._writer.use, code.co_filename
        identity = get_identity(code)
        if file_name not in scope.reported:
            scope.reported.add(file_name)
            for location in (file_name, file_name.rpartition("/")[0]):
                for dependency in tuple(self._by_location.get(location, ())):
                    use(scope, dependency)
        for dependency in (*self._by_importer.get(identity, ()), *self._by_reader.get(identity, ())):
            use(scope, dependency)
        dependencies_by_key = self._by_key.get(identity)
        if dependencies_by_key is None:
            return True
        frame: Any = sys._getframe(1)
        while frame.f_code is not code:
            frame = frame.f_back
        for key in get_string_arguments(code, frame):
            for dependency in tuple(dependencies_by_key.get(key, ())):
                if self._first_users[dependency] is not scope and dependency not in scope.reported:
                    self._mark_uncached(self._project.list_library_frames(frame))
                use(scope, dependency)
        return False

    def _watch_caller(self, table: dict[int, dict[Scope, None]], frame: FrameType, dependency: Scope) -> None:
        code = frame.f_code
        if code.co_name == "<module>":
            if package := self._packages.find_package_scope(frame.f_globals.get("__name__")):
                self._writer.use(package, dependency)
            return
        if get_identity(code) not in table:
            self._backend.watch_code(code)
        table.setdefault(get_identity(code), {})[dependency] = None

    def _mark_uncached(self, frames: list[FrameType]) -> None:
        for frame in frames:
            self._uncached.add(get_identity(frame.f_code))
            self._by_reader.pop(get_identity(frame.f_code), None)
