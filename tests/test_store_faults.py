"""Kills, full disks, concurrency and corruption. No acknowledged run is lost, and nothing half-written counts."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import clock
from support.repository import PROGRAM
from support.testwise import list_selected


@pytest.fixture
def project(repo):
    repo.commit(clock.FILES)
    return repo


def write_lcov(repo, method):
    line = repo.find_line(clock.CLOCK, f"// {method}")
    return repo.write_outside(f"{method}.info", f"SF:{clock.CLOCK}\nDA:{line},1\nend_of_record\n")


def kill_repeatedly(repo, arguments, prepare, check, kill_count=40):
    """Kills a command at points spread over the time that it takes. `check` is told whether it had succeeded."""
    random_generator = random.Random(arguments[0])
    prepare()
    started = time.monotonic()
    repo.get_output(*arguments)
    max_delay = time.monotonic() - started
    check(True)
    kills = 0
    while kills < kill_count:
        prepare()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([PROGRAM, *arguments], cwd=repo.root, env=repo.env, **quiet)
        time.sleep(random_generator.uniform(0, max_delay))
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL)
        kills += process.returncode != 0
        max_delay *= 0.9 if process.returncode == 0 else 1.02
        check(process.returncode == 0)


class RunCounter:
    """Checks that each attempt added one whole run, or none if it was killed."""

    def __init__(self, repo):
        self.repo, self.count = repo, 0

    def __call__(self, is_acknowledged):
        before, self.count = self.count, clock.count_runs(self.repo)
        assert self.count - before in ((1,) if is_acknowledged else (0, 1))


def test_killed_import(project):
    kill_repeatedly(project, ["import", write_lcov(project, "hours")], lambda: None, RunCounter(project))


def test_killed_run(repo, tmp_path):
    repo.commit({"app.py": "def start():\n    return 1\n"})
    repo.env["TMPDIR"] = str(tmp_path)
    arguments = ["run", "--manual", "start", "--", "python3", "-c", "import app; app.start()"]
    kill_repeatedly(repo, arguments, lambda: None, RunCounter(repo))


def test_killed_index(project):
    for _ in range(10):
        clock.edit(project, "hours")
        project.commit()
    expected = project.get_json("links")

    def check(_):
        assert project.get_json("links") == expected

    kill_repeatedly(project, ["index"], lambda: shutil.rmtree(project.root / ".git/whichtests"), check)


def test_killed_push(project, tmp_path):
    origin = project.clone(tmp_path / "origin.git", "--bare")
    writer, reader = origin.clone(tmp_path / "writer"), origin.clone(tmp_path / "reader")

    def check(is_acknowledged):
        reader.get_output("pull")
        assert clock.count_runs(reader) == clock.count_runs(writer) or not is_acknowledged

    kill_repeatedly(writer, ["push"], lambda: clock.record(writer), check)
    writer.get_output("push")
    check(True)


def test_killed_gc(project):
    def check(is_acknowledged):
        assert list_selected(project) == []
        assert clock.count_runs(project) == 1 or not is_acknowledged

    kill_repeatedly(project, ["gc"], lambda: clock.record(project), check)


@pytest.mark.parametrize("max_file_size", [0, 5_000, 20_000, 34_000])
def test_a_full_disk(project, max_file_size):
    clock.edit(project, "hours", "minutes")
    project.get_output("import", write_lcov(project, "hours"))
    result = subprocess.run(
        [PROGRAM, "import", write_lcov(project, "minutes")],
        cwd=project.root,
        env=project.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size, max_file_size)),
        check=False,
    )
    assert result.returncode == 0 or (result.returncode == 2 and "disk space" in result.stderr)
    assert clock.list_untested(project) == ([] if result.returncode == 0 else ["minutes"])


def test_sixteen_processes_on_a_new_store(project):
    clock.edit(project, *clock.METHODS)
    reports = [write_lcov(project, method) for method in clock.METHODS[:2]]
    commands = [["import", reports[0]], ["import", reports[1]], ["index"], ["gaps"]] * 4
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(lambda arguments: project.get_output(*arguments), commands))
        assert clock.count_runs(project) == 8
        list(pool.map(lambda arguments: project.get_output(*arguments), [*commands[:12], *[["gc"]] * 4]))
    assert clock.list_untested(project) == ["seconds"]


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_cache_is_rebuilt(project, seed):
    expected = project.get_json("links")
    (cache,) = (project.root / ".git/whichtests").glob("cache*.db")
    content, random_generator = bytearray(cache.read_bytes()), random.Random(seed)
    for _ in range(10**seed % 997):
        content[random_generator.randrange(len(content) if seed else 16)] = random_generator.randrange(256)
    cache.write_bytes(content)
    assert project.get_json("links") == expected


def test_a_damaged_store_is_reported_and_left(project):
    clock.record(project)
    store = project.root / ".git/whichtests/runs.db"
    damaged = os.urandom(100) + store.read_bytes()[100:]
    store.write_bytes(damaged)
    for command in (["impacted"], ["gc"], ["import", write_lcov(project, "hours")]):
        assert "runs.db is damaged" in project.get_error(*command)
    assert store.read_bytes() == damaged


def test_a_newer_store_is_refused_untouched(project):
    clock.record(project)
    store = project.root / ".git/whichtests/runs.db"
    connection = sqlite3.connect(store)
    connection.execute("PRAGMA user_version = 3")
    connection.close()
    before = store.read_bytes()
    for command in (["impacted"], ["gc"], ["import", write_lcov(project, "hours")]):
        assert "newer whichtests" in project.get_error(*command)
    assert store.read_bytes() == before


def test_an_empty_store_file_is_reported_and_left(project):
    clock.record(project)
    store = project.root / ".git/whichtests/runs.db"
    store.write_bytes(b"")
    for command in (["impacted"], ["import", write_lcov(project, "hours")]):
        assert "runs.db is damaged: the file is empty" in project.get_error(*command)
    assert store.read_bytes() == b""


def test_a_missing_table_is_not_reported_as_damage(project):
    clock.record(project)
    connection = sqlite3.connect(project.root / ".git/whichtests/runs.db")
    connection.execute("DROP TABLE runs")
    connection.close()
    message = project.get_error("impacted")
    assert "no such table" in message
    assert "damaged" not in message
