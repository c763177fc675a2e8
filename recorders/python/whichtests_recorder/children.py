"""The processes that each scope starts. A Python child records itself, under a label made from its pid."""

from __future__ import annotations

import os
import posix
import sys

from .events import format_process_label
from .patches import copy_function_metadata
from .project import RECORDER, is_called_by_tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from .events import EventWriter
    from .patches import ModulePatcher

SEARCH_DIRECTORY = os.path.dirname(RECORDER.rstrip("/"))
UNKNOWN_PID = 0
# The positions of these parameters in Popen._execute_child(), after `args`.
DIRECTORY, ENVIRONMENT, SHELL = 4, 5, 8


def is_running(pid: int) -> bool:
    try:
        posix.kill(pid, 0)
    except OSError:
        return False
    return True


class ChildProcessTracker:
    def __init__(self, writer: EventWriter, patcher: ModulePatcher) -> None:
        self.variables = {name: value for name, value in os.environ.items() if name.startswith("WHICHTESTS_")}
        self._writer = writer
        self._running_pids: list[int] = []
        patcher.add_patch("subprocess", self._patch_subprocess)
        patcher.add_patch("multiprocessing.process", self._patch_multiprocessing)

    def get_audit_handlers(self) -> dict[str, Callable[..., None]]:
        def handle_system(command: Any) -> None:
            self._record_spawn(UNKNOWN_PID, None, ["sh", "-c", os.fsdecode(command)])

        def handle_exec(_path: Any, arguments: Any, _environment: Any) -> None:
            if sys._getframe(2).f_globals.get("__name__") != "subprocess":
                self._record_spawn(UNKNOWN_PID, None, list(map(os.fsdecode, arguments)))

        return {"os.system": handle_system, "os.exec": handle_exec, "os.posix_spawn": handle_exec}

    def use_running_children(self) -> None:
        """A server or a pool that is still running may work for the current scope too."""
        self._running_pids = [pid for pid in self._running_pids if is_running(pid)]
        for pid in self._running_pids:
            self._writer.use(self._writer.current, self._writer.get_scope(format_process_label(pid)))

    def _record_spawn(self, pid: int, directory: Any, command_line: list[str]) -> None:
        if is_called_by_tool(sys._getframe(1)):
            return
        working_directory = os.path.abspath(os.fsdecode(directory or "."))
        self._writer.emit(
            "spawn", self._writer.current.label, format_process_label(pid), working_directory, *command_line
        )
        self._writer.flush()
        if pid != UNKNOWN_PID:
            self._running_pids.append(pid)

    def _add_recorder_variables(
        self, environment: Mapping[Any, Any] | None, command_line: list[str]
    ) -> Mapping[Any, Any] | None:
        """Restores the recorder's variables in `environment`, unless it was built for a non-Python program."""
        variables = os.environ if environment is None else environment
        search_path = os.fsdecode(variables.get("PYTHONPATH", ""))
        is_python = bool(command_line) and command_line[0].rpartition("/")[2].startswith("python")
        if SEARCH_DIRECTORY in search_path and "WHICHTESTS_EVENTS" in variables:
            return environment
        if not is_python and "WHICHTESTS_EVENTS" not in variables:
            return environment
        return {
            **self.variables,
            **variables,
            "PYTHONPATH": os.pathsep.join(filter(None, [SEARCH_DIRECTORY, search_path])),
        }

    def _patch_subprocess(self, subprocess: Any) -> None:
        original = subprocess.Popen._execute_child

        def execute_child(process: Any, command: Any, *others: Any) -> None:
            __tracebackhide__ = True
            is_single = isinstance(command, (str, bytes, os.PathLike))
            command = command if is_single else list(command)
            command_line = list(map(os.fsdecode, [command] if is_single else command))
            arguments = list(others)
            arguments[ENVIRONMENT] = self._add_recorder_variables(others[ENVIRONMENT], command_line)
            original(process, command, *arguments)
            self._record_spawn(
                process.pid, others[DIRECTORY], ["sh", "-c", *command_line] if others[SHELL] else command_line
            )

        subprocess.Popen._execute_child = copy_function_metadata(execute_child, original)

    def _patch_multiprocessing(self, module: Any) -> None:
        original = module.BaseProcess.start

        def start(process: Any) -> None:
            __tracebackhide__ = True
            original(process)
            self._running_pids.append(process.pid)
            self._writer.use(self._writer.current, self._writer.get_scope(format_process_label(process.pid)))

        module.BaseProcess.start = copy_function_metadata(start, original)
