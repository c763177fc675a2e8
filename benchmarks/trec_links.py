"""Compares `whichtests links` with the links that TRec's authors published.

    trec_links.py LINKS.tsv OWNER/NAME=CLONE... [--misses FILE]

LINKS.tsv has a header and the columns repo, class, method, test_class, test and commits. A method and a test are Java
declarations, and commits are separated by commas. A link is found if one of its commits links the same overload of the
method to the same test. Each other link is counted under the first reason that applies.
"""

import argparse
import csv
import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from timing import PROGRAM

# From the closest to a link down to the furthest. A link with several commits takes the closest.
FOUND = "found"
OVERLOAD = "the test calls another overload"
NO_CALL = "both changed, and no call in the test resolves to this method"
NO_BODY = "the method has no body"
HELPER = "the test is a private or static helper"
MOVED = "the method or the test only moved"
UNCHANGED = "the method or the test differs in comments, layout or names of locals at most"
MERGE = "the commit is a merge"
ABSENT = "the clone lacks the commit"
VERDICTS = [FOUND, OVERLOAD, NO_CALL, NO_BODY, HELPER, MOVED, UNCHANGED, MERGE, ABSENT]


@dataclass(frozen=True)
class Function:
    file: str
    name: str
    parameters: tuple[str, ...]
    is_private_or_static: bool

    @classmethod
    def list_declared(cls, file: str, declaration: str) -> Function:
        head, _, rest = declaration.partition("(")
        listed = re.sub(r"@\w+(\([^)]*\))?|\bfinal\b", "", rest[: rest.rindex(")")])
        types = list_plain_types(re.sub(r"\w+\s*((?:\[\])*)\s*(,|$)", r"\1\2", erase_generics(listed)))
        return cls(file, head.split()[-1], types, not {"private", "static"}.isdisjoint(head.split()))

    def shares_name(self, unit: dict[str, Any]) -> bool:
        *types, name = unit["name"].split(".")
        return name == self.name and self.file in (Path(unit["path"]).stem, *types)


def erase_generics(types: str) -> str:
    while "<" in types:
        types = re.sub(r"<[^<>]*>", "", types)
    return types


def list_plain_types(types: str) -> tuple[str, ...]:
    listed = erase_generics(types).replace("...", "[]").replace(" ", "").split(",")
    return tuple(name.rpartition(".")[2] for name in listed if name)


@cache
def query_json(clone: str, command: str, commit: str) -> list[dict[str, Any]]:
    words = [str(PROGRAM), "-C", clone, command, "--commit", commit, "--format", "json"]
    rows: list[dict[str, Any]] = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)[command]
    return rows


@cache
def count_parents(clone: str, commit: str) -> int:
    """-1 for a commit that is not there."""
    process = subprocess.run(
        ["git", "-C", clone, "rev-list", "--parents", "-1", commit], capture_output=True, check=False
    )
    return len(process.stdout.split()) - 1


def classify_link(clone: str, commit: str, method: Function, test: Function) -> str:
    if count_parents(clone, commit) < 0:
        return ABSENT
    of_test = [link for link in query_json(clone, "links", commit) if test.shares_name(link["test"])]
    overloads = [
        list_plain_types(link["method"]["signature"]) for link in of_test if method.shares_name(link["method"])
    ]
    if overloads:
        return FOUND if method.parameters in overloads else OVERLOAD
    if count_parents(clone, commit) > 1:
        return MERGE
    if test.is_private_or_static:
        return HELPER
    changes = [[row for row in query_json(clone, "changes", commit) if end.shares_name(row)] for end in (method, test)]
    if not all(changes):
        return UNCHANGED
    if any(all(row["kind"] == "moved" and not row["relevant"] for row in rows) for rows in changes):
        return MOVED
    return NO_CALL if any(row["unit"] == "function" for row in changes[0]) else NO_BODY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("links", type=Path)
    parser.add_argument("clones", nargs="+", metavar="OWNER/NAME=CLONE")
    parser.add_argument("--misses", type=Path, help="write each link that was not found, with its reason")
    options = parser.parse_args()
    with options.links.open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))

    misses = []
    for name, _, clone in (pair.partition("=") for pair in options.clones):
        verdicts: Counter[str] = Counter()
        for row in (row for row in rows if row["repo"] == name):
            ends = (
                Function.list_declared(row["class"], row["method"]),
                Function.list_declared(row["test_class"], row["test"]),
            )
            best = min(
                (classify_link(clone, commit, *ends) for commit in row["commits"].split(",")), key=VERDICTS.index
            )
            verdicts[best] += 1
            if best != FOUND:
                misses.append("\t".join([best, *row.values()]) + "\n")
        print(f"{name}: {verdicts.total()} published links")
        for reason in filter(verdicts.__contains__, VERDICTS):
            print(f"  {verdicts[reason]:5} {verdicts[reason] / verdicts.total():6.1%}  {reason}")
    if options.misses:
        options.misses.write_text("".join(misses))


if __name__ == "__main__":
    main()
