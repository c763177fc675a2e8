"""Times `impacted` on a generated Java project whose tests were last recorded by many different runs.

    selection_scale.py DIRECTORY [--classes 10000] [--runs 100]

Each class has 20 methods, and every fourth has 20 tests. After one full recording, each run follows an edit of one
class and records the tests that the edit selects. The directory is kept, and used again if it is there.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from checkout import Checkout
from timing import PROGRAM, measure, measure_median

METHODS = 20
FIRST_METHOD_LINE = 5
CLASSES_FOR_EACH_TEST_CLASS = 4
REPEATS = 5


def get_source_path(number: int) -> str:
    return f"src/main/java/p{number // 100}/Part{number}.java"


def write_class(root: Path, number: int, offset: int = 0, limit: int = 1) -> None:
    methods = "".join(
        f"    int step{number}x{method}(int n) {{\n        return n * {method + offset} + LIMIT;\n    }}\n"
        for method in range(METHODS)
    )
    head = f"package p{number // 100};\nclass Part{number} {{\n    static final int LIMIT = {limit};\n"
    (root / get_source_path(number)).parent.mkdir(parents=True, exist_ok=True)
    (root / get_source_path(number)).write_text(f"{head}{methods}}}\n")


def write_tests(root: Path, number: int) -> None:
    tests = "".join(
        f"    @Test void check{method}() {{ new Part{number}().step{number}x{method}(1); }}\n"
        for method in range(METHODS)
    )
    path = root / f"src/test/java/p{number // 100}/Part{number}Test.java"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"package p{number // 100};\nclass Part{number}Test {{\n{tests}}}\n")


def record(checkout: Checkout, tested: range, partial: bool) -> None:
    """Each test executes one method in each of four classes."""
    tests = []
    for number in tested:
        for method in range(METHODS):
            line = str(FIRST_METHOD_LINE + 3 * method)
            paths = [
                {"path": f"p{part // 100}", "files": [{"fileName": f"Part{part}.java", "coveredLines": line}]}
                for part in range(number, number + CLASSES_FOR_EACH_TEST_CLASS)
            ]
            name = f"p{number // 100}/Part{number}Test/check{method}()"
            tests.append({"uniformPath": name, "duration": 0.01 + method / 100, "result": "PASSED", "paths": paths})
    with tempfile.NamedTemporaryFile("w", suffix=".json") as report:
        json.dump({"partial": partial, "tests": tests}, report)
        report.flush()
        checkout.query_json("import", report.name)


def generate(checkout: Checkout, classes: int, runs: int) -> None:
    tested = range(0, classes, CLASSES_FOR_EACH_TEST_CLASS)
    for number in range(classes):
        write_class(checkout.root, number)
    for number in tested:
        write_tests(checkout.root, number)
    checkout.git("init", "--quiet")
    checkout.git("add", "--all")
    checkout.git("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "-qm", "Start")
    record(checkout, tested, partial=False)
    for number in random.Random(0).sample(tested[1:], runs):
        write_class(checkout.root, number, offset=1)
        record(checkout, range(number, number + 1), partial=True)
    checkout.git("add", "--all")


def time_selection(checkout: Checkout, label: str) -> None:
    count = len(checkout.query_json("impacted")["tests"])
    cost = measure_median([measure(PROGRAM, "-C", checkout.root, "impacted") for _ in range(REPEATS)])
    print(f"{label:18}{count:>6} tests selected {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--classes", type=int, default=10_000, help="a multiple of 4")
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    checkout = Checkout(arguments.directory)
    if not arguments.directory.exists():
        generate(checkout, arguments.classes, arguments.runs)
    time_selection(checkout, "no edit")
    write_class(checkout.root, 0, offset=2)
    time_selection(checkout, "method bodies")
    write_class(checkout.root, 0, limit=2)
    time_selection(checkout, "a constant")
    write_class(checkout.root, 0)


if __name__ == "__main__":
    main()
