"""A docstring selects the tests that can read it, and is no gap."""

import sys

import pytest

from support.repository import Repository
from support.runs import Suite

FILES = {
    ".gitignore": "__pycache__\n",
    "usage.py": '''\
        """Prints a receipt."""
        def get_usage():
            return __doc__
        ''',
    "commands.py": '''\
        import cmd
        import functools
        @functools.singledispatch
        def cancel(order):
            """Cancels an order."""
        class Shell(cmd.Cmd):
            def do_pay(self, line):
                """Pays the bill."""
        ''',
    "tax.py": '''\
        def get_rate():
            """Returns the rate."""
            return 19
        ''',
    "test_usage.py": """\
        import usage
        def test_usage():
            assert "receipt" in usage.get_usage()
        """,
    "test_commands.py": """\
        import io
        import commands
        def test_decorated():
            assert "order" in getattr(commands.cancel, "__" + "doc__")
        def test_shell_help():
            output = io.StringIO()
            commands.Shell(stdout=output).onecmd("help pay")
            assert "bill" in output.getvalue()
        """,
    "test_tax.py": """\
        import tax
        def test_rate():
            assert tax.get_rate() == 19
        """,
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    repo = Repository.create(tmp_path_factory.mktemp("docstrings") / "shop")
    return Suite(repo, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider").record(FILES)


@pytest.mark.parametrize(
    ("path", "old", "failing_test"),
    [
        ("usage.py", "receipt", "test_usage"),
        ("commands.py", "an order", "test_decorated"),
        ("commands.py", "bill", "test_shell_help"),
    ],
)
def test_docstring_selects_its_reader(suite, path, old, failing_test):
    suite.check_edit((path, old, "other"), [failing_test], ["test_rate"])


def test_unread_docstring_selects_nothing(suite):
    assert suite.run_after_edit("tax.py", "the rate", "a percentage").ran == {}


def test_docstring_is_no_gap(repo):
    repo.commit(FILES)
    repo.replace("commands.py", "an order", "a sale")
    assert repo.get_json("gaps")["methods"] == []
