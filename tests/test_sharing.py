"""push, pull and gc."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import clock
from support.testwise import list_selected


@pytest.fixture
def origin(repo, tmp_path):
    repo.commit(clock.FILES)
    return repo.clone(tmp_path / "origin.git", "--bare")


def test_shards_that_push_at_once_lose_nothing(origin, tmp_path):
    shards = [origin.clone(tmp_path / f"shard{n}", "--depth", "1") for n in range(6)]
    for shard, method in zip(shards, clock.METHODS * 2, strict=False):
        clock.record(shard, method)
    with ThreadPoolExecutor(len(shards)) as pool:
        assert list(pool.map(lambda shard: shard.get_json("push")["pushed"], shards)) == [1] * 6
    reader = origin.clone(tmp_path / "reader")
    assert reader.get_json("pull")["pulled"] == 6
    clock.edit(reader, "hours")
    assert list_selected(reader) == ["hoursWork"]
    assert (reader.get_json("pull")["pulled"], reader.get_json("push")["pushed"]) == (0, 0)


def test_a_remote_without_runs_gives_none(origin, tmp_path):
    assert origin.clone(tmp_path / "a").get_json("pull")["pulled"] == 0


def test_sharing_leaves_tags_and_hooks_alone(origin, tmp_path):
    clone = origin.clone(tmp_path / "a")
    clone.git("tag", "mine")
    clone.git("config", "fetch.pruneTags", "true")
    clone.write({".git/hooks/pre-push": "#!/bin/sh\nexit 1\n"})
    (clone.root / ".git/hooks/pre-push").chmod(0o755)
    clock.record(clone)
    clone.get_output("push")
    assert (clone.git("tag"), origin.git("tag")) == ("mine", "")


def test_a_partial_clone_pulls(origin, tmp_path):
    origin.git("config", "uploadpack.allowFilter", "true")
    writer = origin.clone(tmp_path / "a")
    clock.record(writer)
    writer.get_output("push")
    reader = origin.clone(tmp_path / "b", "--filter=blob:none")
    reader.get_output("pull")
    assert reader.get_json("impacted")["outcome"] == "none"


def test_a_refused_push_gives_the_remotes_reason(origin, tmp_path):
    origin.write({"hooks/pre-receive": "#!/bin/sh\necho branches only >&2\nexit 1\n"})
    (origin.root / "hooks/pre-receive").chmod(0o755)
    clone = origin.clone(tmp_path / "a")
    clock.record(clone)
    assert "branches only" in clone.get_error("push")


def test_a_ref_of_something_else_is_not_overwritten(origin, tmp_path):
    origin.git("update-ref", "refs/whichtests/runs-2", "HEAD")
    clone = origin.clone(tmp_path / "a")
    clock.record(clone)
    assert "does not hold runs" in clone.get_error("push")
    assert origin.git("rev-parse", "refs/whichtests/runs-2") == origin.git("rev-parse", "HEAD")


def test_without_a_remote_the_message_offers_a_file(repo):
    assert "--file" in repo.get_error("push")


def test_a_file_merges_runs(origin, tmp_path):
    file = tmp_path / "runs"
    first, second, reader = (origin.clone(tmp_path / name) for name in "abc")
    assert reader.get_json("pull", "--file", file)["pulled"] == 0
    clock.record(first, "hours")
    clock.record(second, "minutes", "seconds")
    first.get_output("push", "--file", file)
    second.get_output("push", "--file", file)
    reader.get_output("pull", "--file", file)
    assert list_selected(reader) == []


def test_another_kind_of_file_is_not_overwritten(repo):
    repo.commit(clock.FILES)
    clock.record(repo)
    assert "not a file of runs" in repo.get_error("push", "--file", clock.CLOCK)
    assert repo.git("status", "--porcelain") == ""


def test_a_file_in_a_newer_format_is_refused(repo):
    assert "newer" in repo.get_error("pull", "--file", repo.write_outside("runs", b"whichtests runs\n\x03"))


def test_a_damaged_file_never_adds_a_damaged_run(origin, tmp_path):
    writer, reader = origin.clone(tmp_path / "a"), origin.clone(tmp_path / "b")
    clock.record(writer)
    writer.get_output("push", "--file", tmp_path / "runs")
    intact = (tmp_path / "runs").read_bytes()
    random_generator = random.Random(8)
    for attempt in range(30):
        damaged = bytearray(intact if attempt % 3 else intact[: random_generator.randrange(20, len(intact))])
        damaged[random_generator.randrange(len(damaged))] ^= 1 << random_generator.randrange(8)
        assert reader.run_command("pull", "--file", reader.write_outside("damaged", bytes(damaged))).returncode in (
            0,
            2,
        )
        assert reader.run_command("doctor").returncode == 0


def test_a_damaged_run_is_reported_kept_and_repaired_by_pull(origin, tmp_path):
    clone = origin.clone(tmp_path / "a")
    clock.record(clone)
    clone.get_output("push")
    with sqlite3.connect(clone.root / ".git/whichtests/runs.db") as store:
        store.execute("UPDATE objects SET packed = x'00' WHERE id IN (SELECT id FROM runs)")
    assert "damaged" in clone.get_error("impacted")
    assert "damaged" in clone.get_error("gc")
    assert clone.run_command("doctor").returncode == 1
    clone.get_output("pull")
    assert list_selected(clone) == []


def test_damaged_runs_are_deleted_when_asked(repo):
    repo.commit(clock.FILES)
    clock.record(repo)
    with sqlite3.connect(repo.root / ".git/whichtests/runs.db") as store:
        store.execute("DELETE FROM objects WHERE id NOT IN (SELECT id FROM runs)")
    assert repo.get_json("gc", "--drop-damaged")["dropped"] == 1
    assert repo.get_json("impacted")["outcome"] == "all"


@pytest.mark.parametrize("seed", range(3))
def test_gc_changes_no_answer_on_any_branch(repo, seed):
    random_generator = random.Random(seed)
    start = repo.commit(clock.FILES)
    clock.record(repo)
    repo.git("branch", "topic")
    for _ in range(20):
        repo.git("switch", "--quiet", random_generator.choice(["main", "topic"]))
        clock.edit(repo, random_generator.choice(clock.METHODS))
        repo.commit()
        clock.record(repo, *random_generator.sample(clock.METHODS, random_generator.randint(1, 2)))

    def list_answers():
        for branch in ("main", "topic"):
            repo.git("switch", "--quiet", branch)
            yield sorted(list_selected(repo)), clock.list_untested(repo, "--base", start)

    before = list(list_answers())
    assert repo.get_json("gc")["dropped"] >= 5
    assert list(list_answers()) == before


def test_gc_keeps_manual_runs(repo):
    repo.commit({"app.py": "def start():\n    return 1\n"})
    repo.get_output("run", "--manual", "start it", "--", "python3", "-c", "import app; app.start()")
    repo.commit({"app.py": "def stop():\n    return [2]\n"})
    assert repo.get_json("gc")["kept"] == 1


def test_runs_that_gc_dropped_from_a_remote_stay_dropped(origin, tmp_path):
    busy, idle = origin.clone(tmp_path / "a"), origin.clone(tmp_path / "b")
    for _ in range(4):
        clock.edit(busy, "hours")
        busy.commit()
        clock.record(busy)
        busy.get_output("push")
    busy.git("push", "--quiet")
    idle.get_output("pull")
    assert busy.get_json("gc", "origin")["dropped_shared"] == 3
    assert origin.git("rev-list", "--count", "refs/whichtests/runs-2") == "1"
    assert idle.get_json("push")["pushed"] == 0
    fresh = origin.clone(tmp_path / "c")
    assert fresh.get_json("pull")["pulled"] == 1
    assert list_selected(fresh) == []
