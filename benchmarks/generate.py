"""Makes a large Java repository with a recorded suite and an uncommitted change, for commands.py.

    generate.py DIRECTORY [--scale 0.1]

At scale 1 it has 100,000 commits, 200,000 methods in 10,000 classes, and 50,000 tests. Each commit edits one method,
and every second one its test too. Each test executes four methods of its own class and twenty of others.
"""

import argparse
import json
import random
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from timing import PROGRAM, Cost, measure

METHODS = 20
TESTS = 5
METHODS_A_TEST = METHODS // TESTS
Edits = Counter[tuple[int, int]]


def get_package(number: int) -> str:
    return f"area{number // 500}/part{number // 25}"


def format_class(number: int, edits: Edits) -> tuple[str, str]:
    methods = "".join(
        f"    public int step{number}x{method}(int value) {{\n"
        f"        int scaled = Math.max(value, {method}) * {number};\n"
        f"        return scaled + {edits[number, method]};\n    }}\n"
        for method in range(METHODS)
    )
    text = f"package {get_package(number).replace('/', '.')};\npublic class Stage{number} {{\n{methods}}}\n"
    return f"src/main/java/{get_package(number)}/Stage{number}.java", text


def format_test_file(number: int, edits: Edits) -> tuple[str, str]:
    text = f"package {get_package(number).replace('/', '.')};\nclass Stage{number}Test {{\n"
    for test in range(TESTS):
        text += f"    @Test\n    void checks{test}() {{\n"
        for method in range(test * METHODS_A_TEST, (test + 1) * METHODS_A_TEST):
            text += f"        assertEquals({edits[number, method]}, new Stage{number}().step{number}x{method}(1));\n"
        text += "    }\n"
    return f"src/test/java/{get_package(number)}/Stage{number}Test.java", text + "}\n"


def generate_history(classes: int, commits: int, code: Edits, random_generator: random.Random) -> Iterator[str]:
    """A stream for git fast-import."""
    tests: Edits = Counter()
    for commit in range(commits):
        if commit < classes:
            files = [format_class(commit, code), format_test_file(commit, tests)]
        else:
            edited = random_generator.randrange(classes), random_generator.randrange(METHODS)
            code[edited] += 1
            files = [format_class(edited[0], code)]
            if commit % 2:
                tests[edited] += 1
                files.append(format_test_file(edited[0], tests))
        message = f"WORK-{commit // 5} Edit\n"
        time = 1_400_000_000 + 600 * commit
        yield f"commit refs/heads/main\ncommitter Generator <generator@example.com> {time} +0000\n"
        yield f"data {len(message)}\n{message}"
        for path, text in files:
            yield f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def list_recorded_tests(classes: int, random_generator: random.Random) -> Iterator[dict[str, object]]:
    """Test-wise coverage in Teamscale's format."""

    def get_covered_lines(number: int, first: int) -> dict[str, object]:
        lines = ",".join(f"{4 * method + 4}-{4 * method + 5}" for method in range(first, first + METHODS_A_TEST))
        return {"path": get_package(number), "files": [{"fileName": f"Stage{number}.java", "coveredLines": lines}]}

    for number in range(classes):
        for test in range(TESTS):
            others = [
                get_covered_lines(other, METHODS_A_TEST * random_generator.randrange(TESTS))
                for other in random_generator.sample(range(classes), 5)
            ]
            yield {
                "uniformPath": f"{get_package(number)}/Stage{number}Test/checks{test}()",
                "duration": round(random_generator.expovariate(10), 4),
                "result": "PASSED",
                "paths": [get_covered_lines(number, test * METHODS_A_TEST), *others],
            }


def make_repository(directory: Path, classes: int, random_generator: random.Random) -> Edits:
    code: Edits = Counter()
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", directory], check=True)
    stream = "".join(generate_history(classes, 10 * classes, code, random_generator))
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, text=True, cwd=directory, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=directory, check=True)
    return code


def import_tests(directory: Path, tests: Sequence[object], partial: bool) -> Cost:
    report = directory.resolve() / ".git/testwise.json"
    report.write_text(json.dumps({"partial": partial, "tests": tests}))
    return measure(PROGRAM, "-C", directory, "import", report)


def edit_first_method(directory: Path, number: int, code: Edits) -> None:
    code[number, 0] += 1
    path, text = format_class(number, code)
    (directory / path).write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    classes, random_generator = round(10_000 * options.scale), random.Random(1)
    code = make_repository(options.directory, classes, random_generator)
    print(
        "import of the suite",
        import_tests(options.directory, list(list_recorded_tests(classes, random_generator)), partial=False),
    )
    for number in random_generator.sample(range(classes), 3):
        edit_first_method(options.directory, number, code)


if __name__ == "__main__":
    main()
