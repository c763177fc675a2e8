"""What the pytest and unittest plugins share: the plan, and the beginning and end of a test."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from .databases import DatabaseTracker
from .state import StateTracker

if TYPE_CHECKING:
    from . import Recorder
    from .events import Scope

UNESCAPED = {"t": "\t", "n": "\n", "r": "\r"}


def parse_fields(line: str) -> list[str]:
    fields = line.split("\t")
    if "\\" not in line:
        return fields
    return [re.sub(r"\\(.)", lambda match: UNESCAPED.get(match[1], match[1]), field) for field in fields]


class Suite:
    """Makes this process the test runner of the run."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.writer = recorder.writer
        self.ranks: dict[str, int] = {}
        self._file_ranks: dict[str, int] = {}
        self.skipped: set[str] = set()
        self.skipped_files: set[str] = set()
        self.runs_unknown = True
        self.keeps_order = False
        self.fail_fast = False
        self.state = recorder.calls.state = StateTracker(recorder.writer, recorder.caches)
        self._has_begun = False
        DatabaseTracker(recorder.writer, recorder.patcher)
        with open(os.environ["WHICHTESTS_PLAN"], encoding="utf-8", errors="surrogateescape", newline="\n") as plan:
            for line in plan:
                self._apply_plan_record(*parse_fields(line.removesuffix("\n")))
        self.writer.buffered = True
        self.writer.emit("use", "process", self.writer.base.label)

    def _apply_plan_record(self, kind: str, *fields: str) -> None:
        if kind == "first":
            self.ranks.setdefault(fields[0], len(self.ranks))
            self._file_ranks.setdefault(fields[1], self.ranks[fields[0]])
        elif kind == "skip":
            self.skipped.add(fields[0])
        elif kind == "settled":
            self.skipped_files.add(fields[0])
        elif kind == "keep-order":
            self.keeps_order = True
        elif kind == "unknown":
            self.runs_unknown = False
        elif kind == "fail-fast":
            self.fail_fast = True

    def should_run(self, test: str) -> bool:
        return test in self.ranks or (self.runs_unknown and test not in self.skipped)

    def get_rank(self, test: str) -> int:
        """A test that is absent from the plan gets the lowest rank of its file."""
        return self.ranks.get(test, self._file_ranks.get(test.partition("::")[0], len(self.ranks)))

    def claim_children(self) -> None:
        """From here on a child process is part of a test, and not another runner that should follow the plan."""
        os.environ["WHICHTESTS_SCOPE"] = self.recorder.children.variables["WHICHTESTS_SCOPE"] = "child processes"

    def report_omitted_tests(self) -> None:
        """Tells the adapter that the plain command would have found tests, even if this process runs none."""
        with open(f"{self.writer.directory}/omitted", "w"):
            pass

    def begin(self, test: str, function_name: str) -> Scope:
        if not self._has_begun:
            self._has_begun = True
            self.state.reset_baseline()
        self.state.test_function_name = function_name
        scope = self.writer.get_scope(f"test:{test}")
        self.writer.emit("start", test)
        self.writer.flush()
        self.recorder.caches.begin_test()
        self.writer.enter(scope)
        self.recorder.children.use_running_children()
        return scope

    def end(self, scope: Scope, outcome: str, seconds: float) -> None:
        self.writer.leave(scope)
        self.writer.flush(f"end\t{scope.field.removeprefix('test:')}\t{outcome}\t{seconds:.6f}\n")
