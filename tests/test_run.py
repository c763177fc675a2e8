"""The `run` command, apart from what is special to one runner."""

import json
import shlex
import sys

import pytest

from support.runs import Suite, interrupt_run, list_untested

LIBRARY = {
    ".gitignore": "__pycache__\n.pytest_cache\nlocal.txt\n",
    "library.py": """\
        def lend():
            return "lent"
        def renew():
            return "renewed"
        """,
    "test_library.py": """\
        import library
        def test_lend():
            assert library.lend() == "lent"
        def test_renew():
            assert library.renew() == "renewed"
        """,
}
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:xdist", "-p", "no:pytest_cov")
BOTH = {"test_lend", "test_renew"}


@pytest.fixture
def suite(repo):
    return Suite(repo, *PYTEST).record(LIBRARY)


def add_test(repo, text):
    repo.write({"test_library.py": repo.read("test_library.py") + text})


def test_an_empty_selection_starts_no_runner(suite):
    process = suite.repo.run_command("run", "--", *PYTEST)
    assert (process.returncode, process.stdout) == (0, "")
    assert "no test to run; skipped 2 unaffected tests and saved about" in process.stderr


def test_output_and_status_are_the_runners(suite):
    suite.repo.replace("library.py", '"lent"', '"lost"')
    process = suite.repo.run_command("run", "--", *PYTEST)
    assert process.returncode == 1
    assert "1 failed, 1 deselected" in process.stdout
    assert "whichtests" not in process.stdout
    assert "1 failed; skipped 1 unaffected test" in process.stderr


def test_fail_fast_leaves_the_other_tests_selected(suite):
    suite.repo.replace("library.py", "return", "return 1,")
    assert list(suite.run_command("--fail-fast").ran.values()) == ["failed"]
    assert suite.run_command().ran == dict.fromkeys(BOTH, "failed")


def test_a_test_that_only_the_runner_can_name_goes_with_its_file(repo):
    made = "import library\ndef test_made():\n    pass\nfor n in range(1):\n    globals()[f'test_{n}'] = lambda: None\n"
    slow = "import library, time\ndef test_slow():\n    time.sleep(0.3)\n    library.lend()\n"
    suite = Suite(repo, *PYTEST).record({**LIBRARY, "test_made.py": made, "test_a.py": slow})
    repo.replace("test_made.py", "range(1)", "range(2)")
    repo.replace("library.py", '"lent"', '"lent" + ""')
    output = suite.run_command("--order", "likely", arguments=["-vv"]).stderr
    assert output.index("::test_1") < output.index("::test_slow")


def test_other_options_run_everything_and_neutral_ones_nothing(suite):
    assert suite.run_passing(arguments=["-xvs", "--tb", "short"]) == set()
    assert suite.run_passing(arguments=["-W", "error"]) == BOTH


def test_a_filtered_run_claims_nothing_for_the_other_tests(repo):
    repo.commit(LIBRARY)
    suite = Suite(repo, *PYTEST)
    assert suite.run_passing(arguments=["-k", "lend"]) == {"test_lend"}
    assert suite.run_passing(arguments=["-k", "lend"]) == set()
    assert suite.run_passing() == {"test_renew"}


def test_a_filter_that_widens_starts_the_runner(repo):
    suite = Suite(repo, *PYTEST).record(LIBRARY | {"pytest.ini": "[pytest]\naddopts = -k lend\n"})
    assert suite.run_passing(arguments=["-k", "renew"]) == {"test_renew"}


def test_shards_are_disjoint_and_complete(repo):
    repo.commit(LIBRARY)
    suite = Suite(repo, *PYTEST)
    one, two = (suite.run_passing("--no-record", "--shard", shard) for shard in ("1/2", "2/2"))
    assert (one | two, one & two) == (BOTH, set())


def test_audit_reports_a_failure_that_selection_misses(repo):
    outside = repo.write_outside("limit", "1")
    repo.write(LIBRARY)
    add_test(repo, f"def test_limit():\n    assert open({str(outside)!r}).read() == '1'\n")
    suite = Suite(repo, *PYTEST).record({})
    outside.write_text("2")
    process = suite.run_command("--audit", "-o", repo.root.parent / "audit.json")
    assert (process.returncode, len(process.ran), process.report["missed"]) == (1, 3, ["test_library.py::test_limit"])
    assert json.loads((repo.root.parent / "audit.json").read_text()) == process.report


def test_a_crash_keeps_the_finished_tests(repo):
    repo.write(LIBRARY)
    repo.replace("test_library.py", "def test_renew", "def test_crash():\n    library.os.abort()\ndef test_renew")
    repo.replace("library.py", "def lend", "import os\ndef lend")
    suite = Suite(repo, *PYTEST)
    assert suite.run_command().ran == {"test_lend": "passed", "test_crash": "failed"}
    repo.replace("test_library.py", "library.os.abort()", "pass")
    assert suite.run_passing() == {"test_crash", "test_renew"}


def test_ctrl_c_keeps_the_finished_tests_and_no_half_finished_one(repo):
    marker = repo.root.parent / "waiting"
    repo.write(LIBRARY)
    add_test(
        repo,
        "import os, pytest, time\n@pytest.mark.parametrize('case', [1, 2])\ndef test_wait(case):\n"
        f"    if case == 2 and not os.path.exists({str(marker)!r}):\n"
        f"        open({str(marker)!r}, 'w').close()\n        time.sleep(50)\n",
    )
    status, errors = interrupt_run(repo, marker, "run", "--", *PYTEST)
    assert status != 0 and "interrupted" in errors
    assert Suite(repo, *PYTEST).run_passing() == {"test_wait"}


def test_a_runner_that_stops_early_with_success_is_an_error(suite):
    add_test(suite.repo, "def test_leave():\n    __import__('os')._exit(0)\n")
    assert "did not run to the end: test_library.py::test_leave" in suite.repo.get_error("run", "--", *PYTEST)


def test_a_runner_that_reports_nothing_is_an_error(repo):
    repo.commit(LIBRARY)
    assert "reported no test" in repo.get_error("run", "--", *PYTEST, "--version")


def test_a_failure_outside_tests_is_not_forgotten(suite):
    suite.repo.write({"conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 3\n"})
    assert [suite.run_command().returncode for _ in range(2)] == [3, 3]


def test_a_file_that_cannot_be_loaded_fails_until_it_is_fixed(suite):
    suite.repo.write({"test_more.py": "import missing\ndef test_more():\n    pass\n"})
    assert [suite.run_command().returncode for _ in range(2)] == [2, 2]
    suite.repo.replace("test_more.py", "import missing", "")
    assert suite.run_passing() == {"test_more"}
    assert suite.run_command().report["outcome"] == "none"


@pytest.mark.parametrize("added", ["", "# edited"], ids=["undone", "kept"])
def test_a_file_edited_during_the_run_is_not_credited(suite, added):
    suite.repo.replace("library.py", '"lent"', '"le" + "nt"')
    edit = f"text = open('library.py').read()\n    open('library.py', 'w').write(text + {added!r})"
    suite.repo.write({"conftest.py": f"def pytest_sessionfinish():\n    {edit}\n"})
    assert "library.py was edited during the run" in suite.run_command().stderr
    assert list_untested(suite.repo) == {"lend"}
    assert "test_lend" in suite.run_passing()


def test_an_ignored_file_selects_its_reader_when_it_appears_or_changes(suite):
    add_test(suite.repo, "import os\ndef test_local():\n    os.path.exists('local.txt') and open('local.txt').read()\n")
    suite.run_passing()
    for text in ("one", "two"):
        suite.repo.write({"local.txt": text})
        assert suite.run_passing() == {"test_local"}
    assert suite.run_passing() == set()


@pytest.mark.parametrize(
    "wrapper",
    [("env", "PYTHONPATH=."), ("nice", "-n", "1"), ("timeout", "100")],
    ids=lambda wrapper: wrapper[0],
)
def test_wrappers(repo, wrapper):
    assert Suite(repo, *wrapper, *PYTEST).record(LIBRARY).everything == BOTH


def test_the_other_steps_of_a_script_run_although_no_test_does(repo):
    suite = Suite(repo, "sh", "-c", f"echo checked && {' '.join(PYTEST)} 2>&1").record(LIBRARY)
    process = suite.run_command()
    assert (process.returncode, process.ran) == (0, {})
    assert "checked" in process.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "make", "check"], "whichtests import"),
        ([], "no command"),
        (["--", "sh", "-c", "pytest && jest"], "both pytest and jest"),
        (["--", "nice", "go", "test"], "directly before `go`"),
        (["--audit", "--all", "--", "pytest"], "--audit"),
        (["--manual", "x", "--all", "--", "true"], "--all"),
        (["--manual", "x", "--", "true"], "nothing was recorded"),
        (["--manual", "x", "--", "no-such-program"], "cannot start"),
    ],
)
def test_rejected_commands(repo, arguments, message):
    repo.commit(LIBRARY)
    assert message in repo.get_error("run", *arguments)


def test_scripts_that_call_each_other_are_refused(repo):
    repo.commit({"package.json": '{"scripts": {"test": "npm test && npm test && npm test"}}'})
    assert "starts no test runner" in repo.get_error("run", "--", "npm", "test")


def test_a_manual_run_covers_two_languages_until_ctrl_c(repo):
    marker = repo.root.parent / "serving"
    start = repo.commit()
    repo.commit(
        {
            "front.js": f"""\
                function draw() {{ require("node:fs").writeFileSync({json.dumps(str(marker))}, ""); }}
                function hide() {{ return 0; }}
                draw();
                setInterval(() => {{}}, 1000);
                for (const start = Date.now(); Date.now() < start + 1000; ); // It ends well after its parent.
                """,
            "back.py": """\
                import subprocess
                def serve():
                    subprocess.Popen(["node", "front.js"]).wait()
                def purge():
                    return 0
                serve()
                """,
        }
    )
    status, errors = interrupt_run(repo, marker, "run", "--manual", "first look", "--", sys.executable, "back.py")
    assert status == 0, errors
    assert list_untested(repo, start) == {"hide", "purge"}
    repo.replace("front.js", '""', '"drawn"')
    assert [test["id"] for test in repo.get_json("impacted")["manual"]] == ["first look"]


@pytest.mark.parametrize(
    ("format_name", "path", "source", "expected"),
    [
        ("dotnet", "Tests/CartTests.cs", "class CartTests { [Fact] public void Adds() {} }", "FullyQualifiedName~Adds"),
        ("nextest", "tests/cart.rs", "#[test]\nfn adds() {}\n", "test(/(^|::)(adds)(::|$)/)"),
    ],
)
def test_filters_name_the_tests_of_their_own_language(suite, format_name, path, source, expected):
    nothing = suite.repo.get_output("impacted", "--format", format_name)
    suite.repo.replace("library.py", '"lent"', '"lost"')
    assert suite.repo.get_output("impacted", "--format", format_name) == nothing != "\n"
    suite.repo.git("checkout", "--", ".")
    suite.record({path: source})
    assert suite.repo.get_output("impacted", "--format", format_name) == expected + "\n"


def test_a_path_after_an_unknown_flag_does_not_hide_the_other_tests(repo):
    suite = Suite(repo, *PYTEST).record(LIBRARY)
    suite.run_passing(arguments=["--setup-show", "test_library.py::test_lend"])
    repo.replace("library.py", '"renewed"', '"refused"')
    assert suite.run_command().ran["test_renew"] == "failed"


def test_a_test_named_on_the_command_line_runs_although_it_is_unaffected(suite):
    for _ in range(2):
        assert suite.run_passing(arguments=["test_library.py::test_lend"]) == {"test_lend"}


# The umask is process state that no recorder observes.
ORDER_DEPENDENT = {
    "queue_.py": "def is_open():\n    return True\n",
    "test_queue.py": """\
        import os, time, queue_
        def test_open():
            time.sleep(0.2)
            assert queue_.is_open() and not os.umask(0o22) & 0o1
        def test_close():
            assert queue_.is_open()
            os.umask(0o23)
        """,
}


@pytest.mark.parametrize("options", [(), ("--order", "shortest"), ("--order", "shortest", "--fail-fast")])
def test_a_failure_that_only_the_priority_order_causes_is_named_and_does_not_fail(repo, options):
    suite = Suite(repo, *PYTEST).record(ORDER_DEPENDENT)
    repo.replace("queue_.py", "return True", "return not False")
    result = suite.run_command(*options)
    assert (result.returncode, result.ran) == (0, {"test_open": "passed", "test_close": "passed"})
    assert result.report["order_dependent"] == (["test_queue.py::test_open"] if options else [])
    assert suite.run_passing() == set()


@pytest.mark.parametrize("is_lazy", [False, True], ids=["imported by the file", "imported by the test"])
def test_a_layout_edit_goes_through_the_interpreter(repo, is_lazy):
    test = "def test_lend():\n    import library\n" if is_lazy else "import library\ndef test_lend():\n    pass\n"
    library = "def lend():\n    return max(1, 2)\n"
    suite = Suite(repo, *PYTEST).record(
        {**LIBRARY, "library.py": library, "test_library.py": test, "unused.py": library}
    )
    repo.write({"unused.py": b"# coding: no-such-codec\n" + library.encode()})
    assert suite.run_passing() == set()
    repo.write({"library.py": "# A comment.\n" + library})
    assert suite.run_passing() == ({"test_lend"} if is_lazy else set())
    assert suite.repo.run_command("run", "--", *PYTEST).stdout == ""
    repo.write({"library.py": "# coding: no-such-codec\n" + library})
    expected_status = repo.execute(*PYTEST).returncode
    assert [suite.run_command().returncode for _ in range(2)] == [expected_status] * 2 != [0, 0]


def make_shell_suite(repo, steps):
    return Suite(repo, "sh", "-c", f"{steps} && {shlex.join(PYTEST)}")


def test_each_working_directory_of_a_script_is_its_own_suite(repo):
    repo.commit({"a/test_x.py": "def test_x():\n    pass\n", "b/test_x.py": "def test_x():\n    assert False\n"})
    assert make_shell_suite(repo, "cd a").run_passing() == {"test_x"}
    assert make_shell_suite(repo, "cd b").run_command().ran == {"test_x": "failed"}
    assert make_shell_suite(repo, "cd a").run_passing() == set()


def test_the_earlier_steps_of_a_script_and_their_inputs_are_dependencies(repo):
    test = "import os\ndef test_mode():\n    assert os.environ['MODE'] == 'a'\n"
    repo.commit({"test_mode.py": test, "build/mode.env": "export MODE=a\n"})
    assert make_shell_suite(repo, "export MODE=a").run_passing() == {"test_mode"}
    assert make_shell_suite(repo, "export MODE=b").run_command().ran == {"test_mode": "failed"}
    suite = make_shell_suite(repo, ". build/mode.env")
    assert [suite.run_passing(), suite.run_passing()] == [{"test_mode"}, set()]
    repo.replace("build/mode.env", "=a", "=b")
    assert suite.run_command().ran == {"test_mode": "failed"}


@pytest.mark.parametrize("directory", ["-x", "@x"])
def test_the_pytest_filter_passes_when_empty_and_escapes_paths(repo, directory):
    def run_filter():
        arguments = repo.write_outside("arguments", repo.get_output("impacted", "--format", "pytest"))
        result = repo.execute(*PYTEST, f"@{arguments}")
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    Suite(repo, *PYTEST).record({**LIBRARY, f"{directory}/test_x.py": "def test_x():\n    assert 1\n"})
    assert "passed" not in run_filter()
    repo.replace(f"{directory}/test_x.py", "1", "2")
    assert "1 passed" in run_filter()


def test_a_variable_that_a_script_expands_is_a_dependency(repo):
    repo.commit({"test_mode.py": "import os\ndef test_mode():\n    assert os.environ['MODE'] == 'a'\n"})
    suite = make_shell_suite(repo, "export MODE=$SHOP_MODE")
    suite.variables = {"SHOP_MODE": "a"}
    assert [suite.run_passing(), suite.run_passing()] == [{"test_mode"}, set()]
    suite.variables = {"SHOP_MODE": "b"}
    assert suite.run_command().ran == {"test_mode": "failed"}
