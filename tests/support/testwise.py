"""Made-up test-wise coverage, for tests of selection that need no runner."""

import json
from dataclasses import dataclass, field


@dataclass
class Result:
    """`executes` has a path and a piece of text for each line that the test covers."""

    executes: list = field(default_factory=list)
    seconds: float = 1.0
    outcome: str = "PASSED"


def import_results(repo, results, *options, partial=False):
    """Imports results, by ids such as shop/CartTest/total(), for the working tree."""
    tests = []
    for name, result in results.items():
        lines = {}
        for path, text in result.executes:
            lines.setdefault(path, []).append(str(repo.find_line(path, text)))
        paths = [
            {
                "path": path.rpartition("/")[0],
                "files": [{"fileName": path.rpartition("/")[2], "coveredLines": ",".join(covered)}],
            }
            for path, covered in lines.items()
        ]
        tests.append({"uniformPath": name, "duration": result.seconds, "result": result.outcome, "paths": paths})
    repo.get_output(
        "import", repo.write_outside("testwise.json", json.dumps({"partial": partial, "tests": tests})), *options
    )


def get_method_name(test):
    return test["id"].removesuffix("()").replace("/", "#").rpartition("#")[2]


def list_selected(repo, *options):
    """The method names of the tests that `impacted` selects, in order."""
    return [get_method_name(test) for test in repo.get_json("impacted", *options)["tests"]]
