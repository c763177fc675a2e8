"""Records what a Python process runs and reads, as the events that src/recording/events.h describes.

Every Python process of a run starts this, so it imports only modules that the interpreter has already loaded: a
program must not find modules that it did not import. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys

from .caches import CacheTracker
from .calls import CallTracker
from .children import ChildProcessTracker
from .classes import ClassTracker
from .events import EventWriter
from .files import FileTracker
from .imports import ImportTracker
from .libraries import LibraryCacheTracker
from .monitoring import MonitoringBackend
from .packages import PackageTracker
from .patches import ModulePatcher
from .profiling import ProfileBackend
from .project import Project
from .variables import VariableTracker


class Recorder:
    def __init__(self) -> None:
        project = Project(os.environ["WHICHTESTS_ROOT"], os.environ.get("WHICHTESTS_PACKAGES", "").split())
        writer = EventWriter(os.environ["WHICHTESTS_EVENTS"], os.environ.get("WHICHTESTS_SCOPE"))
        patcher = ModulePatcher()
        backend = MonitoringBackend() if sys.version_info >= (3, 12) else ProfileBackend(writer, patcher)
        caches = CacheTracker(writer, patcher)
        packages = PackageTracker(writer, project)
        libraries = LibraryCacheTracker(writer, project, backend, packages, caches)
        classes = ClassTracker(writer, project, libraries)
        self.project, self.writer, self.patcher, self.caches = project, writer, patcher, caches
        self.imports = ImportTracker(writer, project, patcher, packages, libraries, classes)
        self.calls = CallTracker(writer, project, backend, self.imports, caches, classes)
        self.children = ChildProcessTracker(writer, patcher)
        FileTracker(writer, project, caches, libraries, self.children)
        VariableTracker(writer, project, caches, packages)
        backend.start(self.calls, libraries)


recorder: Recorder | None = None


def start() -> Recorder:
    global recorder
    if recorder is None:
        recorder = Recorder()
        if os.environ.get("WHICHTESTS_RUNNER") == "unittest" and not os.environ.get("WHICHTESTS_SCOPE"):
            from . import unittest_plugin

            unittest_plugin.install(recorder)
    return recorder
