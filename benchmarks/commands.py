"""Times every command as users call it, with peak memory, beside `git status` in the same run.

    commands.py CHECKOUT... [--report FILE] [--idle-run COMMAND]

Each checkout should have recorded runs and a change, as generate.py leaves one. The commands work on a copy of its
store. "First" rows have the runs and no cache, as in a fresh CI clone after `pull`.
"""

import argparse
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from timing import PROGRAM, Cost, measure, measure_median

WARM = ("index", "changes", "links", "recommend", "impacted", "gaps", "tickets", "", "redundant", "doctor")


class Bench:
    def __init__(self, checkout: Path, scratch: Path, repeats: int) -> None:
        self.checkout, self.scratch, self.repeats = checkout, scratch, repeats
        self.store = scratch / "store"
        self.status = measure_median([measure("git", "-C", checkout, "status") for _ in range(3 * repeats)])
        self.print_row("git status", self.status)

    def print_row(self, title: str, cost: Cost) -> None:
        print(f"  {title:22}{cost}  {cost.seconds / self.status.seconds:7.1f} x git status", flush=True)

    def clear_cache(self) -> None:
        ask = ["git", "-C", str(self.checkout), "rev-parse", "--path-format=absolute", "--git-common-dir"]
        original = Path(subprocess.check_output(ask, text=True).strip()) / "whichtests"
        shutil.rmtree(self.store, ignore_errors=True)
        self.store.mkdir()
        for file in original.glob("runs.db*"):
            shutil.copy(file, self.store)

    def time_once(self, arguments: Sequence[object]) -> Cost:
        return measure(PROGRAM, "-C", self.checkout, "--store", self.store, *arguments)

    def time_warm(self, title: str, *arguments: object) -> None:
        self.time_once(arguments)
        self.print_row(title, measure_median([self.time_once(arguments) for _ in range(self.repeats)]))


def time_checkout(bench: Bench, report: Path | None, idle_run: str | None) -> None:
    for command in ("impacted", "gaps", "index"):
        bench.clear_cache()
        bench.print_row(f"first {command}", bench.time_once([command]))
    for command in WARM:
        bench.time_warm(command or "the summary", *command.split())
    bench.time_warm("report", "report", "-o", bench.scratch / "report.html")
    bench.print_row("push --file", bench.time_once(["push", "--file", bench.scratch / "runs"]))
    shutil.rmtree(bench.store)
    bench.print_row("pull --file", bench.time_once(["pull", "--file", bench.scratch / "runs"]))
    bench.time_once(["doctor"])
    bench.print_row("gc", bench.time_once(["gc"]))
    if idle_run:
        bench.time_once(["run", "--", *shlex.split(idle_run)])
        bench.time_warm("run, nothing to run", "run", "--", *shlex.split(idle_run))
    if report:
        bench.time_warm("import", "import", "--at", "HEAD", report.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--report", type=Path, help="a coverage report of HEAD to import")
    parser.add_argument("--idle-run", metavar="COMMAND", help="the test command, whose impacted tests must pass")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for checkout in options.checkouts:
        print(checkout.resolve().name)
        with tempfile.TemporaryDirectory() as scratch:
            time_checkout(Bench(checkout, Path(scratch), options.repeats), options.report, options.idle_run)


if __name__ == "__main__":
    main()
