"""Tickets in commit messages."""

import pytest

from support.ledger import SOURCE


def get_table(ledger, *options):
    answer = ledger.repo.get_json("tickets", *(options or ("--base", ledger.start)))
    return {ticket["id"]: (ticket["changed"], ticket["gaps"]) for ticket in answer["tickets"]}


def test_counts_per_ticket(ledger):
    ledger.commit("BANK-1: Rates", deposit=1, withdraw=1)
    ledger.commit("Round\n\nFixes #7 and BANK-12.", withdraw=2)
    ledger.commit("Tidy", fee=1)
    ledger.repo.replace(SOURCE, "result", "outcome")
    ledger.commit("BANK-99 Rename")
    ledger.cover("deposit")
    assert get_table(ledger) == {"BANK-1": (2, 1), "BANK-12": (1, 1), "#7": (1, 1)}
    assert get_table(ledger, "--ticket", "bank-12") == {"BANK-12": (1, 1)}
    assert ledger.repo.get_output("tickets", "--base", ledger.start).splitlines()[-1].split() == [
        "no",
        "ticket",
        "1",
        "1",
    ]


@pytest.mark.parametrize(
    ("message", "tickets"),
    [
        ("[A2_B-3] feature/AB-4_fix (#5), #6", ["A2_B-3", "AB-4", "#5", "#6"]),
        ("UTF-8, SHA-256, CVE-2021-44228, other/repo#3, &#39;, #12ab", []),
    ],
)
def test_what_is_a_ticket(ledger, message, tickets):
    ledger.commit(message, fee=1)
    assert ledger.methods()["fee"]["tickets"] == tickets


def test_the_pattern_is_a_setting(ledger):
    ledger.commit("Story 41, not AB-1", fee=1)
    ledger.repo.write({".whichtests.toml": "[tickets]\npattern = 'Story (\\d+)'\n"})
    assert get_table(ledger) == {"41": (1, 1)}
    ledger.repo.write({".whichtests.toml": "[tickets]\npattern = '('\n"})
    assert ".whichtests.toml:2" in ledger.repo.get_error("tickets", "--base", ledger.start)


def test_a_ticket_is_searched_in_the_whole_history(ledger):
    ledger.commit("BANK-1 Add", audit=1, deposit=1)
    ledger.commit("BANK-2 Other", fee=1, deposit=10)
    ledger.commit("BANK-3 Later", audit=2)
    ledger.repo.git("mv", SOURCE, "bank/book.py")

    def kinds(ticket):
        return {name: method["kind"] for name, method in ledger.methods("--ticket", ticket).items()}

    assert kinds("BANK-1") == {"audit": "added", "deposit": "modified"}
    assert kinds("BANK-3") == {"audit": "modified"}
    assert ledger.methods("--ticket", "BANK-1", "--base", "HEAD~1") == {}


def test_a_mistyped_ticket_does_not_pass_a_gate(ledger):
    ledger.commit("BANK-12", fee=1)
    assert "No commit names the ticket BANK-1" in ledger.repo.get_output("gaps", "--ticket", "BANK-1")
    assert "BANK-1" in ledger.repo.get_error("gaps", "--ticket", "BANK-1", "--fail-on-gaps")


def test_a_shallow_clone_cannot_search_history(ledger, tmp_path):
    ledger.commit("BANK-1", fee=1)
    ledger.commit("BANK-1", deposit=1)
    ledger.repo = ledger.repo.clone(tmp_path / "clone", "--depth=2")
    assert "git fetch --unshallow" in ledger.repo.get_error("gaps", "--ticket", "BANK-1")
    assert get_table(ledger, "--base", "HEAD~1") == {"BANK-1": (1, 1)}
