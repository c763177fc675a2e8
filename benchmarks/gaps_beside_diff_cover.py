"""Times `whichtests import` plus `whichtests gaps` beside diff-cover, on one repository, report and baseline.

Other options go to diff-cover, such as `--src-roots src/main/java` for a JaCoCo report.
"""

import argparse
import os
import tempfile
from pathlib import Path

from timing import PROGRAM, Cost, measure, measure_median


def import_and_list(program: Path, report: Path, base: str, store: str) -> Cost:
    first = measure(program, "import", report, "--store", store)
    second = measure(program, "gaps", "--base", base, "--store", store)
    return Cost(
        first.seconds + second.seconds, first.cpu_seconds + second.cpu_seconds, max(first.megabytes, second.megabytes)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("report", type=Path)
    parser.add_argument("base")
    parser.add_argument("--rounds", type=int, default=3)
    options, for_diff_cover = parser.parse_known_args()
    program, report = PROGRAM.resolve(), options.report.resolve()
    os.chdir(options.repository)

    costs: dict[str, list[Cost]] = {"diff-cover": [], "empty store": [], "warm store": []}
    for _ in range(options.rounds):
        costs["diff-cover"].append(measure("diff-cover", report, "--compare-branch", options.base, *for_diff_cover))
        with tempfile.TemporaryDirectory() as store:
            for name in ("empty store", "warm store"):
                costs[name].append(import_and_list(program, report, options.base, store))

    theirs = measure_median(costs["diff-cover"])
    for name, rounds in costs.items():
        cost = measure_median(rounds)
        wall, cpu = theirs.seconds / cost.seconds, theirs.cpu_seconds / cost.cpu_seconds
        print(f"{name:12} {cost}  {wall:5.1f}x wall  {cpu:5.1f}x CPU")


if __name__ == "__main__":
    main()
