"""Replays consecutive commits through test selection tools, and compares what each runs and how long it takes.

    replay_commits.py CHECKOUT --commits 30 --reports 'target/surefire-reports/*.xml' \\
        'whichtests run -- mvn test' 'mvn ekstazi:ekstazi' 'mvn test'

Each command must leave JUnit XML, and keeps its own state in the checkout. It first runs once at the commit before
the range, which is not counted. The last command is the reference: for the failures that the others skip, and for the
duration of each test.
"""

import argparse
import shlex
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from checkout import Checkout, Timing


@dataclass
class Step:
    timing: Timing
    seconds: dict[str, float]
    failed: set[str]


def run_step(checkout: Checkout, command: str, reports: str) -> Step:
    for report in checkout.root.glob(reports):
        report.unlink()
    step = Step(checkout.time_command(shlex.split(command)), {}, set())
    for report in checkout.root.glob(reports):
        for case in ElementTree.parse(report).iter("testcase"):
            name = f"{case.get('classname')}.{case.get('name')}"
            if case.find("skipped") is None:
                step.seconds[name] = float(case.get("time", "0").replace(",", ""))
            if case.find("failure") is not None or case.find("error") is not None:
                step.failed.add(name)
    return step


def replay(checkout: Checkout, commits: list[str], command: str, reports: str) -> list[Step]:
    steps = []
    for commit in commits:
        checkout.switch(commit)
        steps.append(run_step(checkout, command, reports))
    return steps[1:]


def sum_test_seconds(step: Step, whole: Step) -> float:
    return sum(whole.seconds.get(test, 0) for test in step.seconds)


def print_totals(command: str, steps: list[Step], reference: list[Step], subjects: list[str]) -> None:
    print(command)
    print(f"  {sum(len(step.seconds) for step in steps)} tests", end=", ")
    print(f"{sum(map(sum_test_seconds, steps, reference, strict=True)):.1f} s in tests", end=", ")
    print(f"{sum(step.timing.wall for step in steps):.1f} s wall, {sum(step.timing.cpu for step in steps):.1f} s CPU")
    for step, whole, subject in zip(steps, reference, subjects, strict=True):
        if skipped := whole.failed - set(step.seconds):
            print(f"  skips {len(skipped)} of {len(whole.failed)} failing tests at: {subject}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--commits", type=int, default=30, help="how many, up to HEAD")
    parser.add_argument("--reports", required=True, help="a pattern for the JUnit XML files, which are deleted")
    parser.add_argument("commands", nargs="+")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.checkout)
    commits = checkout.git("rev-list", "--first-parent", "--reverse", f"-{arguments.commits + 1}", "HEAD").split()
    subjects = [checkout.git("log", "-1", "--format=%h %s", commit) for commit in commits[1:]]
    with checkout.borrow_checkout():
        replays = {command: replay(checkout, commits, command, arguments.reports) for command in arguments.commands}
    reference = replays[arguments.commands[-1]]
    print("Seconds in tests, and failures:")
    for subject, whole, *steps in zip(subjects, reference, *replays.values(), strict=True):
        print(*(f"{sum_test_seconds(step, whole):8.3f} {len(step.failed):3}" for step in steps), "", subject)
    for command, steps in replays.items():
        print_totals(command, steps, reference, subjects)


if __name__ == "__main__":
    main()
