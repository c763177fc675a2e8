"""Stores, refs, run files and accepted gaps of format 1.

Release 0.1.0 wrote fixtures/format-1, which must never be regenerated. Its four runs are an imported per-test report, a
pytest run with one failure, a manual run and an LCOV report. `before-gc.runs` holds a fifth run, which `gc` dropped.
The bundle's refs/whichtests/runs has two commits, and the second adds the LCOV run.
"""

import os
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support import clock
from support.repository import PROGRAM, PROJECT, Repository
from test_store_faults import kill_repeatedly

FIXTURES = PROJECT / "tests/fixtures/format-1"
FORMAT_1_REF = "refs/whichtests/runs"
EXPECTED_TESTED = {"Clock.hours", "Clock.minutes", "Clock.seconds", "Cart.total", "tax", "start"}
EXPECTED_TESTED |= {"reserve", "Count", "formatPrice"}
EXPECTED_ACCEPTED = {"refund", "release", "First", "parsePrice"}


@pytest.fixture
def origin(repo, tmp_path):
    repo.git("clone", "--quiet", "--mirror", FIXTURES / "repository.bundle", tmp_path / "origin.git")
    return Repository(tmp_path / "origin.git")


@pytest.fixture
def project(origin, tmp_path):
    """A clone with a store of format 1."""
    clone = origin.clone(tmp_path / "project")
    reset_store(clone)
    return clone


def get_store_path(repo):
    return repo.root / ".git/whichtests/runs.db"


def reset_store(repo):
    path = get_store_path(repo)
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    shutil.copyfile(FIXTURES / "runs.db", path)


def query_store(repo, sql):
    with closing(sqlite3.connect(get_store_path(repo))) as connection:
        return connection.execute(sql).fetchall()


def list_methods(repo, key):
    return {method["name"] for method in repo.get_json("gaps", "--base", "base")["methods"] if method.get(key)}


def assert_all_runs_count(repo):
    assert list_methods(repo, "tested") == EXPECTED_TESTED
    assert "test_shop.py::test_tax" in [test["id"] for test in repo.get_json("impacted")["tests"]]


def test_a_store_is_read_unchanged_and_migrated_by_its_first_write(project):
    assert_all_runs_count(project)
    assert get_store_path(project).read_bytes() == (FIXTURES / "runs.db").read_bytes()
    clock.record(project)
    assert query_store(project, "PRAGMA user_version") == [(2,)]
    assert clock.count_runs(project) == 5
    assert_all_runs_count(project)


@pytest.mark.parametrize("source", [["origin"], ["--file", FIXTURES / "shared.runs"]], ids=["ref", "file"])
def test_pulled_runs_have_the_same_ids_as_migrated_ones(origin, project, tmp_path, source):
    clone = origin.clone(tmp_path / "clone")
    assert clone.get_json("pull", *source)["pulled"] == 4
    assert_all_runs_count(clone)
    clock.record(project)
    assert project.get_json("pull", *source)["pulled"] == 0
    assert set(query_store(clone, "SELECT id FROM runs")) < set(query_store(project, "SELECT id FROM runs"))


def test_a_push_to_a_file_of_format_1_keeps_its_runs(origin, tmp_path):
    writer, reader = origin.clone(tmp_path / "writer"), origin.clone(tmp_path / "reader")
    file = shutil.copyfile(FIXTURES / "shared.runs", tmp_path / "shared.runs")
    clock.record(writer)
    writer.get_output("push", "--file", file)
    assert reader.get_json("pull", "--file", file)["pulled"] == 5


def test_dropped_runs_stay_dropped(origin, project, tmp_path):
    clock.record(project)
    assert project.get_json("pull", "--file", FIXTURES / "before-gc.runs")["pulled"] == 0
    stale = origin.clone(tmp_path / "stale")
    assert stale.get_json("pull", "--file", FIXTURES / "before-gc.runs")["pulled"] == 1
    assert stale.get_json("push")["pushed"] == 0


def test_both_releases_push_to_one_remote(origin, tmp_path):
    second_push = origin.git("rev-parse", FORMAT_1_REF)
    origin.git("update-ref", FORMAT_1_REF, f"{second_push}~")
    writer, reader = origin.clone(tmp_path / "writer"), origin.clone(tmp_path / "reader")
    clock.record(writer)
    writer.get_output("push")
    origin.git("update-ref", FORMAT_1_REF, second_push, f"{second_push}~")
    assert reader.get_json("pull")["pulled"] == 5
    assert_all_runs_count(reader)


def test_gc_drops_runs_of_format_1_from_a_remote(origin, project, tmp_path):
    clock.record(project)
    counts = project.get_json("gc", "origin")
    assert (counts["dropped"], counts["dropped_shared"]) == (1, 1)
    origin.git("update-ref", "-d", FORMAT_1_REF)
    reader = origin.clone(tmp_path / "reader")
    assert reader.get_json("pull")["pulled"] == counts["kept"]
    assert_all_runs_count(reader)


def test_an_interrupted_migration_loses_nothing(project):
    def check_runs(is_acknowledged):
        assert clock.count_runs(project) in ((5,) if is_acknowledged else (4, 5))

    report = project.write_outside("hours.info", f"SF:{clock.CLOCK}\nDA:5,1\nend_of_record\n")
    kill_repeatedly(project, ["import", report], lambda: reset_store(project), check_runs, kill_count=15)


def test_concurrent_processes_migrate_once(project):
    report = project.write_outside("hours.info", f"SF:{clock.CLOCK}\nDA:5,1\nend_of_record\n")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda arguments: project.get_output(*arguments), [["import", report], ["impacted"]] * 4))
    assert clock.count_runs(project) == 8
    assert len(query_store(project, "SELECT * FROM origin")) == 1


def test_a_read_only_store_is_read(project):
    store = get_store_path(project)
    store.chmod(0o444)
    store.parent.chmod(0o555)
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    try:
        gaps = project.execute(*unprivileged, PROGRAM, "gaps", "--base", "base", "--fail-on-gaps")
        gc = project.execute(*unprivileged, PROGRAM, "gc")
    finally:
        store.parent.chmod(0o755)
    assert gaps.returncode == 0, gaps.stdout + gaps.stderr
    assert (gc.returncode, "--store" in gc.stderr) == (2, True)
    assert os.listdir(store.parent) == ["runs.db"]


def test_old_runs_and_accepted_gaps_count_only_for_unchanged_methods(project):
    assert list_methods(project, "accepted") == EXPECTED_ACCEPTED
    project.replace("shop.py", "amount // 5", "amount // 4")
    project.replace("web/price.js", "* 100", "* 10")
    assert list_methods(project, "tested") == EXPECTED_TESTED - {"tax"}
    assert list_methods(project, "accepted") == EXPECTED_ACCEPTED - {"parsePrice"}


def test_a_gap_that_another_parser_accepted_stays_accepted_until_it_changes(project):
    path = ".whichtests-accepted.jsonl"
    project.commit({path: re.sub(r'"fingerprint":\s*"\w+"', '"fingerprint":"0"', project.read(path))})
    assert list_methods(project, "accepted") == EXPECTED_ACCEPTED
    project.replace("web/price.js", "* 100", "* 10")
    project.commit()
    assert list_methods(project, "accepted") == EXPECTED_ACCEPTED - {"parsePrice"}
