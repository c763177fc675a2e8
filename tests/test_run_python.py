"""Recording and selection with pytest and unittest, on both kinds of interpreter."""

import shutil
import sys

import pytest

from support.repository import Repository
from support.runs import Suite, list_untested

DEPOT = {
    ".gitignore": "__pycache__\n.pytest_cache\n.coverage\n",
    "depot/__init__.py": "",
    "depot/limits.py": "def compute():\n    return 40\nLIMIT = compute()\n",
    "depot/lone.py": "def lone():\n    return 1\n",
    "depot/routes.txt": "north",
    "depot/docks/a.txt": "",
    "depot/stock.py": """\
        import functools
        import os
        HERE = os.path.dirname(__file__)
        _index = None
        def count(n):
            return n + 100
        def routes():
            with open(os.path.join(HERE, "routes.txt")) as file:
                return file.read()
        def docks():
            return os.listdir(os.path.join(HERE, "docks"))
        def is_closed():
            return os.path.exists(os.path.join(HERE, "closed.flag"))
        def load_prices():
            return 200
        @functools.cache
        def prices():
            return globals()["load_" + "prices"]()
        def build_index():
            return 300
        def index():
            global _index
            _index = _index or globals()["build_" + "index"]()
            return _index
        def connect():
            return 400
        def in_child():
            return 500
        def in_pool():
            return 600
        def in_thread():
            return 700
        def numbers():
            yield 1
            yield 800
        def doubled(n):
            '''
            >>> doubled(2)
            4
            '''
            return n * 2
        """,
    "tool.sh": "echo 900",
    "tests/conftest.py": """\
        import pytest
        @pytest.fixture(scope="session")
        def connection():
            from depot import stock
            return stock.connect()
        """,
    "tests/test_lone.py": "from depot.lone import lone\ndef test_lone():\n    assert lone() == 1\n",
    "tests/test_limit_a.py": "from depot.limits import LIMIT\ndef test_limit_a():\n    assert LIMIT\n",
    "tests/test_limit_b.py": "from depot.limits import LIMIT\ndef test_limit_b():\n    assert LIMIT == 40\n",
    "tests/odd [name]/test_stock.py": """\
        import multiprocessing, subprocess, sys, threading, unittest
        import pytest
        from depot import stock
        @pytest.mark.parametrize("label", ["a::b", "x [y]\\t\\u00e9"])
        def test_count(label):
            assert stock.count(1) == 101
        def test_routes():
            assert stock.routes() == "north"
        def test_docks():
            assert len(stock.docks()) == 1
        def test_open():
            assert not stock.is_closed()
        def test_warm(connection):
            assert stock.prices() and stock.index()
        def test_prices():
            assert stock.prices() == 200
        def test_index():
            assert stock.index() == 300
        def test_connection(request):
            assert request.getfixturevalue("connection") == 400
        def test_child():
            code = "from depot import stock; print(stock.in_child())"
            assert subprocess.check_output([sys.executable, "-c", code], env={}) == b"500\\n"
        def test_pool():
            with multiprocessing.Pool(1) as pool:
                assert pool.apply(stock.in_pool) == 600
        def test_thread():
            results = []
            thread = threading.Thread(target=lambda: results.append(stock.in_thread()))
            thread.start()
            thread.join()
            assert results == [700]
        def test_shell():
            assert subprocess.check_output("cat tool.sh | sh", shell=True) == b"900\\n"
        class Numbers(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.numbers = list(stock.numbers())
            def test_first(self):
                self.assertEqual(self.numbers[0], 1)
            def test_last(self):
                self.assertEqual(self.numbers[1], 800)
        """,
}
STOCK = "depot/stock.py"
# The edit, the tests that it breaks, and one that is unaffected although it imports the same module.
EDITS = {
    "body": ((STOCK, "100", "101"), ["test_count"], "test_routes"),
    "data file": (("depot/routes.txt", "north", "south"), ["test_routes"], "test_count"),
    "listed directory": (("depot/docks/b.txt", None, ""), ["test_docks"], "test_count"),
    "existence check": (("depot/closed.flag", None, ""), ["test_open"], "test_count"),
    "import": (("depot/limits.py", "40", "41"), ["test_limit_b"], "test_count"),
    "memoized": ((STOCK, "200", "201"), ["test_prices"], "test_count"),
    "lazy global": ((STOCK, "300", "301"), ["test_index"], "test_count"),
    "fixture": ((STOCK, "400", "401"), ["test_connection"], "test_count"),
    "child": ((STOCK, "500", "501"), ["test_child"], "test_count"),
    "pool": ((STOCK, "600", "601"), ["test_pool"], "test_child"),
    "thread": ((STOCK, "700", "701"), ["test_thread"], "test_pool"),
    "class set-up": ((STOCK, "800", "801"), ["test_last"], "test_count"),
    "untraced program": (("tool.sh", "900", "901"), ["test_shell"], "test_count"),
    "doctest": ((STOCK, "    4\n", "    5\n"), ["depot.stock.doubled"], "test_count"),
}
PYTEST = ("-m", "pytest", "-q", "-p", "no:xdist", "-p", "no:pytest_cov")


@pytest.fixture(scope="module", params=[sys.executable, "python3.9"], ids=["latest", "oldest"])
def depot(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("depot")
    variables = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    repo = Repository.create(directory / "repo")
    return Suite(repo, request.param, *PYTEST, "--doctest-modules", **variables).record(DEPOT)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_selects_the_tests_that_it_breaks(depot, name):
    edit, broken, unaffected = EDITS[name]
    depot.check_edit(edit, broken, ["test_lone", unaffected])


def test_ids_are_node_ids_without_parameters(depot):
    ids = {test["id"] for test in depot.repo.get_json("impacted", "--always", "*")["tests"]}
    assert {f"tests/odd [name]/test_stock.py::{name}" for name in ("test_count", "Numbers::test_last")} <= ids


def test_a_new_test_that_only_pytest_can_find_runs(depot):
    assert (
        "test_made" in depot.run_after_edit("tests/test_lone.py", "def test", "test_made = lambda: None\ndef test").ran
    )


def record_small_suite(repo, tests, *arguments, **files):
    library = "def one():\n    return 1\ndef two():\n    return 2\n"
    files = {".gitignore": DEPOT[".gitignore"], "sums.py": library, "test_sums.py": tests} | files
    return Suite(repo, sys.executable, *(arguments or PYTEST)).record(files)


TWO_TESTS = "import sums\ndef test_one():\n    assert sums.one() == 1\ndef test_two():\n    assert sums.two() == 2\n"


@pytest.mark.parametrize("arguments", [("-n", "2"), ("--cov=sums",)], ids=["xdist", "pytest-cov"])
def test_with_plugins(repo, arguments):
    suite = record_small_suite(repo, TWO_TESTS, "-m", "pytest", *arguments)
    suite.check_edit(("sums.py", "2", "3"), ["test_two"], ["test_one"])
    if "--cov=sums" in arguments:
        assert "100%" in suite.run_command("--all").stderr


@pytest.mark.parametrize("core", ["sysmon", "ctrace"])
@pytest.mark.parametrize("arguments", [("pytest", "--cov=."), ("coverage", "run", "-m", "pytest")], ids=" ".join)
def test_coverage_figures_are_unchanged(repo, core, arguments):
    suite = record_small_suite(repo, TWO_TESTS, "-m", *arguments, "-W", "error")
    suite.variables["COVERAGE_CORE"] = core
    suite.run_passing("--all")
    recorded = repo.execute(sys.executable, "-m", "coverage", "report").stdout
    repo.execute(*suite.command, **suite.variables)
    assert recorded == repo.execute(sys.executable, "-m", "coverage", "report").stdout
    assert "sums.py" in recorded


def test_other_tools_can_claim_any_monitoring_id(repo):
    tests = """\
        import sys, pytest, sums
        @pytest.mark.parametrize("tool_id", [*range(6), *range(6)])
        def test_claim(tool_id):
            assert sys.monitoring.get_tool(tool_id) is None
            sys.monitoring.use_tool_id(tool_id, "other")
            assert sys.monitoring.get_events(tool_id) == 0 and sums.one() == 1
            sys.monitoring.free_tool_id(tool_id)
        def test_one():
            assert sums.one() == 1
        def test_two():
            assert sums.two() == 2
        """
    suite = record_small_suite(repo, tests)
    suite.check_edit(("sums.py", "1", "3"), ["test_claim", "test_one"], ["test_two"])
    suite.check_edit(("sums.py", "2", "3"), ["test_two"], ["test_claim", "test_one"])


@pytest.mark.parametrize("statement", ["lazy from limits import LIMIT", "lazy import limits"])
@pytest.mark.parametrize("earlier_import", ["", "import limits"], ids=["first import", "already loaded"])
def test_a_lazy_import_counts_for_every_user(repo, statement, earlier_import):
    expression = "LIMIT" if "LIMIT" in statement else "limits.LIMIT"
    files = {
        "limits.py": "def compute():\n    return 40\nLIMIT = compute()\n",
        "quota.py": f"{statement}\ndef get_quota():\n    return {expression}\n",
        "test_earlier.py": f"{earlier_import}\ndef test_earlier():\n    pass\n",
        "test_quota.py": "import quota\n"
        + "".join(f"def test_{name}():\n    assert quota.get_quota() == 40\n" for name in ("first", "second")),
    }
    suite = record_small_suite(repo, TWO_TESTS, **files)
    suite.check_edit(("limits.py", "40", "41"), ["test_first", "test_second"], ["test_one"])


def test_a_file_without_a_selected_test_is_not_imported(repo):
    log = repo.write_outside("imports", "")
    other = f"open({str(log)!r}, 'a').write('x')\ndef test_other():\n    pass\n"
    record_small_suite(repo, TWO_TESTS, **{"test_other.py": other}).check_edit(
        ("sums.py", "2", "3"), ["test_two"], ["test_other"]
    )
    assert log.read_text() == "x"


def test_tests_run_in_the_chosen_order(repo):
    suite = record_small_suite(repo, TWO_TESTS)
    repo.replace("sums.py", "2", "3")
    suite.run_command()
    repo.replace("sums.py", "1", "0 + 1")
    process = suite.run_command("--order", "likely", arguments=["-vv"])
    assert process.report["selected"] == ["test_sums.py::test_two", "test_sums.py::test_one"]
    assert process.stderr.index("test_two FAILED") < process.stderr.index("test_one PASSED")


def test_some_cases_do_not_pass_for_all(repo):
    tests = "import pytest, sums\n@pytest.mark.parametrize('n', [1, 2])\ndef test_n(n):\n    assert n <= sums.two()\n"
    suite = record_small_suite(repo, tests)
    repo.replace("sums.py", "2", "1")
    assert suite.run_passing(arguments=["test_sums.py::test_n[1]"]) == {"test_n[1]"}
    assert suite.run_command().ran == {"test_n": "failed"}


def test_a_pytest_that_a_test_starts_ignores_the_plan(repo):
    inner = "[sys.executable, '-m', 'pytest', '-q', '-k', 'one']"
    tests = f"{TWO_TESTS}import subprocess, sys\ndef test_inner():\n    assert subprocess.call({inner}) == 0\n"
    suite = record_small_suite(repo, tests)
    assert suite.run_after_edit("test_sums.py", "== 0", "< 1").ran == {"test_inner": "passed"}
    suite.check_edit(("sums.py", "1", "3"), ["test_one", "test_inner"], ["test_two"])


def test_only_functions_that_ran_close_gaps(repo):
    suite = record_small_suite(repo, TWO_TESTS)
    more = (
        "def run(call):\n    call()\n    return lambda f: f\n@run(\n    lambda: 0\n)\ndef uncalled():\n    return 0\n"
    )
    repo.write({"sums.py": repo.read("sums.py") + more + "class Box:\n    def unused(self): return 1\n"})
    suite.run_passing("--all")
    assert list_untested(repo) == {"uncalled", "Box.unused"}


def test_an_installed_copy_is_mapped_to_its_source(repo):
    installed = repo.root.parent / "site-packages"
    repo.write({"src/sums/__init__.py": "def one():\n    return 1\ndef two():\n    return 2\n"})
    shutil.copytree(repo.root / "src", installed)
    suite = Suite(repo, sys.executable, *PYTEST, PYTHONPATH=str(installed))
    suite.record({".gitignore": DEPOT[".gitignore"], "test_sums.py": TWO_TESTS})
    repo.replace("src/sums/__init__.py", "2", "3")
    assert suite.run_passing() == {"test_two"}  # Against the old copy, so it says nothing of the new source.
    shutil.copytree(repo.root / "src", installed, dirs_exist_ok=True)
    assert suite.run_command().ran["test_two"] == "failed"


def test_the_recorder_is_invisible(repo):
    site = repo.write_outside("site/sitecustomize.py", "import sys\nsys.customised = True\n").parent
    tests = """\
        import os, sys, warnings
        from unittest import mock
        def test_invisible():
            assert sys.customised and sys.gettrace() is None and os.stat in os.supports_fd
            with warnings.catch_warnings(record=True) as caught, mock.patch("os.write") as write:
                warnings.simplefilter("always")
                import old
            assert caught[0].filename == __file__ and not write.called
        """
    old = "import warnings\nwarnings.warn('old', stacklevel=2)\n"
    suite = Suite(repo, sys.executable, *PYTEST, PYTHONPATH=str(site)).record({"test_it.py": tests, "old.py": old})
    assert suite.everything == {"test_invisible"}


def test_unittest(repo):
    tests = """\
        import unittest, sums
        class Sums(unittest.TestCase):
            def test_one(self):
                self.assertEqual(sums.one(), 1)
            @unittest.skip("not yet")
            def test_later(self):
                pass
        class Shared(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.two = sums.two()
            def test_set(self):
                self.assertTrue(self.two)
            def test_two(self):
                self.assertEqual(self.two, 2)
        """
    suite = record_small_suite(repo, tests, "-m", "unittest")
    assert suite.run_passing() == set()
    suite.check_edit(("sums.py", "2", "3"), ["test_two"], ["test_one"])
    suite.check_edit(("sums.py", "1", "3"), ["test_one"], ["test_two", "test_set"])


def test_the_filter_for_pytest(repo):
    record_small_suite(repo, TWO_TESTS)

    def run_pytest():
        arguments = repo.write_outside("arguments", repo.get_output("impacted", "--format", "pytest"))
        return repo.execute(sys.executable, *PYTEST, f"@{arguments}")

    def get_summary_line():
        return run_pytest().stdout.splitlines()[-1]

    empty_run = run_pytest()
    assert empty_run.returncode == 0 and "passed" not in empty_run.stdout
    repo.replace("sums.py", "2", "3")
    assert get_summary_line().startswith("1 failed in")
    repo.write({"test_new.py": "def test_new():\n    pass\n"})
    assert get_summary_line().startswith("1 failed, 1 passed in")
    repo.write({"pytest.ini": "[pytest]\n"})
    assert get_summary_line().startswith("1 failed, 2 passed in")


def test_ten_thousand_selected_tests(repo):
    checks = "".join(f"def test_{number}():\n    assert one() == 1\n" for number in range(500))
    files = {f"test_{number}.py": "from lib import one\n" + checks for number in range(20)}
    files["test_other.py"] = "def test_other():\n    assert True\n"
    repo.commit({**files, "lib.py": "def one():\n    return 1\n", ".gitignore": ".pytest_cache\n"})
    command = ("run", "--", "python3", "-m", "pytest", "--quiet", "--assert=plain")
    assert "10001 passed" in repo.get_output(*command)
    repo.replace("lib.py", "return 1", "return 2 - 1")
    assert "10000 passed" in repo.get_output(*command)
