"""Each reason not to select a test, with an example in which it applies and a counter-example in which it must not."""

import re
import sys

import pytest

from support.repository import PROJECT, Repository
from support.runs import Suite

FILES = {
    ".gitignore": "__pycache__\n",
    "README.md": "Manual\n",
    "docs/usage.md": "usage\n",
    "data/unused.json": "{}",
    "data/rates.json": "19",
    "build/region.txt": "eu",
    "shop/__init__.py": "",
    "shop/tax.py": """\
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from decimal import Decimal
        RATES = {}
        if not TYPE_CHECKING:
            RATES["standard"] = 19
        def get_rate():
            rate = RATES["standard"]
            return rate
        def get_unused():
            return 0
        class Invoice:
            def get_total(self):
                return 7
        """,
    "tests/test_shop.py": """\
        import operator, pathlib, subprocess, time
        import pytest
        from shop import tax
        def test_import():
            assert tax
        def test_rate():
            time.sleep(0.02)
            assert tax.get_rate() == 19
        def test_total():
            time.sleep(0.02)
            assert operator.methodcaller("get_" + "total")(tax.Invoice()) == 7
        def test_usage():
            assert pathlib.Path("docs/usage.md").read_text() == "usage\\n"
        def test_rates():
            assert pathlib.Path("data/rates.json").read_text() == "19"
        def test_no_log():
            assert not pathlib.Path("errors.log").exists()
        @pytest.mark.skip
        def test_disabled():
            assert False
        """,
    "scripts/test_script.py": """\
        import subprocess
        def test_region():
            assert subprocess.check_output(["sh", "-c", "cat build/region.txt"], text=True) == "eu"
        """,
}
TAX = "shop/tax.py"
# exemption: (an edit that it applies to, a similar edit that breaks a test, that test)
CHANGE_EXEMPTIONS = {
    "refactoring": ((TAX, "get_unused", "get_spare"), (TAX, "def get_total", "def get_sum"), "test_total"),
    "new-file-declaration": (
        ("shop/extra.py", None, "RATES = {}\n"),
        ("tests/conftest.py", None, "from shop import tax\ntax.RATES.clear()\n"),
        "test_rate",
    ),
    "type-checking-only": ((TAX, "import Decimal", "import Context"), (TAX, "= 19", "= 20"), "test_rate"),
    "unread-documentation": (("README.md", "Manual", "Guide"), ("docs/usage.md", "usage", "help"), "test_usage"),
    "unread-build-artifact": (("build.log", None, ""), ("errors.log", None, ""), "test_no_log"),
    "unread-data": (("data/unused.json", "{}", "[]"), ("data/rates.json", "19", "20"), "test_rates"),
}
TEST_EXEMPTIONS = {"passed-unaffected", "change-reverted", "failure-reverted", "skipped-by-runner", "loading-verified"}


def record_suite(repository):
    return Suite(repository, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider").record(FILES)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return record_suite(Repository.create(tmp_path_factory.mktemp("exemptions") / "repo"))


def get_exemptions(repository, test_name):
    explanation = repository.get_json("impacted", "--explain", f"tests/test_shop.py::{test_name}")
    return explanation["tests"][0].get("exemption"), {row["exemption"] for row in explanation["exempted_changes"]}


def get_failures(process):
    return {name for name, outcome in process.ran.items() if outcome == "failed"}


@pytest.mark.parametrize("name", CHANGE_EXEMPTIONS)
def test_change_exemption_and_counter_example(suite, name):
    (path, old, new), counter_example, broken_test = CHANGE_EXEMPTIONS[name]
    suite.repo.write({path: new}) if old is None else suite.repo.replace(path, old, new)
    try:
        test_exemption, change_exemptions = get_exemptions(suite.repo, "test_total")
    finally:
        suite.repo.git("checkout", "--", ".")
        suite.repo.git("clean", "-fdq")
    assert (test_exemption, name in change_exemptions) == ("passed-unaffected", True)
    assert broken_test in get_failures(suite.run_after_edit(*counter_example))


def test_committed_file_in_an_output_directory_is_no_build_artifact(suite):
    assert get_failures(suite.run_after_edit("build/region.txt", "eu", "us")) == {"test_region"}


def test_exemptions_of_tests(repo):
    suite = record_suite(repo)
    assert get_exemptions(repo, "test_disabled")[0] == "skipped-by-runner"
    assert "Exemption: passed-unaffected" in repo.get_output("impacted", "--explain", "test_usage")

    for edited_return, exemption in [("return rate + 0", "change-reverted"), ("return rate + 10", "failure-reverted")]:
        repo.replace(TAX, "return rate", edited_return)
        assert "test_rate" in suite.run_command().ran
        repo.git("checkout", "--", ".")
        assert get_exemptions(repo, "test_rate")[0] == exemption


def test_changed_script_is_loaded_once(repo):
    suite = record_suite(repo)
    repo.replace(TAX, "get_unused():", "get_unused(limit=1):")
    assert suite.run_passing()
    assert "loading-verified" in get_exemptions(repo, "test_rate")[1]
    repo.replace(TAX, "limit=1", "limit=undefined_name")
    assert suite.run_command().returncode != 0


def test_manual_and_tests_cover_every_exemption():
    names = set(re.findall(r'"([a-z]+(?:-[a-z]+)*)"', (PROJECT / "src/impact/exemption.cpp").read_text()))
    assert names == {*CHANGE_EXEMPTIONS, *TEST_EXEMPTIONS}
    assert all(f"`{name}`" in (PROJECT / "docs/impact.md").read_text() for name in names)
