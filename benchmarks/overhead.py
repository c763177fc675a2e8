"""What recording adds to a whole test run, beside the plain command and any peer's.

    python benchmarks/overhead.py PATH [--peer NAME=COMMAND]... [--rounds N] -- COMMAND...

The variants take turns, after one run each to warm caches. Runs go to a temporary store. A peer is a shell command
that runs the whole suite under another tool, as in --peer 'testmon=pytest --testmon-noselect'.
"""

import argparse
import os
import sys
import tempfile

from timing import PROGRAM, Cost, measure, measure_median


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--rounds", type=int, default=5)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:split])
    arguments.command = sys.argv[split + 1 :]
    if not arguments.command:
        parser.error("give the test command after --")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    os.chdir(arguments.path)
    with tempfile.TemporaryDirectory() as store:
        run = [str(PROGRAM), "--store", store, "run"]
        variants = {"plain": arguments.command, "whichtests": [*run, "--all", "--", *arguments.command]}
        for peer in arguments.peer:
            name, _, command = peer.partition("=")
            variants[name] = ["sh", "-c", command]
        costs: dict[str, list[Cost]] = {name: [] for name in variants}
        for _ in range(1 + arguments.rounds):
            for name, command_arguments in variants.items():
                costs[name].append(measure(*command_arguments))
        unchanged = measure_median([measure(*run, "--", *arguments.command) for _ in range(arguments.rounds)])
    plain = measure_median(costs["plain"][1:])
    for name in variants:
        cost = measure_median(costs[name][1:])
        wall, cpu = cost.seconds / plain.seconds - 1, cost.cpu_seconds / plain.cpu_seconds - 1
        print(f"{name:12} {cost}  {wall:+7.1%} wall  {cpu:+7.1%} CPU")
    print(f"{'unchanged':12} {unchanged}")


if __name__ == "__main__":
    main()
