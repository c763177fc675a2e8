"""Reports calls through sys.monitoring, from Python 3.12."""

from __future__ import annotations

import sys

from .monitoring_tool import MonitoringTool
from .patches import get_identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .calls import CallTracker
    from .libraries import LibraryCacheTracker


class MonitoringBackend:
    """One tool sees the first call of all code. The other sees later calls, of project and watched code only."""

    def __init__(self) -> None:
        monitoring: Any = vars(sys)["monitoring"]
        self._disable = monitoring.DISABLE
        self._events = monitoring.events
        self._call_events = self._events.PY_START | self._events.PY_RESUME
        self._handlers: dict[int, Callable[[CodeType], bool]] = {}  # By the identity of the code.
        self._disabled: list[CodeType] = []
        self._library_code: dict[str, list[CodeType]] = {}  # By file name.

    def start(self, calls: CallTracker, libraries: LibraryCacheTracker) -> None:
        self._calls, self._libraries, events = calls, libraries, self._events
        callbacks = {events.PY_START: self._handle_call, events.PY_RESUME: self._handle_call}
        self._call_tool = MonitoringTool({**callbacks, events.PY_RETURN: calls.end_module}, 0)
        MonitoringTool({events.PY_START: self._handle_first_call}, events.PY_START)

    def watch_code(self, code: CodeType) -> None:
        """Passes the calls of the library function `code` to the LibraryCacheTracker."""
        self._handlers[get_identity(code)] = self._libraries.record_call
        self._call_tool.set_local_events(code, 0)
        self._call_tool.set_local_events(code, self._call_events)

    def watch_files(self) -> None:
        """Watches all functions of the files for which LibraryCacheTracker.is_watched() has become true."""
        for file_name in list(filter(self._libraries.is_watched, list(self._library_code))):
            for code in self._library_code.pop(file_name, ()):
                self.watch_code(code)

    def enable_events(self) -> None:
        disabled, self._disabled = self._disabled, []
        self._call_tool.restart_events(disabled, self._call_events)

    def _handle_first_call(self, code: CodeType, _offset: int) -> Any:
        file_name = code.co_filename
        if file_name in self._library_code:
            self._library_code[file_name].append(code)
        elif get_identity(code) not in self._handlers:  # Another tool can restart all events.
            self._register_code(code, sys._getframe(1))
        return self._disable

    def _register_code(self, code: CodeType, frame: FrameType) -> None:
        if self._calls.is_project_code(code, frame):
            handler = self._calls.register_code(code, frame)
        elif self._libraries.is_watched(code.co_filename):
            handler = self._libraries.record_call
        else:
            self._library_code[code.co_filename] = [code]
            return
        if handler is not None:
            self._handlers[get_identity(code)] = handler
            self._call_tool.set_local_events(code, self._call_events)
            handler(code)
        elif code.co_name == "<module>":
            self._call_tool.set_local_events(code, self._events.PY_RETURN)

    def _handle_call(self, code: CodeType, _offset: int) -> Any:
        if not self._handlers[get_identity(code)](code):
            return None
        self._disabled.append(code)
        return self._disable
