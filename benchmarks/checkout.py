"""A checkout in which a study runs git, whichtests and test commands."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import PROGRAM


@dataclass
class Timing:
    status: int
    wall: float
    cpu: float


@dataclass
class SuiteRun:
    seconds: dict[str, float]
    failed: list[str]
    timing: Timing


def get_children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def get_output(self, *arguments: str | Path) -> str:
        return subprocess.run(arguments, cwd=self.root, stdout=subprocess.PIPE, text=True, check=True).stdout

    def git(self, *arguments: str) -> str:
        return self.get_output("git", *arguments).strip()

    def query_json(self, *arguments: str) -> Any:
        return json.loads(self.get_output(PROGRAM, *arguments, "--format", "json"))

    def switch(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)

    @contextlib.contextmanager
    def apply_edits(self, path: str, edit: Callable[[str], str]) -> Iterator[None]:
        """Edits a file for a while. Each version gets a second of its own, which Python's bytecode cache needs."""
        file = self.root / path

        def write(content: bytes) -> None:
            moment = max(time.time(), file.stat().st_mtime + 1)
            file.write_bytes(content)
            os.utime(file, (moment, moment))

        original = file.read_bytes()
        write(edit(original.decode("latin-1")).encode("latin-1"))
        try:
            yield
        finally:
            write(original)

    @contextlib.contextmanager
    def borrow_checkout(self) -> Iterator[None]:
        """Refuses a checkout with edits, and puts its HEAD back afterwards."""
        if self.git("status", "--porcelain", "--untracked-files=no"):
            raise SystemExit(f"{self.root} has edits, which the study would overwrite. Commit or stash them.")
        start = self.git("branch", "--show-current") or self.git("rev-parse", "HEAD")
        try:
            yield
        finally:
            self.git("checkout", "--quiet", "--force", start)

    def time_command(self, arguments: Sequence[str], limit: float = 3600) -> Timing:
        """Runs a command silently. Past the limit it is killed with its children, and has a negative status."""
        wall, cpu = time.monotonic(), get_children_cpu()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(arguments, cwd=self.root, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0)
        try:
            process.wait(limit)
        except subprocess.TimeoutExpired:
            pass
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        return Timing(process.wait(), time.monotonic() - wall, get_children_cpu() - cpu)

    def run_suite(self, command: Sequence[str], *options: str, limit: float = 3600) -> SuiteRun:
        """Runs a test command through `whichtests run`."""
        with tempfile.TemporaryDirectory() as directory:
            report = Path(directory, "run.json")
            timing = self.time_command([str(PROGRAM), "run", *options, "--output", str(report), "--", *command], limit)
            tests = json.loads(report.read_text())["tests"] if report.exists() else []
        failed = [test["id"] for test in tests if test["outcome"] == "failed"]
        return SuiteRun({test["id"]: test["seconds"] for test in tests}, failed, timing)
