"""However the index came about, it equals a fresh one."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.till import (
    TILL,
    TILL_TEST,
    Till,
    format_java_class,
    format_method,
    format_test,
    import_commits,
    link_counts,
)


def query_history(repo, *options):
    return repo.get_json("index", *options), repo.get_json("links", *options)


def assert_equals_fresh(repo):
    store = repo.root.parent / "fresh"
    shutil.rmtree(store, ignore_errors=True)
    assert query_history(repo) == query_history(repo, "--store", store)


def add_commits(repo, count):
    till = Till()
    import_commits(repo, [("main", [], till.edited("tax", "checksTax")) for _ in range(count)])
    return till


def generate_history(generator, count):
    """Three branches that edit, rename, delete, move and merge. A state is a directory and {name: (body, version)}."""
    names = ["tax", "tip", "fee", "toll", "duty"]
    states = {"main": (0, "src", {name: (name, 0) for name in names[:3]})}
    commits = []
    for number in range(1, count + 1):
        branch = generator.choice(["main", "main", "left", "right"]) if number > 1 else "main"
        tip, directory, methods = states.get(branch, states["main"])
        parents, methods = [tip] if tip else [], dict(methods)
        name, other = generator.sample(names, 2)
        action = generator.choice(["edit", "edit", "edit", "rename", "delete", "move", "merge", "merge"])
        merged = generator.choice(list(states.values()))
        if action == "merge" and merged[0] not in (0, tip):
            parents.append(merged[0])
            methods |= dict(generator.sample(sorted(merged[2].items()), len(merged[2]) // 2))
        elif action == "rename" and name in methods:
            methods[other] = methods.pop(name)
        elif action == "delete":
            methods.pop(name, None)
        elif action == "move":
            directory = generator.choice(["src", "core"])
        else:
            methods[name] = (methods.get(name, (name,))[0], number)
        states[branch] = (number, directory, methods)
        code = [format_method(f"{name}/{body}", version) for name, (body, version) in methods.items()]
        cases = [format_test(f"checks_{name}", [f"{name}(1)"], version) for name, (_, version) in methods.items()]
        files = {TILL: format_java_class("Till", *code), TILL_TEST: format_java_class("TillTest", *cases)}
        commits.append((branch, parents, {path.replace("src", directory): text for path, text in files.items()}))
    return commits


@pytest.mark.parametrize("seed", range(3))
def test_after_any_walk_through_a_tangled_history(repo, seed):
    generator = random.Random(seed)
    import_commits(repo, generate_history(generator, 160))
    commits = repo.git("rev-list", "--all").split()
    for commit in generator.sample(commits, 10):
        repo.git("switch", "--quiet", "--detach", commit)
        assert_equals_fresh(repo)
    repo.git("switch", "--quiet", "main")
    assert max(link_counts(repo).values()) > 2


def test_after_a_commit_a_rebase_and_a_reset(repo):
    till = add_commits(repo, 50)
    repo.get_output("index")
    repo.git("switch", "--quiet", "--create", "topic", "HEAD~1")
    repo.commit({"src/main/java/shop/Extra.java": format_java_class("Extra", format_method("toll"))})
    assert link_counts(repo)["tax", "checksTax"] == 49
    repo.git("rebase", "--quiet", "main")
    repo.commit(till.edited("tax", "checksTax"))
    assert link_counts(repo)["tax", "checksTax"] == 51
    assert_equals_fresh(repo)
    repo.git("reset", "--quiet", "--hard", "main~40")
    assert link_counts(repo)["tax", "checksTax"] == 10
    assert_equals_fresh(repo)


def test_one_more_commit_reads_no_earlier_commit(repo):
    till = Till()
    commits = [repo.commit(till.edited("tax", "checksTax")) for _ in range(4)]
    repo.get_output("index")
    repo.commit(till.edited("tax", "checksTax"))
    for commit in commits[:-1]:
        (repo.root / ".git/objects" / commit[:2] / commit[2:]).unlink()
    assert link_counts(repo)["tax", "checksTax"] == 5


def test_after_a_change_of_settings(repo):
    add_commits(repo, 3)
    assert link_counts(repo)
    repo.write({".whichtests.toml": '[paths]\nvendored = ["src/main"]\n'})
    assert link_counts(repo) == {}
    repo.write({".whichtests.toml": None})
    assert link_counts(repo)["tax", "checksTax"] == 3


def test_a_lost_checkpoint_is_rebuilt_from_the_records(repo):
    add_commits(repo, 40)
    before = query_history(repo)
    (cache,) = (repo.root / ".git/whichtests").glob("cache*.db")
    with closing(sqlite3.connect(cache)) as database, database:
        assert database.execute("UPDATE entries SET value = x'00' WHERE CAST(shelf AS TEXT) = 'history'").rowcount == 1
    assert query_history(repo) == before


def test_the_end_of_a_shallow_clone_adds_nothing_until_it_is_deepened(repo, tmp_path):
    add_commits(repo, 6)
    clone = repo.clone(tmp_path / "shallow", "--depth", "3")
    assert link_counts(clone) == {("tax", "checksTax"): 2}
    assert "git fetch --unshallow" in clone.run_command("links").stderr
    clone.git("fetch", "--quiet", "--deepen", "1")
    assert link_counts(clone) == {("tax", "checksTax"): 3}
    clone.git("fetch", "--quiet", "--unshallow")
    assert query_history(clone) == query_history(repo)


def test_a_partial_clone_fetches_its_files_in_one_request(repo, tmp_path):
    add_commits(repo, 20)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", "--filter=blob:none")
    packs = clone.root / ".git/objects/pack"
    before = len(list(packs.glob("*.promisor")))
    assert query_history(clone) == query_history(repo)
    assert len(list(packs.glob("*.promisor"))) == before + 1


def test_index_counts_the_versions_that_do_not_parse(repo):
    till = add_commits(repo, 1)
    repo.commit({TILL: "class Till { int tax( {"})
    repo.commit(till.files())
    totals = repo.get_json("index")
    assert (totals["commits"], totals["file_versions"], totals["unclean_versions"]) == (3, 4, 1)
    assert "25.0%" in repo.get_output("index")
    assert link_counts(repo)["tax", "checksTax"] == 1


@pytest.mark.parametrize(
    "literal",
    ['"a // b"', '"a /* b"', '\'"\' + " /* "', '"\\\\" + " // "', '"""\n  a /* b */  c\n  """'],
)
def test_blanks_and_comment_marks_within_literals_are_code(repo, literal):
    """The parser is spared blanks and comments, which must not reach into a literal."""
    text = f"class Till {{\n  String a() {{ return {literal}; }}\n  /* Note */\n  int b() {{ return 1; }}\n}}\n"
    repo.commit({TILL: text.encode()})
    repo.commit({TILL: text.replace("return 1", "return 2").replace("Note", "Remark").encode()})
    totals = repo.get_json("index")
    assert (totals["functions"], totals["edits"], totals["unclean_versions"]) == (2, 3, 0)
