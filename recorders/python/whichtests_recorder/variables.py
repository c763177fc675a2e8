"""Records the environment variables that each scope reads."""

from __future__ import annotations

import os
import sys

from .patches import copy_function_metadata
from .project import is_called_by_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .caches import CacheTracker
    from .events import EventWriter
    from .packages import PackageTracker
    from .project import Project

ALL_NAMES = "*"  # The set of names, on which an iteration depends.
# The interpreter, the C library or the test runner reads these, which os.environ does not show.
START_UP_VARIABLES = (
    "LANG LC_ALL LC_CTYPE PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_PLUGINS PYTHONDEVMODE PYTHONHASHSEED PYTHONHOME "
    "PYTHONINTMAXSTRDIGITS PYTHONIOENCODING PYTHONNOUSERSITE PYTHONOPTIMIZE PYTHONPATH PYTHONSAFEPATH PYTHONUTF8 "
    "PYTHONWARNDEFAULTENCODING PYTHONWARNINGS PYTHON_GIL PYTHON_LAZY_IMPORTS TZ"
)
# These copy the environment only to restore it or to pass it on.
COPYING_MODULES = ("unittest.mock", "subprocess")
MAPPING_MODULES = ("os", "collections.abc", "_collections_abc")


class VariableTracker:
    def __init__(self, writer: EventWriter, project: Project, caches: CacheTracker, packages: PackageTracker) -> None:
        self._writer = writer
        self._project = project
        self._caches = caches
        self._packages = packages
        for name in START_UP_VARIABLES.split():
            writer.report(writer.base, "variable", name)
        self._patch_method("__getitem__", self._record_read)
        self._patch_method("__iter__", lambda: self._record_read(ALL_NAMES))
        self._patch_method("__setitem__", self._record_write)
        self._patch_method("__delitem__", self._record_write)

    @staticmethod
    def _patch_method(name: str, record: Callable[..., None]) -> None:
        original = getattr(type(os.environ), name)

        def method(environment: Any, *arguments: Any) -> Any:
            __tracebackhide__ = True
            record(*arguments[:1])
            return original(environment, *arguments)

        setattr(type(os.environ), name, copy_function_metadata(method, original))

    def _record_write(self, name: object) -> None:
        if isinstance(name, (str, bytes)):
            self._writer.current.reported.add(("assigned", os.fsdecode(name)))

    def _record_read(self, key: object) -> None:
        name = key.decode(errors="surrogateescape") if isinstance(key, bytes) else key
        scope = self._writer.current
        if not isinstance(name, str) or name.startswith("WHICHTESTS_") or ("assigned", name) in scope.reported:
            return
        frame: Any = sys._getframe(2)
        while frame.f_back and (frame.f_globals is globals() or frame.f_globals.get("__name__") in MAPPING_MODULES):
            frame = frame.f_back
        if frame.f_globals.get("__name__") in COPYING_MODULES or is_called_by_tool(frame):
            return
        for reader in (scope, *self._caches.find_active_scopes()):
            self._writer.report(reader, "variable", name)
        # A library may store the value for all of its users.
        library_frame = self._project.find_library_caller(frame)
        if library_frame and (package := self._packages.find_package_scope(library_frame.f_globals.get("__name__"))):
            self._writer.report(package, "variable", name)
