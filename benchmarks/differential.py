"""Makes random edits in a checkout, and compares `whichtests run` with the plain test command after each.

    differential.py CHECKOUT [--edits N] [--seed N] [--chain N] [--kinds KIND,...] -- TEST_COMMAND...

The suite must pass at HEAD. Each test's outcome under the plain command is taken from `run --all --no-record`. The
exit status is 1 if any comparison differs. The checkout's own store is not used. Edited code can do anything,
such as contact a service that a test used to mock, so run this in a container without a network.
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from unittest import mock

from checkout import Checkout, SuiteRun
from random_edits import Edit, EditGenerator
from timing import PROGRAM

FAULT_KINDS = ("missed verdict", "skipped failing test", "false failure", "changed by recording")


@dataclass
class Comparison:
    kind: str
    edits: list[str]  # Each step since the suite was recorded.
    is_breaking: bool
    faults: dict[str, list[str]]  # The tests concerned, by fault kind.
    selected_share: float  # Of the test time at HEAD.


class DifferentialStudy:
    def __init__(self, checkout: Checkout, command: list[str], directory: Path) -> None:
        self._checkout = checkout
        self._command = command
        self._store, self._initial_store = directory / "store", directory / "initial"
        self._last_second = 0.0
        self._timeout = 3600.0
        self._baseline = self._run_whichtests("--all")
        if self._baseline.timing.status != 0 or not self._baseline.seconds:
            raise SystemExit(f"The suite must pass at HEAD. Check: {PROGRAM} run --all -- {' '.join(command)}")
        self._timeout = 60 + 5 * self._baseline.timing.wall
        shutil.copytree(self._store, self._initial_store)

    def run_chain(self, generator: EditGenerator, kinds: list[str], length: int) -> Iterator[Comparison]:
        """Accumulates `length` edits in one store. A breaking edit is undone before the next edit."""
        shutil.rmtree(self._store)
        shutil.copytree(self._initial_store, self._store)
        steps: list[str] = []
        with contextlib.ExitStack() as kept_edits:
            for _ in range(length):
                edit = generator.generate_edit(kinds)
                steps.append(edit.description)
                with contextlib.ExitStack() as current_edit:
                    current_edit.enter_context(self._apply_edit(edit))
                    if length > 1 and generator.random.random() < 0.5:
                        steps.append("partial run")
                        self._run_whichtests("--budget", f"{generator.random.randint(1, 50)}%")
                    comparison = self._compare_runs(edit.kind, steps)
                    if comparison is not None:
                        yield comparison
                    if comparison is not None and not comparison.is_breaking:
                        kept_edits.push(current_edit.pop_all())
                    else:
                        steps.append("undo")

    def _run_whichtests(self, *options: str) -> SuiteRun:
        return self._checkout.run_suite(self._command, "--store", str(self._store), *options, limit=self._timeout)

    def _compare_runs(self, kind: str, steps: list[str]) -> Comparison | None:
        """Returns None if the edit makes the suite exceed the timeout."""
        selected = self._run_whichtests()
        plain_status = self._checkout.time_command(self._command, self._timeout).status
        if plain_status < 0:
            return None
        complete = None
        if plain_status:
            has_run_all = selected.seconds.keys() >= self._baseline.seconds.keys()
            complete = selected if has_run_all else self._run_whichtests("--all", "--no-record")
        expected_failures = set(complete.failed if complete else ())
        faults: dict[str, list[str]] = {}
        if complete and complete.timing.status == 0:
            faults["changed by recording"] = []
        if plain_status and selected.timing.status == 0:
            faults["missed verdict"] = sorted(expected_failures)
        # An id that is a file's path stands for a file that failed to load.
        if skipped := {test for test in expected_failures - set(selected.failed) if not self._is_file(test)}:
            faults["skipped failing test"] = sorted(skipped)
        # A runner that fails to load a file may stop before any test, and then has no outcomes to compare.
        unexpected = set(selected.failed) - expected_failures
        if complete:
            unexpected &= {test for test, seconds in complete.seconds.items() if seconds > 0}
        if unexpected or (selected.timing.status and not plain_status):
            faults["false failure"] = sorted(unexpected)
        seconds = self._baseline.seconds
        share = sum(seconds.get(test, 0) for test in selected.seconds) / (sum(seconds.values()) or 1)
        return Comparison(kind, list(steps), plain_status != 0, faults, share)

    def _is_file(self, test_id: str) -> bool:
        return os.path.isfile(self._checkout.root / test_id)

    @contextlib.contextmanager
    def _apply_edit(self, edit: Edit) -> Iterator[None]:
        originals = {path: (self._checkout.root / path).read_bytes().decode("latin-1") for path in edit.files}
        modes = {path: (self._checkout.root / path).stat().st_mode for path in edit.files}
        try:
            self._write_files(edit.files)
            if edit.commands:
                subprocess.run(edit.commands[0], shell=True, cwd=self._checkout.root, check=True)
            with mock.patch.dict(os.environ, edit.variables):
                yield
        finally:
            self._write_files(dict(originals))
            for path, mode in modes.items():
                (self._checkout.root / path).chmod(mode)
            if edit.commands:
                subprocess.run(edit.commands[1], shell=True, cwd=self._checkout.root, check=True)

    def _write_files(self, files: dict[str, str | None]) -> None:
        """Each version gets a later second, so that the plain command never uses stale bytecode or build output."""
        self._last_second = max(time.time(), self._last_second + 1)
        for path, text in files.items():
            file = self._checkout.root / path
            if text is None:
                file.unlink()
            else:
                file.write_bytes(text.encode("latin-1"))
                os.utime(file, (self._last_second, self._last_second))


def print_summary(comparisons: list[Comparison]) -> None:
    print(f"{'kind':14} {'breaking':>8} {'harmless':>8} {'selected':>8}  faults")
    for kind in [*sorted({comparison.kind for comparison in comparisons}), "all"]:
        group = [comparison for comparison in comparisons if kind in (comparison.kind, "all")]
        breaking_count = sum(comparison.is_breaking for comparison in group)
        share = sum(comparison.selected_share for comparison in group) / max(1, len(group))
        counts = Counter(fault for comparison in group for fault in comparison.faults)
        faults = ", ".join(f"{fault}: {counts[fault]}" for fault in FAULT_KINDS if counts[fault]) or "none"
        print(f"{kind:14} {breaking_count:8} {len(group) - breaking_count:8} {share:8.0%}  {faults}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--edits", type=int, default=50, help="the number of edits")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chain", type=int, default=1, help="the number of edits that share a store and accumulate")
    parser.add_argument("--kinds", type=lambda text: text.split(","), help="the kinds of edits; by default all")
    parser.add_argument(
        "--package",
        nargs=2,
        action="append",
        default=[],
        metavar=("CHANGE", "UNDO"),
        help="shell commands that install another version of a package, and the original one",
    )
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="paths that are never edited")
    parser.add_argument("--output", type=Path, help="a file for one line of JSON per comparison")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    if min(arguments.edits, arguments.chain) < 1:
        parser.error("--edits and --chain must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the edits are undone.
    checkout = Checkout(arguments.checkout)
    comparisons: list[Comparison] = []
    with checkout.borrow_checkout(), tempfile.TemporaryDirectory() as directory:
        package_commands = [tuple(pair) for pair in arguments.package]
        generator = EditGenerator(checkout, arguments.seed, package_commands, arguments.exclude)
        kinds = arguments.kinds or list(generator.generators)
        if unknown := set(kinds) - set(generator.generators):
            raise SystemExit(f"Unknown --kinds {', '.join(sorted(unknown))}. Use: {', '.join(generator.generators)}")
        study = DifferentialStudy(checkout, arguments.command, Path(directory))
        with open(arguments.output or os.devnull, "w", buffering=1) as output:
            for first in range(0, arguments.edits, arguments.chain):
                for comparison in study.run_chain(generator, kinds, min(arguments.chain, arguments.edits - first)):
                    comparisons.append(comparison)
                    print(json.dumps(asdict(comparison)), file=output)
                    for fault, tests in comparison.faults.items():
                        print(f"{fault} after {'; '.join(comparison.edits)}: {' '.join(tests[:3])}", flush=True)
    print_summary(comparisons)
    return int(any(comparison.faults for comparison in comparisons))


if __name__ == "__main__":
    sys.exit(main())
