"""Ticket details from trackers, which are mock servers on loopback."""

import base64
import threading
import time

import pytest

from support.trackers import MockServer, github, jira

TOKEN = "secret-token-123"


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(MockServer(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def jira_server(ledger, serve):
    ledger.commit("BANK-1", fee=1)
    server = serve(jira("Cloud", {"BANK-1": "Fees"}))
    ledger.repo.env.update(JIRA_URL=server.url, JIRA_TOKEN=TOKEN)
    return server


@pytest.fixture
def github_server(ledger, serve):
    server = serve(github(250, lambda: server.url))
    ledger.repo.git("remote", "add", "origin", "git@example.invalid:team/bank.git")
    ledger.repo.env.update(GITHUB_API_URL=server.url, GITHUB_TOKEN=TOKEN)
    return server


def get_tickets(ledger):
    """The titles by id, and the notes on trackers."""
    answer = ledger.repo.get_json("tickets", "--base", ledger.start)
    notes = " ".join(note for note in answer["notes"] if note.startswith("Details"))
    return {ticket["id"]: ticket.get("title") for ticket in answer["tickets"]}, notes


@pytest.mark.parametrize(
    ("deployment", "user", "authorization"),
    [("Cloud", "me", "Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()), ("Server", "", f"Bearer {TOKEN}")],
)
def test_jira_in_batches_and_pages_and_then_from_the_cache(ledger, serve, deployment, user, authorization):
    titles = {f"BANK-{number}": f"Title {number}" for number in range(1, 130)}
    ledger.commit(" ".join([*titles, "GONE-1"]), fee=1)
    server = serve(jira(deployment, titles))
    ledger.repo.env.update(JIRA_URL=server.url + "/", JIRA_USER=user, JIRA_TOKEN=TOKEN + "\n")
    assert get_tickets(ledger) == ({**titles, "GONE-1": None}, "")
    assert {request.authorization for request in server.requests} == {authorization}
    server.requests.clear()
    assert ["BANK-7", "1", "1", "Done", "Assignee", "Title", "7"] in map(
        str.split, ledger.repo.get_output("tickets").splitlines()
    )
    assert server.requests == []


def test_github_one_by_one(ledger, github_server):
    ledger.commit("Fixes #7 and #999", fee=1)
    assert get_tickets(ledger) == ({"#7": "Issue 7", "#999": None}, "")
    assert {request.authorization for request in github_server.requests} == {f"Bearer {TOKEN}"}


def test_github_by_pages(ledger, github_server):
    titles = {f"#{number}": f"Issue {number}" for number in [3, *range(100, 250)]}
    ledger.commit("Fixes " + " ".join(titles), fee=1)
    assert get_tickets(ledger) == (titles, "")
    assert len(github_server.requests) == 4


def test_a_short_rate_limit_is_waited_out(ledger, jira_server):
    jira_server.queued = [lambda _: (429, {"Retry-After": 1}, {})]
    assert get_tickets(ledger) == ({"BANK-1": "Fees"}, "")


def test_a_long_rate_limit_is_respected_by_later_commands(ledger, github_server):
    ledger.commit("Fixes #7", fee=1)
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 900}
    github_server.queued = [lambda _: (403, headers, {})]
    for _ in range(2):
        assert "rate limit" in get_tickets(ledger)[1]
    assert len(github_server.requests) == 1


@pytest.mark.parametrize(
    ("status", "body", "note"),
    [(401, {}, "check the token"), (500, {}, "HTTP 500"), (200, b"<html>", "not JSON"), (200, [[]], "no issues")],
)
def test_failures_leave_the_old_details(ledger, jira_server, status, body, note):
    ledger.repo.write({".whichtests.toml": "[tickets]\ncache_minutes = 0\n"})
    get_tickets(ledger)
    jira_server.answer = lambda _: (status, {}, body)
    titles, notes = get_tickets(ledger)
    assert titles == {"BANK-1": "Fees"} and note in notes


def test_a_silent_server_is_given_up(ledger, jira_server):
    released = threading.Event()
    jira_server.answer = lambda _: released.wait() and (200, {}, {})
    titles, notes = get_tickets(ledger)
    ledger.repo.get_output("report", "-o", "../report.html")
    released.set()
    assert titles == {"BANK-1": None} and "Timeout" in notes and len(jira_server.requests) == 1


def test_redirects_stay_on_the_named_server(ledger, github_server, serve):
    ledger.commit("Fixes #7 and #8", fee=1)
    other = serve(lambda _: (200, {}, {}))
    github_server.queued = [
        github_server.answer,
        lambda _: (301, {"Location": github_server.url + "/repos/team/bank/issues/70"}, {}),
        github_server.answer,
        lambda _: (301, {"Location": other.url + "/repos/team/bank/issues/8"}, {}),
    ]
    titles, notes = get_tickets(ledger)
    assert titles == {"#7": "Issue 70", "#8": None} and "another address" in notes
    assert other.requests == []


def test_the_repository_cannot_name_a_server(ledger, serve):
    other = serve(lambda _: (200, {}, {}))
    ledger.commit("BANK-1 #7", fee=1)
    ledger.repo.git("remote", "add", "origin", other.url + "/team/bank")
    ledger.repo.env.update(JIRA_TOKEN=TOKEN, GITHUB_TOKEN=TOKEN)
    assert get_tickets(ledger) == ({"BANK-1": None, "#7": None}, "")
    ledger.repo.write({".whichtests.toml": f"[tickets]\nurl = '{other.url}'\n"})
    ledger.repo.get_error("tickets")
    assert other.requests == []


def test_a_custom_pattern_cannot_write_a_query(ledger, jira_server):
    ledger.repo.commit({".whichtests.toml": "[tickets]\npattern = 'BANK.*'\n"})
    ledger.commit('BANK-1") or (key > "A', deposit=1)
    get_tickets(ledger)
    assert jira_server.requests[-1].body["issueIdsOrKeys"] == ["BANK-1"]


def test_the_token_is_in_no_output_even_if_echoed(ledger, jira_server):
    jira_server.answer = jira("Cloud", {"BANK-1": f"Leaks {TOKEN}"})
    assert get_tickets(ledger)[0] == {"BANK-1": "Leaks ***"}
    process = ledger.repo.run_command("tickets", JIRA_URL=jira_server.url.replace("//", f"//me:{TOKEN}@"))
    assert "JIRA_URL" in process.stderr and TOKEN not in process.stdout + process.stderr
    ledger.repo.get_output("report", "-o", "report.html")
    assert not any(TOKEN.encode() in file.read_bytes() for file in ledger.repo.root.rglob("*") if file.is_file())
