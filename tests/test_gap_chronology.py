"""Runs follow content through rewritten history, but never count for code that was something else in between."""

import random

import pytest

from support.ledger import FUNCTIONS, SOURCE, Ledger
from support.repository import Repository


def branch(ledger):
    ledger.repo.git("switch", "--quiet", "--create", "feature")


def advance_main(ledger):
    ledger.repo.git("switch", "--quiet", "main")
    ledger.repo.commit({"README": f"At {ledger.repo.minutes}\n"})


def squash(ledger):
    advance_main(ledger)
    ledger.repo.git("merge", "--quiet", "--squash", "feature")
    ledger.repo.git("branch", "--quiet", "-D", "feature")
    return ledger.commit("Squashed")


def rebase(ledger):
    advance_main(ledger)
    ledger.repo.git("rebase", "--quiet", "main", "feature")


def merge(ledger):
    advance_main(ledger)
    ledger.repo.git("merge", "--quiet", "--no-edit", "feature")


def move_to_clone(ledger, *options):
    """Continues in a clone that has the runs, but none of the commits that no branch reaches."""
    runs = ledger.repo.root.parent / "runs"
    ledger.repo.get_output("push", "--file", runs)
    ledger.repo = ledger.repo.clone(ledger.repo.root.parent / "clone", *options)
    ledger.repo.get_output("pull", "--file", runs)


@pytest.mark.parametrize("run_is_committed", [True, False])
@pytest.mark.parametrize("restoration_is_committed", [True, False])
def test_restored_code_needs_a_new_run(ledger, run_is_committed, restoration_is_committed):
    (ledger.commit if run_is_committed else ledger.set)(deposit=1)
    ledger.cover("deposit")
    ledger.commit(deposit=2)
    (ledger.commit if restoration_is_committed else ledger.set)(deposit=1)
    assert ledger.gaps() == {"deposit": "restored"}
    ledger.cover("deposit")
    assert ledger.gaps() == {}


@pytest.mark.parametrize("run_is_committed", [True, False])
def test_a_detour_before_the_base_counts(ledger, run_is_committed):
    (ledger.commit if run_is_committed else ledger.set)(deposit=1)
    ledger.cover("deposit")
    ledger.commit(deposit=2)
    ledger.commit(deposit=1)
    assert list(ledger.gaps("--commit", "HEAD")) == ["deposit"]


def test_a_run_before_the_commit_counts_also_after_pulling(ledger):
    ledger.set(deposit=1)
    ledger.cover("deposit")
    ledger.repo.git("stash", "--quiet")
    ledger.commit(fee=1)
    ledger.repo.git("stash", "pop", "--quiet")
    assert ledger.methods("--base", "HEAD")["deposit"]["tested"]
    ledger.commit()
    assert ledger.methods("--commit", "HEAD")["deposit"]["tested"]


@pytest.mark.parametrize("integrate", [squash, rebase, merge])
@pytest.mark.parametrize("in_clone", [False, True])
def test_runs_survive_integration_but_not_a_later_detour(ledger, integrate, in_clone):
    ledger.commit(deposit=7)
    branch(ledger)
    for value in (1, 2, 1):
        ledger.commit(deposit=value)
    ledger.cover("deposit")
    integrate(ledger)
    if in_clone:
        move_to_clone(ledger)
    assert ledger.methods()["deposit"]["tested"]
    ledger.commit(deposit=3)
    ledger.commit(deposit=1)
    assert ledger.gaps() == {"deposit": "restored"}


def test_a_squashed_method_that_is_reverted_and_added_again(ledger):
    branch(ledger)
    ledger.commit(audit=1)
    ledger.cover("audit")
    squash(ledger)
    for _ in range(2):
        ledger.repo.git("revert", "--no-edit", "HEAD")
    assert ledger.gaps("--commit", "HEAD") == {"audit": "restored"}


def test_a_shallow_clone_does_not_guess(ledger):
    ledger.commit(deposit=1)
    ledger.cover("deposit")
    for value in (2, 3, 1):
        ledger.commit(deposit=value)
    move_to_clone(ledger, "--depth=2")
    assert ledger.gaps("--commit", "HEAD") == {"deposit": "shallow"}
    assert "git fetch --unshallow" in ledger.repo.get_output("gaps")


def test_a_shallow_clone_counts_the_run_of_a_replaced_commit(ledger):
    ledger.commit(fee=1)
    ledger.commit(deposit=1)
    ledger.cover("deposit")
    ledger.repo.git("commit", "--quiet", "--amend", "--message", "Reworded")
    move_to_clone(ledger, "--depth=2")
    assert ledger.methods("--commit", "HEAD")["deposit"]["tested"]


def test_a_later_run_counts_for_an_earlier_commit(ledger):
    earlier = ledger.commit(deposit=1, fee=1)
    ledger.commit(fee=2)
    ledger.cover("deposit", "fee")
    assert ledger.gaps("--commit", earlier) == {"fee": "no_run"}


@pytest.mark.parametrize("seed", range(6))
def test_random_histories_agree_with_the_plain_rule(tmp_path, seed):
    """A method is tested if a run executed it and every commit since has left it alone."""
    random_generator = random.Random(seed)
    ledger = Ledger(Repository.create(tmp_path / "repo"))
    values, tested, local = {}, set(), "result"
    for step in range(25):
        name, value = random_generator.choice(FUNCTIONS), random_generator.randrange(3)
        executed = random_generator.sample(FUNCTIONS, random_generator.choice([0, 0, 1, 2]))
        if values.get(name) != value:
            tested.discard(name)
        values[name] = value
        ledger.set(**{name: value})
        if random_generator.random() < 0.3:
            ledger.repo.replace(SOURCE, local, local := f"local{step}_")
        actions = [ledger.commit, *([lambda names=executed: ledger.cover(*names)] if executed else [])]
        for action in random_generator.sample(actions, len(actions)):
            action()
        tested.update(executed)
        assert set(ledger.gaps()) == set(values) - tested, f"at step {step}"
