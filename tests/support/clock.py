"""A Java project of three methods with a test each, for tests of the store, of sharing and of checkouts."""

import re

from support.testwise import Result, import_results

CLOCK = "lib/src/main/java/time/Clock.java"
METHODS = ("hours", "minutes", "seconds")
FILES = {
    CLOCK: "package time;\n\nclass Clock {\n"
    + "".join(f"    int {name}(int ticks) {{\n        return ticks / 1; // {name}\n    }}\n" for name in METHODS)
    + "}\n",
    "lib/src/test/java/time/ClockTest.java": "package time;\n\nclass ClockTest {\n"
    + "".join(f"    @Test\n    void {name}Work() {{\n        new Clock().{name}(1);\n    }}\n" for name in METHODS)
    + "}\n",
    "other/notes.md": "Notes\n",
}


def edit(repo, *methods):
    for name in methods:
        line = re.search(rf"/ (\d+); // {name}", repo.read(CLOCK))
        repo.replace(CLOCK, line[0], f"/ {int(line[1]) + 1}; // {name}")


def record(repo, *methods, options=()):
    """Imports a passing run of the tests of some methods, or of all."""
    results = {f"time/ClockTest/{name}Work()": Result([(CLOCK, f"// {name}")]) for name in methods or METHODS}
    import_results(repo, results, *options, partial=bool(methods))


def list_changed(repo, *options, **keywords):
    changes = repo.get_json("changes", *options, **keywords)["changes"]
    return sorted(change["name"].removeprefix("Clock.") for change in changes)


def list_untested(repo, *options):
    methods = repo.get_json("gaps", *options)["methods"]
    return sorted(method["name"].removeprefix("Clock.") for method in methods if not method["tested"])


def count_runs(repo):
    counts = repo.get_json("gc", "--dry-run")
    return counts["kept"] + counts["dropped"]
