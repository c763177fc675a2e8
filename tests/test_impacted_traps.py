"""Selection from real recordings, on edits that the coverage of changed lines misses."""

import sys

import pytest

from support.repository import Repository
from support.traps import PROJECTS, PYTHON_TRAPS

COMMANDS = {"python": (sys.executable, "-m", "pytest", "-q"), "java": ("mvn", "-B", "-q", "test")}
TRAPS = [(language, name) for language, (_, traps) in PROJECTS.items() for name in traps]


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """Gives a language's project as it was when its suite was recorded."""
    repos = {}

    def recorded(language):
        if language not in repos:
            repos[language] = Repository.create(tmp_path_factory.mktemp(language) / "repo")
            repos[language].commit(PROJECTS[language][0])
            repos[language].get_output("run", "--", *COMMANDS[language])
        repos[language].git("reset", "--hard")
        repos[language].git("clean", "--force", "-d")
        return repos[language]

    return recorded


def short_names(tests):
    return {test["id"].replace("::", "#").rpartition("#")[2] for test in tests}


@pytest.mark.parametrize(("language", "name"), TRAPS)
def test_the_broken_test_is_selected_and_an_unrelated_one_is_not(recordings, language, name):
    repo = recordings(language)
    trap = PROJECTS[language][1][name]
    trap.apply(repo)
    chosen = short_names(repo.get_json("impacted")["tests"])
    assert chosen >= set(trap.breaks.split())
    assert name in ("build file", "new service") or not chosen & {"apart", "test_apart"}


def test_a_data_file_selects_just_its_readers(recordings):
    repo = recordings("python")
    PYTHON_TRAPS["data file"].apply(repo)
    assert short_names(repo.get_json("impacted")["tests"]) == {"test_menu"}


def test_a_script_that_nothing_imports_selects_nothing(recordings):
    repo = recordings("python")
    repo.write({"tools/print_menu.py": "import json\nROOMS = 1\ndef menu():\n    print(json)\n"})
    assert repo.get_json("impacted")["outcome"] == "none"


def test_one_test_shows_that_a_file_still_loads(repo):
    repo.commit(PROJECTS["python"][0])
    repo.get_output("run", "--", *COMMANDS["python"])
    repo.replace("inn/limits.py", "FLOORS = 3", "FLOORS = 3\nSPARE = 1")
    assert len(repo.get_json("impacted")["tests"]) == 1
    repo.get_output("run", "--", *COMMANDS["python"])
    assert repo.get_json("impacted")["outcome"] == "none"


def test_a_filtered_run_leaves_the_other_tests_selected(repo):
    repo.commit(PROJECTS["python"][0])
    narrow = (*COMMANDS["python"], "tests/test_apart.py")
    repo.get_output("run", "--", *narrow)
    chosen = short_names(repo.get_json("impacted")["tests"])
    assert "test_menu" in chosen and "test_apart" not in chosen
    assert "passed" not in repo.get_output("run", "--", *narrow)
    assert "passed" in repo.get_output("run", "--", *COMMANDS["python"])
