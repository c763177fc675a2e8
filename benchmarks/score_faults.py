"""Scores selection and each order on the faults that seed_faults.py tried.

    score_faults.py [--wall] CHECKOUT=STUDY_DIRECTORY...

The suite is recorded once at each commit's parent, into the study's directory. Then the commit and a fault are the
change. A fault shows when the first test that catches it ends, by each test's best duration in separate runs
without the fault.
"""

import argparse
import json
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from checkout import Checkout
from mutations import Mutation

SHARES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
SHUFFLES = 20
TIMING_RUNS = 2


@dataclass
class Scores:
    faults: int = 0
    caught: int = 0
    failures: int = 0
    skipped_failures: int = 0
    selected_shares: list[float] = field(default_factory=list)
    # For each order, the share of the suite's time that passed until each fault showed.
    shown_at: dict[str, list[float]] = field(default_factory=dict)
    # The seconds until a failing exit: of `run --fail-fast`, and of the test command alone.
    walls: list[tuple[float, float]] = field(default_factory=list)


def get_share_until_failure(order: list[str], failed: set[str], seconds: dict[str, float]) -> float:
    spent = 0.0
    for test in order:
        spent += seconds.get(test, 0)
        # A test file that no longer loads fails under its path.
        if test in failed or test.partition("::")[0] in failed:
            return spent / sum(seconds.values())
    return float("inf")


def get_run_order(checkout: Checkout, store: Path, order: str, unknown: list[str]) -> list[str]:
    """The selected tests, with those that only the runner finds where it puts them: after the first of their file."""
    answer = checkout.query_json("impacted", "--store", str(store), "--order", order)
    ranks: dict[str, int] = {}
    file_ranks: dict[str, int] = {}
    for rank, test in enumerate(answer["tests"]):
        ranks[test["id"]] = rank
        file_ranks.setdefault(test["file"], rank)
    for test in unknown:
        ranks.setdefault(test, file_ranks.get(test.partition("::")[0], len(answer["tests"])))
    return sorted(ranks, key=ranks.__getitem__) if answer["outcome"] != "none" else []


def score_fault(checkout: Checkout, store: Path, record: Any, fault: Any, scores: Scores) -> None:
    seconds: dict[str, float] = record["seconds"]
    failed = set(fault["failed"])
    known = set(record["known"])
    unknown = [test for test in dict.fromkeys([*seconds, *fault["failed"]]) if test not in known]
    unknown = [test for test in unknown if not (checkout.root / test[:200]).is_file()]
    orders = {order: [get_run_order(checkout, store, order, unknown)] for order in ("likely", "greedy", "shortest")}
    chosen = orders["likely"][0]
    generator = random.Random(0)
    orders["random"] = [generator.sample(chosen, len(chosen)) for _ in range(SHUFFLES)]
    orders["whole suite"] = [list(seconds)]
    for name, tries in orders.items():
        scores.shown_at.setdefault(name, []).extend(get_share_until_failure(order, failed, seconds) for order in tries)
    scores.shown_at.setdefault("best possible", []).append(
        min(get_share_until_failure([test], failed, seconds) for test in [*seconds, *failed])
    )
    skipped = (failed & known) - set(chosen)
    scores.faults += 1
    scores.caught += scores.shown_at["likely"][-1] != float("inf")
    scores.failures += len(failed)
    scores.skipped_failures += len(skipped)
    scores.selected_shares.append(sum(seconds.get(test, 0) for test in chosen) / sum(seconds.values()))
    if skipped:
        print(f"{record['commit'][:10]} {fault['path']}@{fault['start']} skips {len(skipped)}, as {min(skipped)}")


def get_best_durations(checkout: Checkout, record: Any) -> dict[str, float]:
    checkout.switch(record["commit"])
    runs = [checkout.run_suite(record["command"], "--all", "--no-record").seconds for _ in range(TIMING_RUNS)]
    return {test: min(run[test] for run in runs if test in run) for test in runs[0]}


def record_parent(checkout: Checkout, record: Any, store: Path) -> list[str]:
    """Gives the ids of the tests that it recorded."""
    checkout.switch(record["commit"] + "~")
    return list(checkout.run_suite(record["command"], "--all", "--store", str(store)).seconds)


def get_cached(file: Path, compute: Callable[[], Any]) -> Any:
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(compute()))
    return json.loads(file.read_text())


def score_commit(checkout: Checkout, file: Path, scores: Scores, times_wall: bool) -> None:
    record = json.loads(file.read_text())
    if not any(fault["failed"] for fault in record["faults"]):
        return
    store = file.with_suffix(".store").resolve()
    record["known"] = get_cached(store / "ids", lambda: record_parent(checkout, record, store))
    record["seconds"] = get_cached(file.with_suffix(".seconds"), lambda: get_best_durations(checkout, record))
    if not record["known"]:
        print(f"{record['commit'][:10]} is left out: the suite does not run at its parent")
        return
    checkout.switch(record["commit"])
    for number, fault in enumerate(fault for fault in record["faults"] if fault["failed"]):
        with checkout.apply_edits(fault["path"], Mutation(fault["start"], fault["end"], fault["text"]).apply_to):
            score_fault(checkout, store, record, fault, scores)
            if times_wall and number == 0:
                selected = checkout.run_suite(record["command"], "--fail-fast", "--no-record", "--store", str(store))
                scores.walls.append((selected.timing.wall, checkout.time_command(record["command"]).wall))


def print_scores(scores: Scores) -> None:
    print(f"Selection catches {scores.caught} of the {scores.faults} faults that the whole suite catches.")
    print(f"It skips {scores.skipped_failures} of their {scores.failures} failing tests.")
    print(f"It takes {statistics.mean(scores.selected_shares):.0%} of the suite's time on average.")
    print(f"{'Faults shown within':20}" + "".join(f"{share:>8.1%}" for share in SHARES))
    for order, shown_at in scores.shown_at.items():
        print(f"{order:20}" + "".join(f"{statistics.mean(at <= share for at in shown_at):>8.1%}" for share in SHARES))
    if scores.walls:
        selected, whole = map(statistics.median, zip(*scores.walls, strict=True))
        print(f"Median wall time to a failing exit: {selected:.2f} s, and {whole:.2f} s for the command alone.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wall", action="store_true", help="also time one fault of each commit, with start-up")
    parser.add_argument("studies", nargs="+", metavar="CHECKOUT=STUDY_DIRECTORY")
    arguments = parser.parse_args()
    scores = Scores()
    for root, study in (pair.split("=") for pair in arguments.studies):
        checkout = Checkout(Path(root))
        with checkout.borrow_checkout():
            for file in sorted(Path(study).glob("*.json")):
                score_commit(checkout, file, scores, arguments.wall)
    print_scores(scores)


if __name__ == "__main__":
    main()
