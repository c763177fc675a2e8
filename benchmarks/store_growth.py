"""Measures the store over 1,000 recorded commits of a generated repository, before and after `gc`.

Each commit edits one method and records the tests that execute it. The last step records the whole suite again.
"""

import json
import random
import subprocess
import tempfile
from pathlib import Path

from generate import edit_first_method, import_tests, list_recorded_tests, make_repository
from timing import PROGRAM, measure

CLASSES = 500
COMMITS = 1000


def measure_growth(directory: Path) -> None:
    random_generator = random.Random(1)
    code = make_repository(directory, CLASSES, random_generator)
    tests = {json.dumps(test): test for test in list_recorded_tests(CLASSES, random_generator)}
    import_tests(directory, list(tests.values()), partial=False)
    store = directory / ".git/whichtests/runs.db"
    one_run = store.stat().st_size

    def print_row(title: str) -> None:
        size, cost = store.stat().st_size, measure(PROGRAM, "-C", directory, "impacted")
        print(f"{title:28}{size / 1e6:6.2f} MB  {size / one_run:5.1f} x  impacted: {cost}")

    print_row("one full run")
    for _ in range(COMMITS):
        number = random_generator.randrange(CLASSES)
        edit_first_method(directory, number, code)
        identity = ["-c", "user.name=Generator", "-c", "user.email=generator@example.com"]
        subprocess.run(["git", *identity, "commit", "--quiet", "--all", "--message=Edit"], cwd=directory, check=True)
        covers_it = f'"Stage{number}.java", "coveredLines": "4-'
        import_tests(directory, [test for text, test in tests.items() if covers_it in text], partial=True)
    print_row(f"after {COMMITS} commits")
    measure(PROGRAM, "-C", directory, "gc")
    print_row("after gc")
    import_tests(directory, list(tests.values()), partial=False)
    measure(PROGRAM, "-C", directory, "gc")
    print_row("after a full run and gc")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure_growth(Path(scratch) / "repository")
