"""A function keeps its links through renames, moves and merges."""

import pytest

from support.till import TILL, TILL_TEST, Till, format_java_class, format_method, format_test, link_counts


@pytest.fixture
def till(repo):
    """tax and checksTax have changed together three times."""
    model = Till()
    for _ in range(3):
        repo.commit(model.edited("tax", "checksTax"))
    return model


def merge(repo, branch, files=None):
    """Merges a branch into main; `files` are what the merge itself makes of them."""
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", *(["--strategy=ours"] if files else []), branch)
    return repo.commit(files, "Merge")


def test_renamed_while_edited(repo, till):
    repo.write(till.edited("tax"))
    repo.replace(TILL, " tax(", " levy(")
    repo.commit()
    assert link_counts(repo, "levy")["levy", "checksTax"] == 3


def test_given_other_parameters_while_edited(repo, till):
    repo.write(till.edited("tax"))
    repo.replace(TILL, "tax(int amount)", "tax(long amount, boolean reduced)")
    repo.commit()
    assert link_counts(repo, "tax")["tax", "checksTax"] == 3


def test_moved_to_another_class_while_edited(repo, till):
    repo.replace(TILL, format_method("tax", 3), "")
    repo.commit({"src/main/java/shop/Duties.java": format_java_class("Duties", format_method("tax", 4))})
    assert link_counts(repo, "Duties.tax")["tax", "checksTax"] == 3


def test_moving_files_keeps_links_and_makes_none(repo, till):
    before = link_counts(repo)
    repo.git("mv", "src", "core")
    repo.commit()
    assert link_counts(repo) == before
    assert all(link["test"]["path"].startswith("core/") for link in repo.get_json("links")["links"])


def test_a_new_method_with_the_old_name_starts_afresh(repo, till):
    repo.replace(TILL, " tax(", " levy(")
    repo.commit()
    repo.replace(TILL, "public class Till {\n", "public class Till {\n    int tax(int n) { return -1; }\n")
    repo.commit()
    assert link_counts(repo, "tax") == {}
    assert link_counts(repo, "levy")["levy", "checksTax"] == 3


def test_a_deleted_test_is_gone_until_it_comes_back(repo, till):
    repo.replace(TILL_TEST, format_test("checksTax", ["tax(1)"], 3), "")
    repo.commit()
    assert ("tax", "checksTax") not in link_counts(repo)
    repo.git("revert", "--no-edit", "HEAD")
    assert link_counts(repo)["tax", "checksTax"] == 3


def test_a_branch_edits_the_old_method_while_main_gives_its_name_away(repo, till):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(till.edited("tax", "checksTax"))
    repo.git("switch", "--quiet", "main")
    repo.replace(TILL, " tax(", " levy(")
    repo.commit()
    repo.replace(TILL, "    public int fee", "    int tax(int n) { return -1; }\n\n    public int fee")
    repo.commit()
    merge(repo, "topic")
    assert link_counts(repo, "tax") == {}
    assert link_counts(repo, "levy")["levy", "checksTax"] == 4


def test_a_branch_adds_to_a_file_that_main_moves(repo, till):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.replace(TILL, "public class Till {\n", "public class Till {\n" + format_method("toll"))
    repo.replace(TILL_TEST, "TillTest {\n", "TillTest {\n" + format_test("checksToll", ["toll(1)"]))
    repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.git("mv", "src", "core")
    repo.commit()
    merge(repo, "topic")
    assert link_counts(repo, "toll") == {("toll", "checksToll"): 1}


def test_a_merge_that_joins_two_edits_counts_neither_again(repo, till):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(till.edited("tax", "checksTax"))
    repo.git("switch", "--quiet", "main")
    repo.commit(till.edited("tax", "checksTax"))
    merge(repo, "topic", till.edited("tax", "checksTax"))
    assert link_counts(repo)["tax", "checksTax"] == 5


def test_an_edit_that_a_merge_makes_itself_counts(repo, till):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(till.edited("tax", "checksTax"))
    commit = merge(repo, "topic", till.edited("tip", "checksTip"))
    links = repo.get_json("links")["links"]
    assert [link["method"]["name"] for link in links if commit in link["commits"]] == ["Till.tip"]
