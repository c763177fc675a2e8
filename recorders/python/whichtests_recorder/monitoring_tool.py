"""The recorder's sys.monitoring tools. They move to another tool id when the program claims theirs."""

from __future__ import annotations

import sys

from .patches import copy_function_metadata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# 0, 1 and 2 are reserved for debuggers, coverage tools and profilers. Hypothesis uses 3.
PREFERRED_TOOL_IDS = (4, 5, 3, 0, 2, 1)


class MonitoringTool:
    def __init__(self, callbacks: dict[int, Callable[..., Any]], global_events: int) -> None:
        self._monitoring: Any = vars(sys)["monitoring"]
        self._callbacks = callbacks
        self._global_events = global_events
        self._local_events: dict[int, tuple[CodeType, int]] = {}
        self._get_tool = self._monitoring.get_tool
        self._use_tool_id = self._monitoring.use_tool_id
        self.tool_id = self._find_free_id()
        self._attach()
        self._hide_tool_id()

    def set_local_events(self, code: CodeType, events: int) -> None:
        self._local_events[id(code)] = (code, events)
        self._monitoring.set_local_events(self.tool_id, code, events)

    def restart_events(self, codes: list[CodeType], events: int) -> None:
        """Like sys.monitoring.restart_events(), but only for `codes`, and not for other tools."""
        set_local_events, tool_id = self._monitoring.set_local_events, self.tool_id
        for code in codes:
            set_local_events(tool_id, code, 0)
            set_local_events(tool_id, code, events)

    def _find_free_id(self) -> int:
        for tool_id in PREFERRED_TOOL_IDS:
            if get_real_tool(tool_id) is None:
                return tool_id
        raise ValueError("all sys.monitoring tool ids are in use, two of them by whichtests")

    def _attach(self) -> None:
        self._use_tool_id(self.tool_id, "whichtests")
        self._configure(is_enabled=True)

    def _configure(self, is_enabled: bool) -> None:
        for event, callback in self._callbacks.items():
            self._monitoring.register_callback(self.tool_id, event, callback if is_enabled else None)
        self._monitoring.set_events(self.tool_id, self._global_events if is_enabled else 0)
        for code, events in list(self._local_events.values()):
            self._monitoring.set_local_events(self.tool_id, code, events if is_enabled else 0)

    def _hide_tool_id(self) -> None:
        def get_tool(tool_id: int, /) -> Any:
            return None if tool_id == self.tool_id else self._get_tool(tool_id)

        def use_tool_id(tool_id: int, name: str, /) -> None:
            if tool_id == self.tool_id:
                free_id = self._find_free_id()
                self._configure(is_enabled=False)
                self._monitoring.free_tool_id(tool_id)
                self.tool_id = free_id
                self._attach()
            self._use_tool_id(tool_id, name)

        self._monitoring.get_tool = copy_function_metadata(get_tool, self._get_tool)
        self._monitoring.use_tool_id = copy_function_metadata(use_tool_id, self._use_tool_id)


get_real_tool: Any = getattr(vars(sys).get("monitoring"), "get_tool", None)
