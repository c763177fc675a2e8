"""Times `whichtests index` beside `git log -p --no-merges` over the same source files, and beside PyDriller.

    index.py CLONE=EXTENSION[,EXTENSION]... [--pydriller COMMITS]

For each clone it times a cold index, one more commit, and an index with nothing to do. It changes no clone.
PyDriller lists the modified methods of the newest COMMITS commits, against a cold `links` over the same commits.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import PROGRAM, Cost, measure, measure_median

NEW_COMMITS = 20
PYDRILLER = """
import sys, pydriller
clone, extensions, *commits = sys.argv[1:]
git = pydriller.Git(clone)
for commit in commits:
    for file in git.get_commit(commit).modified_files:
        if file.filename.rpartition(".")[2] in extensions.split(","):
            print(commit, [method.long_name for method in file.changed_methods])
"""


def get_output(*arguments: object) -> str:
    return subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=True).stdout


def time_index(clone: Path, extensions: str) -> tuple[Cost, Cost]:
    """Prints the rows for one clone, and returns the costs of the log and of the cold index."""
    log = measure("git", "-C", clone, "log", "-p", "--no-merges", "--", *(f"*.{e}" for e in extensions.split(",")))
    index = (PROGRAM, "-C", clone, "index")
    cold = measure(*index, "--store", clone / "cold")
    totals = json.loads(get_output(*index, "--store", clone / "cold", "--format", "json"))
    warm = measure_median([measure(*index, "--store", clone / "cold") for _ in range(5)])
    print(f"{clone.name}: {totals['commits']} commits, {totals['file_versions']} versions of source files,", end=" ")
    print(f"{totals['unclean_versions'] / max(totals['file_versions'], 1):.2%} of them unclean")
    print(f"  git log -p     {log}\n  cold index     {cold}  ({cold.seconds / log.seconds:.2f} of the log)")
    print(f"  nothing to do  {warm}")
    return log, cold


def time_new_commits(clone: Path, extensions: str) -> None:
    patterns = [f"*.{extension}" for extension in extensions.split(",")]
    commits = get_output(
        "git", "-C", clone, "rev-list", "--first-parent", f"-{NEW_COMMITS + 1}", "HEAD", "--", *patterns
    )
    costs = []
    for commit in reversed(commits.split()):
        get_output("git", "-C", clone, "update-ref", "HEAD", commit)
        costs.append(measure(PROGRAM, "-C", clone, "index", "--store", clone / "growing"))
    print(
        f"  one more       {measure_median(costs[1:])}  "
        f"(median; the slowest took {max(c.seconds for c in costs[1:]):.3f} s)"
    )


def time_pydriller(clone: Path, extensions: str, count: int) -> None:
    base = f"HEAD~{count}"
    commits = get_output("git", "-C", clone, "rev-list", "--no-merges", f"{base}..HEAD").split()
    driller = measure(sys.executable, "-c", PYDRILLER, clone, extensions, *commits)
    own = measure(PROGRAM, "-C", clone, "links", "--base", base, "--store", clone / "range")
    print(f"  PyDriller      {driller}  (the newest {len(commits)} commits)")
    print(f"  the same range {own}  ({driller.seconds / own.seconds:.0f} times as fast)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", metavar="CLONE=EXTENSIONS")
    parser.add_argument("--pydriller", type=int, metavar="COMMITS", help="needs `pip install pydriller`")
    parser.add_argument("--cold-only", action="store_true", help="leave out one more commit, which indexes again")
    options = parser.parse_args()

    log_seconds = cold_seconds = 0.0
    for source, _, extensions in (pair.rpartition("=") for pair in options.clones):
        with tempfile.TemporaryDirectory() as directory:
            clone = Path(directory) / Path(source).resolve().name
            get_output(
                "git", "clone", "--shared", source, clone
            )  # With a work tree, whose .gitattributes the log obeys.
            log, cold = time_index(clone, extensions)
            log_seconds, cold_seconds = log_seconds + log.seconds, cold_seconds + cold.seconds
            if options.pydriller:
                time_pydriller(clone, extensions, options.pydriller)
            if not options.cold_only:
                time_new_commits(clone, extensions)
    print(f"In all: git log -p {log_seconds:.2f} s, cold index {cold_seconds:.2f} s ({cold_seconds / log_seconds:.2f})")


if __name__ == "__main__":
    main()
