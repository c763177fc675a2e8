"""The change that each kind of checkout gives, and the base that it is measured from."""

import hashlib
import os
import sys

import pytest

from support import clock
from support.repository import Repository
from support.testwise import list_selected


@pytest.fixture
def project(repo):
    """On main, whose last commit edited `hours`."""
    repo.commit(clock.FILES)
    clock.edit(repo, "hours")
    repo.commit()
    return repo


def start_topic(repo):
    repo.git("switch", "--quiet", "--create", "topic")
    for method in ("minutes", "seconds"):
        clock.edit(repo, method)
        repo.commit()


def test_on_the_default_branch_the_change_is_the_edits_or_else_the_last_commit(project):
    assert clock.list_changed(project) == ["hours"]
    clock.edit(project, "minutes")
    assert clock.list_changed(project) == ["minutes"]


def test_a_stray_report_does_not_hide_the_last_commit(project):
    project.write({"lcov.info": "TN:\n"})
    assert "hours" in clock.list_changed(project)


@pytest.mark.parametrize("name", ["main", "master", "stable/2"])
def test_a_branch_is_measured_from_the_default_branch_of_any_name(tmp_path, name):
    repo = Repository.create(tmp_path / "repo", name)
    repo.commit(clock.FILES)
    start_topic(repo)
    repo.git("switch", "--quiet", name)
    clock.edit(repo, "hours")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    for checkout in (repo, clone):
        checkout.git("switch", "--quiet", "topic")
        assert clock.list_changed(checkout) == ["minutes", "seconds"]


def test_a_date_is_a_base(project):
    assert clock.list_changed(project, "--base", "2021-01-01") == []
    assert set(clock.METHODS) <= set(clock.list_changed(project, "--base", "2019-01-01"))


def test_a_pull_requests_merge_commit(project, tmp_path):
    start_topic(project)
    project.git("switch", "--quiet", "--detach", "main")
    project.git("merge", "--quiet", "--no-ff", "topic")
    project.git("update-ref", "refs/pull/1/merge", "HEAD")
    job = Repository.create(tmp_path / "job")
    job.git("fetch", "--quiet", "--depth=1", project.root.as_uri(), "refs/pull/1/merge:refs/remotes/pull/1/merge")
    job.git("checkout", "--quiet", "pull/1/merge")
    assert "git fetch" in job.get_error("changes")
    job.git("fetch", "--quiet", "--depth=2", project.root.as_uri(), "refs/pull/1/merge")
    assert clock.list_changed(job) == ["minutes", "seconds"]


def test_a_clone_of_one_branch_does_not_take_it_for_the_default(project, tmp_path):
    start_topic(project)
    project.git("switch", "--quiet", "main")
    job = project.clone(tmp_path / "job", "--single-branch", "--branch", "topic")
    assert "--base" in job.get_error("changes")


def test_a_shallow_clone_names_the_fetch_that_it_needs(project, tmp_path):
    shallow = project.clone(tmp_path / "shallow", "--depth", "1")
    for options in ([], ["--base", "HEAD~1"], ["--commit", "HEAD"], ["--base", "2019-01-01"]):
        assert "git fetch --unshallow" in shallow.get_error("gaps", *options)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone(project, tmp_path, kind):
    project.git("config", "uploadpack.allowFilter", "true")
    partial = project.clone(tmp_path / "partial", f"--filter={kind}")
    assert clock.list_changed(partial) == ["hours"]
    assert partial.get_json("links")["links"] == project.get_json("links")["links"] != []


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_files_outside_a_sparse_checkout_are_not_deleted(project, index):
    project.git("sparse-checkout", "set", "--cone", index, "other")
    assert clock.list_changed(project) == ["hours"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_counts(project, flag):
    project.git("update-index", flag, clock.CLOCK)
    clock.edit(project, "seconds")
    assert clock.list_changed(project) == ["seconds"]


def test_a_linked_worktree_shares_the_store(project, tmp_path):
    clock.record(project)
    project.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked = Repository(tmp_path / "linked")
    clock.edit(linked, "minutes")
    assert list_selected(linked) == ["minutesWork"]


def test_an_edit_inside_a_submodule_is_a_change(project, tmp_path):
    library = Repository.create(tmp_path / "library")
    library.commit({"rates.txt": "1\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.root, "library")
    project.commit()
    assert clock.list_changed(project, "--base", "HEAD") == []
    project.write({"library/rates.txt": "2\n"})
    assert clock.list_changed(project, "--base", "HEAD") == ["library"]


def test_a_bare_repository(project, tmp_path):
    bare = project.clone(tmp_path / "bare.git", "--bare")
    assert clock.list_untested(bare) == ["hours"]
    bare.write({"config": None})
    assert clock.list_untested(bare) == ["hours"]


def test_a_repository_with_no_commit(repo):
    repo.write(clock.FILES)
    assert clock.list_untested(repo) == list(clock.METHODS)
    clock.record(repo)
    assert (clock.list_untested(repo), list_selected(repo)) == ([], [])
    assert "Tests to run" in repo.get_output()


def test_a_subdirectory_gives_the_same_answer(project):
    assert (
        project.get_json("changes", directory="other")
        == project.get_json("changes")
        == project.get_json("-C", "lib", "changes")
    )


def test_line_endings_that_git_converts_are_no_change(project):
    project.commit({".gitattributes": "* text=auto eol=crlf\n", "lib/rates.csv": "a\nb\n"})
    project.write({"lib/rates.csv": b"a\r\nc\r\n"})
    clock.record(project)
    project.commit()
    assert list_selected(project) == []


def test_a_link_changes_with_its_target_and_is_not_followed(project):
    link = project.root / "lib/Alias.java"
    link.symlink_to("src/main/java/time/Clock.java")
    project.commit()
    link.unlink()
    link.symlink_to("nowhere")
    assert clock.list_changed(project) == ["Alias.java"]


def test_paths_with_spaces_and_accents(tmp_path):
    repo = Repository.create(tmp_path / "mon dépôt ?#%")
    repo.commit({"é t é/a b.py": "def f():\n    return 1\n"})
    repo.replace("é t é/a b.py", "1", "2")
    assert [method["path"] for method in repo.get_json("gaps")["methods"]] == ["é t é/a b.py"]


def test_a_conflicted_file_is_read_from_the_disk(project):
    start_topic(project)
    project.git("switch", "--quiet", "main")
    clock.edit(project, "minutes", "minutes")
    project.commit()
    assert project.execute("git", "-c", "user.name=a", "-c", "user.email=a", "merge", "topic").returncode == 1
    assert "seconds" in clock.list_changed(project)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a checkout away")
def test_another_users_checkout_needs_gits_consent(project):
    project.execute("chown", "-R", "12345", ".")
    assert "safe.directory" in project.get_error("changes")
    trusting = project.write_outside("gitconfig", "[safe]\ndirectory = *\n")
    assert clock.list_changed(project, GIT_CONFIG_GLOBAL=str(trusting)) == ["hours"]


def test_a_format_that_libgit2_cannot_read(repo):
    repo.git("init", "--quiet", "--object-format=sha256", "../other")
    assert "SHA-1" in repo.get_error("-C", "../other", "changes")


def test_a_store_inside_the_work_tree_is_no_change(project):
    clock.record(project, options=["--store", "data"])
    assert list_selected(project, "--store", "data") == []


def test_analysis_starts_no_program_that_the_repository_names(project, tmp_path):
    project.git("config", "core.fsmonitor", f"touch {tmp_path}/ran")
    project.get_output()
    assert not (tmp_path / "ran").exists()


def test_an_index_entry_for_the_root_is_reported(repo):
    repo.commit({"a": "text\n"})
    index = repo.root / ".git/index"
    content = index.read_bytes()
    path_offset = 12 + 62  # After the header and the first entry's fixed fields.
    content = content[:path_offset] + b"." + content[path_offset + 1 : -20]
    index.write_bytes(content + hashlib.sha1(content).digest())
    assert "index is damaged" in repo.get_error("changes")


def test_a_submodule_with_an_invalid_git_directory_is_reported(repo):
    commit = repo.commit()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},library")
    (repo.root / "library/.git").mkdir(parents=True)
    assert "library/.git" in repo.get_error("changes")


def test_the_file_scan_keeps_the_locks_on_a_store_inside_the_work_tree(repo):
    repo.commit({"test_locks.py": LOCK_TEST})
    for _ in range(2):
        result = repo.run_command("run", "--all", "--store", "store", "--", sys.executable, "-m", "pytest", "-q")
        assert result.returncode == 0, result.stdout + result.stderr


LOCK_TEST = """\
import fcntl, os, pytest
def test_open_databases_are_locked():
    for name in ("store/runs.db", "store/cache-1.db"):
        if os.path.exists(name + "-wal"):
            with open(name, "r+b") as file, pytest.raises(OSError):
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert os.path.exists("store/cache-1.db-wal")
"""
