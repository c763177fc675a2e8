"""Seeds faults in the code that real commits changed, and notes which tests of the whole suite catch each.

    seed_faults.py CHECKOUT STUDY_DIRECTORY [--commits N] [--faults N] -- TEST_COMMAND...

Three faults in four go into functions that the commit changed,
and the rest into the declarations of the files that it changed. score_faults.py reads the study's directory.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checkout import Checkout, SuiteRun
from mutations import Mutation, list_mutations

Site = tuple[str, str, Mutation]


def find_sites(checkout: Checkout, path: str, units: list[Any], kind: str) -> Iterator[Site]:
    source = (checkout.root / path).read_bytes().decode("latin-1")
    for mutation in list_mutations(source, path.endswith(".py")):
        line = source.count("\n", 0, mutation.start) + 1
        if any(unit["line"] <= line <= unit["end_line"] for unit in units):
            yield kind, path, mutation


def choose_sites(checkout: Checkout, commit: str, count: int) -> list[Site]:
    """For the commit that is checked out."""
    changed: dict[str, list[Any]] = {}
    for change in checkout.query_json("changes", "--commit", commit)["changes"]:
        if change["relevant"] and not change["test"] and change["kind"] != "deleted" and change["unit"] != "file":
            changed.setdefault(change["path"], []).append(change)
    bodies: list[Site] = []
    declarations: list[Site] = []
    for path, changes in changed.items():
        bodies += find_sites(checkout, path, [unit for unit in changes if unit["unit"] == "function"], "body")
        units = checkout.query_json("units", path)["files"][0]["units"]
        fields = [unit for unit in units if unit["form"] in ("field", "statement")]
        declarations += find_sites(checkout, path, fields, "declaration")
    generator = random.Random(commit)
    chosen = generator.sample(declarations, min(len(declarations), count // 4))
    return chosen + generator.sample(bodies, min(len(bodies), count - len(chosen)))


def try_fault(checkout: Checkout, site: Site, command: list[str], clean: SuiteRun) -> dict[str, Any]:
    kind, path, mutation = site
    with checkout.apply_edits(path, mutation.apply_to):
        run = checkout.run_suite(command, "--all", "--no-record", limit=5 + 3 * clean.timing.wall)
    fault = {"kind": kind, "path": path, "start": mutation.start, "end": mutation.end, "text": mutation.text}
    return fault | {"built": bool(run.seconds), "failed": sorted(set(run.failed) - set(clean.failed))}


def study_commit(checkout: Checkout, commit: str, arguments: argparse.Namespace) -> bool:
    checkout.switch(commit)
    sites = choose_sites(checkout, commit, arguments.faults)
    if len(sites) < arguments.faults / 2:
        return False
    clean = checkout.run_suite(arguments.command, "--all", "--no-record")
    if not clean.seconds:
        print(f"{commit[:10]}: the suite does not run", file=sys.stderr)
        return False
    faults = [try_fault(checkout, site, arguments.command, clean) for site in sites]
    record = {"commit": commit, "command": arguments.command, "faults": faults}
    (arguments.study / f"{commit}.json").write_text(json.dumps(record))
    caught = sum(bool(fault["failed"]) for fault in faults)
    print(f"{commit[:10]}: the suite catches {caught} of {len(faults)} faults", file=sys.stderr)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("study", type=Path)
    parser.add_argument("--commits", type=int, default=10, help="how many, going back from HEAD")
    parser.add_argument("--faults", type=int, default=8, help="for each commit")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    arguments.study.mkdir(parents=True, exist_ok=True)
    checkout = Checkout(arguments.checkout)
    process = 0
    with checkout.borrow_checkout():
        for commit in checkout.git("rev-list", "--min-parents=1", "--max-parents=1", "HEAD").split():
            if process < arguments.commits:
                process += (arguments.study / f"{commit}.json").exists() or study_commit(checkout, commit, arguments)


if __name__ == "__main__":
    main()
