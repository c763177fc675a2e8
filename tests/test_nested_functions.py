"""A changed function within another is a gap until it runs, although the outer function ran."""

import sys

import pytest

from support.runs import Suite, list_untested

PYTHON_FILES = {
    ".gitignore": "__pycache__\n",
    "retry.py": """\
        import functools
        def build_handlers(limit):
            offset = 1
            @functools.cache
            def on_success():
                return 10
            def on_error():
                return 20
            on_timeout = lambda: 30
            return on_success, on_error, on_timeout
        def get_default(value=(lambda: 40)()): return value
        """,
    "test_retry.py": """\
        import retry
        def test_success():
            assert retry.build_handlers(3)[0]()
        """,
}
GO_FILES = {
    "go.mod": "module retry\n\ngo 1.27\n",
    "retry.go": """\
        package retry
        func build_handlers() []func() int {
            return []func() int{func() int { return 10 },
                func() int {
                    return 20
                },
            }
        }
        """,
    "retry_test.go": """\
        package retry
        import "testing"
        func TestSuccess(t *testing.T) { build_handlers()[0]() }
        """,
}
SUITES = {
    "python": (PYTHON_FILES, "retry.py", [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]),
    "go": (GO_FILES, "retry.go", ["go", "test", "./..."]),
}


@pytest.mark.parametrize(
    ("language", "old", "expected"),
    [
        ("python", "offset = 1", set()),
        ("python", "10", set()),
        ("python", "20", {"build_handlers"}),
        ("python", "30", {"build_handlers"}),
        ("python", "40", {"get_default"}),
        ("go", "10", set()),
        ("go", "20", {"build_handlers"}),
    ],
)
def test_gap_after_an_edit(repo, language, old, expected):
    files, path, command = SUITES[language]
    repo.commit(files)
    repo.replace(path, old, old + "1")
    Suite(repo, *command).run_passing("--all")
    assert list_untested(repo) == expected


def test_gap_names_the_line_and_closes_in_a_later_run(repo):
    files, path, command = SUITES["python"]
    suite = Suite(repo, *command)
    repo.commit(files)
    repo.replace(path, "20", "21")
    suite.run_passing("--all")
    (method,) = repo.get_json("gaps")["methods"]
    assert (method["cause"], method["unexecuted_lines"]) == ("nested_not_executed", [repo.find_line(path, "return 21")])
    repo.write({"test_error.py": "import retry\ndef test_error():\n    assert retry.build_handlers(3)[1]()\n"})
    assert suite.run_passing() == {"test_error"}
    assert list_untested(repo) == set()


def test_javascript_callbacks_on_one_line_are_told_apart(repo):
    source = "function buildHandlers() { return [() => 10, () => 20]; }\nbuildHandlers()[0]();\n"
    for old, expected in [("10", set()), ("20", {"buildHandlers"})]:
        repo.commit({"retry.js": source})
        repo.replace("retry.js", old, old + "1")
        repo.get_output("run", "--manual", "smoke", "--", "node", "retry.js")
        assert list_untested(repo) == expected
