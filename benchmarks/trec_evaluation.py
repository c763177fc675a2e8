"""Repeats the evaluation of TRec's paper on its authors' data, with and without each commit's own links.

    trec_evaluation.py LINKS.tsv EVALUATION.tsv OWNER/NAME=CLONE...

Both tables have a header and the columns repo, class, method, test_class and test. LINKS.tsv adds commits, separated
by commas. EVALUATION.tsv adds commit, and has a row for each test that the paper expects in a method's top 5. The
clones give the commits' dates.
"""

import argparse
import csv
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

TOP = 5
Row = dict[str, str]
Name = tuple[str, str]
COLUMNS = ("with its own links", "earlier links only", "linked before at all")


def read_table(path: Path, repo: str) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as table:
        return [row for row in csv.DictReader(table, delimiter="\t") if row["repo"] == repo]


def get_commit_times(clone: str) -> dict[str, int]:
    log = subprocess.run(["git", "-C", clone, "log", "--all", "--format=%H %ct"], capture_output=True, check=True)
    return {commit: int(time) for commit, time in map(str.split, log.stdout.decode().splitlines())}


def rank_tests(times_of_tests: dict[Name, list[int]], until: int) -> list[Name]:
    """The tests with links up to a time: by their count, then by the latest."""
    known = {test: [time for time in times if time <= until] for test, times in times_of_tests.items()}
    return sorted(filter(known.__getitem__, known), key=lambda test: (-len(known[test]), -max(known[test])))


def count_hits(links: list[Row], expected: list[Row], times: dict[str, int]) -> Counter[str]:
    linked: dict[Name, dict[Name, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in links:
        commits = filter(times.__contains__, row["commits"].split(","))
        linked[row["class"], row["method"]][row["test_class"], row["test"]] += map(times.__getitem__, commits)
    hits: Counter[str] = Counter()
    for row in expected:
        tests, test, time = linked[row["class"], row["method"]], (row["test_class"], row["test"]), times[row["commit"]]
        earlier = rank_tests(tests, time - 1)
        answers = (rank_tests(tests, time)[:TOP], earlier[:TOP], earlier)
        hits.update(["tests", *(column for column, answer in zip(COLUMNS, answers, strict=True) if test in answer)])
    return hits


def print_report(name: str, hits: Counter[str]) -> None:
    shares = ", ".join(f"{column} {hits[column] / hits['tests']:.1%}" for column in COLUMNS)
    print(f"{name}: {hits['tests']} tests; {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("links", type=Path)
    parser.add_argument("evaluation", type=Path)
    parser.add_argument("clones", nargs="+", metavar="OWNER/NAME=CLONE")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for name, _, clone in (pair.partition("=") for pair in options.clones):
        hits = count_hits(
            read_table(options.links, name), read_table(options.evaluation, name), get_commit_times(clone)
        )
        print_report(name, hits)
        total += hits
    print_report("all", total)


if __name__ == "__main__":
    main()
