"""Reports calls through a profile function, for Python 3.9 to 3.11. The trace function stays free for other tools."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType

    from .calls import CallTracker
    from .events import EventWriter
    from .libraries import LibraryCacheTracker
    from .patches import ModulePatcher

    CodeKey = tuple[str, int, str]


class ProfileBackend:
    def __init__(self, writer: EventWriter, patcher: ModulePatcher) -> None:
        self._writer = writer
        self._patcher = patcher
        self._handlers: dict[CodeKey, Callable[[CodeType], bool] | None] = {}
        self._disabled: set[CodeKey] = set()
        self._ignored_files: set[str] = set()
        self._watched_files: set[str] = set()

    def start(self, calls: CallTracker, libraries: LibraryCacheTracker) -> None:
        self._calls, self._libraries = calls, libraries
        disabled, ignored_files, importing = self._disabled, self._ignored_files, calls.importing

        def profile(frame: FrameType, event: str, _argument: object) -> None:
            if event == "call":
                # Reading f_code is an audit event, which is slow enough to avoid for library modules.
                if frame.f_globals.get("__file__") not in ignored_files:
                    code = frame.f_code
                    key = (code.co_filename, code.co_firstlineno, code.co_name)
                    if key not in disabled:
                        self._handle_call(key, code, frame)
            elif importing and event == "return" and frame.f_code.co_name == "<module>":
                calls.end_module(frame.f_code)

        self._profile = profile
        self._patcher.add_patch("threading", lambda threading: threading.setprofile(profile))
        self._writer.before_switch.append(self._check_profile_function)
        sys.setprofile(profile)

    def watch_code(self, code: CodeType) -> None:
        self._watched_files.add(code.co_filename)
        self.watch_files()

    def watch_files(self) -> None:
        self._ignored_files.clear()
        self._disabled.clear()

    def enable_events(self) -> None:
        self._disabled.clear()

    def _handle_call(self, key: CodeKey, code: CodeType, frame: FrameType) -> None:
        handler: Callable[[CodeType], bool] | None = None
        if self._calls.is_project_code(code, frame):
            if key not in self._handlers or code.co_name == "<module>":
                self._handlers[key] = self._calls.register_code(code, frame)
            handler = self._handlers[key]
        elif code.co_filename in self._watched_files or self._libraries.is_watched(code.co_filename):
            handler = self._libraries.record_call
        else:
            self._ignored_files.add(code.co_filename)
        if code.co_name != "<module>" and (handler is None or handler(code)):
            self._disabled.add(key)

    def _check_profile_function(self) -> None:
        """A profiler replaces the profile function, and an exception in it, such as RecursionError, removes it."""
        if sys.getprofile() is not self._profile:
            self._writer.report(self._writer.current, "blind")
            if sys.getprofile() is None:
                sys.setprofile(self._profile)
