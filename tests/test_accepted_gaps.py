"""Gaps that are left on purpose."""

import json

import pytest

from support.ledger import SOURCE, format_function

ACCEPTED = ".whichtests-accepted.jsonl"


def accept_gap(ledger, *names, reason="Not live yet"):
    return ledger.repo.get_output("gaps", "accept", *names, "--reason", reason, "--base", ledger.start)


def test_an_accepted_gap_passes_the_gate_in_every_clone(ledger, tmp_path):
    ledger.set(deposit=1)
    accept_gap(ledger, "deposit", reason='Only "internal"\nuse')
    ledger.commit()
    ledger.repo = ledger.repo.clone(tmp_path / "clone")
    method = ledger.methods()["deposit"]
    assert (method["tested"], method["accepted"]) == (False, 'Only "internal"\nuse')
    assert "not counting 1 accepted gap" in ledger.repo.get_output("gaps", "--fail-on-gaps")


def test_it_reopens_with_a_change_and_stays_open_when_that_is_undone(ledger):
    ledger.commit(deposit=1)
    accept_gap(ledger, "deposit")
    ledger.commit()
    for value in (2, 1):
        ledger.commit(deposit=value)
        assert list(ledger.gaps()) == ["deposit"]
    accept_gap(ledger, "deposit", reason="Again")
    assert ledger.gaps() == {}
    assert json.loads(ledger.repo.read(ACCEPTED))["reason"] == "Again"


def test_it_follows_a_move_but_does_not_cover_a_copy(ledger):
    ledger.commit(deposit=1)
    accept_gap(ledger, "deposit")
    ledger.repo.write({"bank/copy.py": format_function("deposit", 1)})
    assert ledger.repo.get_json("gaps", "--base", ledger.start)["gaps"] == 1
    ledger.repo.write({"bank/copy.py": None})
    ledger.repo.git("mv", SOURCE, "bank/book.py")
    assert ledger.gaps() == {}


@pytest.mark.parametrize(("word", "left"), [("ledger.py:2", ["fee"]), (SOURCE, []), ("--all", [])])
def test_ways_to_name_gaps(ledger, word, left):
    ledger.set(deposit=1, fee=1)
    accept_gap(ledger, word)
    assert list(ledger.gaps()) == left


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fee"], "only with a reason"),
        (["--reason", "x"], "--all"),
        (["fee", "interest", "--reason", "x"], "interest is no gap"),
        (["deposit", "--reason", "x"], "bank/copy.py:1"),
    ],
)
def test_refusals_write_nothing(ledger, arguments, message):
    ledger.set(deposit=1, fee=1)
    ledger.repo.write({"bank/copy.py": format_function("deposit", 5)})
    assert message in ledger.repo.get_error("gaps", "accept", *arguments)
    assert not (ledger.repo.root / ACCEPTED).exists()


def test_the_file_as_editors_and_merges_leave_it(ledger):
    ledger.set(deposit=1, fee=1)
    accept_gap(ledger, "--all")
    text = ledger.repo.read(ACCEPTED)
    ledger.repo.write({ACCEPTED: text.replace("\n", "\r\n").encode("utf-16")})
    assert ledger.gaps() == {}
    ledger.repo.write({ACCEPTED: text + "<<<<<<< HEAD\n"})
    assert f"{ACCEPTED}:3" in ledger.repo.get_error("gaps")
