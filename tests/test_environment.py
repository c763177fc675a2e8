"""Variables, installed packages and line endings as inputs of tests, in one store and between machines."""

import sqlite3
import sys
from compression import zstd
from contextlib import closing

import pytest

from support.runs import Suite, get_short_name

SECRET = "correct horse battery staple"
TEAM_KEY = "0123456789abcdef0123456789abcdef"
FILES = {
    ".gitignore": "__pycache__\n.pytest_cache\n",
    ".gitattributes": "*.csv text eol=crlf\n",
    "rows.csv": b"a\r\nb\r\n",
    "test_inputs.py": """\
        import os
        def test_token():
            os.environ.get("SHOP_TOKEN")
        def test_path():
            os.environ.get("PWD"), os.environ.get("SHOP_UNSET")
        def test_rows():
            open("rows.csv", "rb").close()
        def test_nothing():
            pass
        """,
}


def make_suite(repo, *command_prefix, **variables):
    """Each checkout has a key of its own, as on another machine."""
    repo.env.update(XDG_STATE_HOME=f"{repo.root}-state", PWD=str(repo.root), SHOP_TOKEN=SECRET, **variables)
    return Suite(repo, *command_prefix, sys.executable, "-m", "pytest", "-q")


def list_impacted(repo, **variables):
    return [get_short_name(test["id"]) for test in repo.get_json("impacted", **variables)["tests"]]


def clone_with_runs(repo, directory):
    repo.get_output("push", "--file", directory / "runs")
    clone = repo.clone(directory / "clone")
    clone.get_output("pull", "--file", directory / "runs")
    return clone


def test_a_variable_selects_only_its_readers(repo):
    make_suite(repo).record(FILES)
    assert list_impacted(repo, BUILD_NUMBER="7", TERM="dumb", COLUMNS="33", CI="true", NO_COLOR="1") == []
    assert list_impacted(repo, SHOP_TOKEN="other") == ["test_token"]
    assert list_impacted(repo, SHOP_UNSET="") == ["test_path"]
    assert (repo.root.parent / "repo-state/whichtests/environment-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("key", "expected"), [("", {"test_token"}), (TEAM_KEY, set())], ids=["own keys", "team key"])
def test_another_machine_confirms_a_secret_only_with_the_key(repo, tmp_path, key, expected):
    make_suite(repo, WHICHTESTS_ENVIRONMENT_KEY=key).record(FILES)
    clone = clone_with_runs(repo, tmp_path)
    assert make_suite(clone, WHICHTESTS_ENVIRONMENT_KEY=key, BUILD_NUMBER="8").run_passing() == expected
    with closing(sqlite3.connect(clone.root / ".git/whichtests/runs.db")) as store:
        content = b"".join(zstd.decompress(row[0]) for row in store.execute("SELECT packed FROM objects"))
    assert b"SHOP_TOKEN" in content
    assert not any(text.encode() in content for text in (SECRET, TEAM_KEY, str(tmp_path)))


def test_a_secret_in_the_command_is_keyed(repo, tmp_path):
    prefix = ("env", "SHOP_TOKEN=guess")
    suite = make_suite(repo, *prefix).record(FILES)
    assert (suite.run_passing(), list_impacted(repo)) == (set(), [])
    assert make_suite(clone_with_runs(repo, tmp_path), *prefix).run_passing() == suite.everything


def test_a_short_key_is_refused(repo):
    make_suite(repo).record(FILES)
    assert "at least 16" in repo.get_error("impacted", WHICHTESTS_ENVIRONMENT_KEY="short")


def test_line_endings_that_git_converts_select_the_reader(repo):
    make_suite(repo).record(FILES)
    assert list_impacted(repo) == []
    repo.commit({"rows.csv": b"a\nb\n"})
    assert list_impacted(repo) == ["test_rows"]
