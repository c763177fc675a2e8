"""What every command shares: errors, settings, safe output, the summary and doctor."""

import json
import subprocess

import pytest

from support import clock
from support.repository import PROGRAM


def test_the_summary_gives_all_three_answers(repo):
    repo.commit(clock.FILES)
    clock.record(repo)
    clock.edit(repo, "hours")
    modify, rest = repo.get_output().split("Tests to run")
    run, gaps = rest.split("Untested changes")
    assert "hoursWork" in modify and "hoursWork" in run and "minutesWork" not in run and "Clock.hours" in gaps
    summary = repo.get_json()
    assert (len(summary["run"]), summary["gaps"]) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gap"], "no command gap"),
        (["gaps", "--tickets"], "unknown option --tickets"),
        (["gaps", "--format", "yaml"], "text,json"),
        (["gaps", "--base", "nowhere"], "no commit nowhere"),
        (["gaps", "--commit", "HEAD", "--base", "HEAD"], "--commit"),
        (["recommend", "--top", "0"], "--top cannot be 0"),
        (["-C", "missing"], "cannot enter missing"),
        (["-C", ".."], "not in a git repository"),
    ],
)
def test_a_mistake_is_named(repo, arguments, message):
    repo.commit(clock.FILES)
    assert message in repo.get_error(*arguments)


@pytest.mark.parametrize("setting", ["test = [", "tests = []", 'test = "a"', "test = [1]"])
def test_a_mistake_in_the_settings_names_its_line(repo, setting):
    repo.commit({".whichtests.toml": f"# Ours\n[paths]\n{setting}"})
    assert ".whichtests.toml:3" in repo.get_error("changes")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_editors_save_them(repo, encoding):
    repo.commit({**clock.FILES, ".whichtests.toml": '[paths]\r\ngenerated = ["Clock.java"]\r\n'.encode(encoding)})
    clock.edit(repo, "hours")
    assert clock.list_untested(repo) == []


@pytest.mark.parametrize("command", ["changes", "gaps", "tickets", "impacted", "recommend"])
def test_a_repositorys_text_cannot_drive_a_terminal_or_a_ci_log(repo, command):
    repo.commit(clock.FILES)
    clock.record(repo)
    path = "::error::\x1b[2J\u009b\n::warning::##[group].py"
    repo.commit({path: "def f():\n    return 1\n"}, message="A-1 \x1b]0;x\x07", author="\x1b[31m##[error]")
    text, document = repo.get_output(command), repo.get_output(command, "--format", "json")
    for marker in ("\x1b", "\u009b", "\x07", "##["):
        assert marker not in text + document
    assert not any(line.strip().startswith("::") for line in text.splitlines())
    assert json.loads(document)["schema"] == 1


def test_a_closed_pipe_ends_quietly(repo):
    repo.commit(clock.FILES)
    process = subprocess.Popen([PROGRAM, "changes"], cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.stderr.read() == b""
    process.wait()


def test_doctor_says_what_to_do_next(repo):
    repo.commit({**clock.FILES, "pom.xml": "<project/>"})
    assert "whichtests run -- mvn test" in repo.get_output("doctor")
    clock.record(repo)
    assert {check["level"] for check in repo.get_json("doctor")["checks"]} == {"ok"}
    repo.write({".whichtests.toml": "nonsense"})
    assert repo.run_command("doctor").returncode == 1


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("whichtests imp", {"impacted", "import"}), ("whichtests gc --dro", {"--drop-damaged"})],
)
def test_bash_completion(repo, typed, offered):
    arguments = f"COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}"
    script = f'{repo.get_output("generate", "bash")}\n{arguments}; _whichtests; echo "${{COMPREPLY[@]}}"'
    assert set(repo.execute("bash", "-c", script).stdout.split()) == offered
