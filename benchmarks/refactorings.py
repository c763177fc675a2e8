"""Scores `changes` against the oracles of RefactoringMiner and PurityChecker.

    refactorings.py REFACTORINGS PURITY SOURCES [--half 0|1] [--list]

REFACTORINGS and PURITY are directories of labels as tab-separated files, each with a commits.tsv. SOURCES is a clone of
tsantalis/RefactoringMiner, which holds the files of each labelled commit before and after it.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from timing import PROGRAM

SNAPSHOTS = "HEAD:src/test/resources/oracle/commits/"
SCORED = ("Rename Method", "Move Method")
RELOCATIONS = (*SCORED, "Move And Rename Method", "Pull Up Method", "Push Down Method")

Json = dict[str, Any]
Row = dict[str, str]


class Relocation(NamedTuple):
    old_holder: str
    old_name: str
    new_holder: str
    new_name: str


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def list_labelled(row: Row) -> Relocation:
    def find_enclosing_unit(name: str) -> str:
        return name.removesuffix(".__module__").rpartition(".")[2]

    return Relocation(
        find_enclosing_unit(row["old_class"]), row["old_name"], find_enclosing_unit(row["new_class"]), row["new_name"]
    )


def list_reported(change: Json) -> Relocation:
    def split_name(unit: Json) -> list[str]:
        return [Path(unit["path"]).stem, *unit["name"].split(".")][-2:]

    return Relocation(*split_name(change.get("from", change)), *split_name(change))


class Replay:
    """Makes a pair of commits out of two directories of the sources, and asks what changed."""

    def __init__(self, sources: Path, directory: Path) -> None:
        subprocess.run(["git", "clone", "--quiet", "--bare", "--shared", sources, directory], check=True)
        self.directory = directory
        self.seconds: list[float] = []

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        process = subprocess.run(
            ["git", "-C", self.directory, *identity, *arguments], capture_output=True, text=True, check=False
        )
        return process.stdout.strip()

    def changes(self, commit: Row) -> list[Json] | None:
        if not commit["before_dir"] or not commit["after_dir"]:
            return None
        base = self.git("commit-tree", "-m", "Before", SNAPSHOTS + commit["before_dir"])
        head = base and self.git("commit-tree", "-m", "After", "-p", base, SNAPSHOTS + commit["after_dir"])
        if not head:
            return None
        started = time.perf_counter()
        arguments = [str(PROGRAM), "-C", str(self.directory), "changes", "--commit", head, "--format", "json"]
        process = subprocess.run(arguments, capture_output=True, check=False)
        self.seconds.append(time.perf_counter() - started)
        return list(json.loads(process.stdout)["changes"]) if process.returncode == 0 else None


def list_detections(changes: list[Json]) -> Iterator[tuple[str, Relocation]]:
    """The oracles leave out a method that only went along with its class or its file."""

    def find_enclosing_unit(unit: Json) -> tuple[str, str]:
        return unit["path"], unit["name"].rpartition(".")[0]

    def get_whole_unit(change: Json, unit: Json) -> tuple[str, str]:
        return unit["path"], "" if change["unit"] == "file" else unit["name"]

    moved = [change for change in changes if "from" in change]
    holders = {(get_whole_unit(change, change["from"]), get_whole_unit(change, change)) for change in moved}
    for change in moved:
        old, new = find_enclosing_unit(change["from"]), find_enclosing_unit(change)
        stays = old == new or (old, new) in holders
        relocation = list_reported(change)
        becomes_initialiser = stays and relocation.new_name == "__init__"
        if change.get("form") not in ("function", "prototype") and not becomes_initialiser:
            continue
        if not stays:
            yield "Move And Rename Method" if change["kind"] == "renamed" else "Move Method", relocation
        elif change["kind"] == "renamed":
            yield "Rename Method", relocation._replace(old_holder=relocation.new_holder)


def format_share(hits: int, misses: int) -> str:
    return f"{hits} of {hits + misses} = {hits / max(1, hits + misses):.1%}"


def score_detection(replay: Replay, directory: Path, options: argparse.Namespace) -> None:
    for name in ("java-2024", "python"):
        truth = defaultdict(list)
        for row in read_rows(directory / f"{name}.tsv"):
            if row["type"] in RELOCATIONS and row["label"] in ("TP", "CTP"):
                truth[row["commit"]].append((row["type"], list_labelled(row)))
        counts: Counter[tuple[str, str]] = Counter()
        commits = 0
        for commit in read_rows(directory / "commits.tsv"):
            if commit["set"] != name or options.half not in (None, int(commit["commit"], 16) % 2):
                continue
            if (changes := replay.changes(commit)) is None:
                continue
            commits += 1
            found, true = list(list_detections(changes)), truth[commit["commit"]]
            for items, others, hit, miss in ((found, true, "right", "wrong"), (true, found, "found", "missed")):
                for kind, relocation in items:
                    outcome = hit if any(relocation == other for _, other in others) else miss
                    counts[kind, outcome] += 1
                    if options.list and outcome == miss and kind in SCORED:
                        print(outcome, commit["after_dir"], kind, *relocation)
        for kind in SCORED:
            right, wrong, hits, missed = (counts[kind, word] for word in ("right", "wrong", "found", "missed"))
            print(
                f"{name}, {commits} commits, {kind}: "
                f"precision {format_share(right, wrong)}, recall {format_share(hits, missed)}"
            )


def score_purity(replay: Replay, directory: Path) -> None:
    labels = defaultdict(list)
    for row in read_rows(directory / "purity.tsv"):
        if row["type"] in RELOCATIONS:
            labels[row["commit"]].append(row)
    counts: Counter[tuple[str, str]] = Counter()
    for commit in {row["commit"]: row for row in read_rows(directory / "commits.tsv")}.values():
        if not labels[commit["commit"]] or (changes := replay.changes(commit)) is None:
            continue
        filtered = {list_reported(change) for change in changes if "from" in change and not change["relevant"]}
        for row in labels[commit["commit"]]:
            outcome = "filtered" if list_labelled(row) in filtered else "relevant"
            counts[row["label"], outcome] += 1
            if (row["label"], outcome) == ("impure", "filtered"):
                print("filtered though impure:", commit["after_dir"], row["description"])
    for label in ("impure", "pure"):
        print(f"{label} and filtered out: {format_share(counts[label, 'filtered'], counts[label, 'relevant'])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("refactorings", "purity", "sources"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="score detection on the commits with even or odd ids")
    parser.add_argument("--list", action="store_true", help="print each wrong and each missed detection")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        replay = Replay(options.sources, Path(directory))
        score_detection(replay, options.refactorings, options)
        if options.half is None:
            score_purity(replay, options.purity)
        print(f"median time of `changes`: {statistics.median(replay.seconds) * 1000:.0f} ms a commit")


if __name__ == "__main__":
    main()
