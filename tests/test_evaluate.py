"""`evaluate` and `fit`, on seeded random histories."""

import random

import pytest

from support.repository import Repository

RANKERS = ("combined", "trec", "callers")
METHODS = ["price", "weight", "volume"]
TESTS = [(method, case) for method in METHODS for case in ("small", "large", "empty", "mixed")]


class Project:
    """Methods that each return a number, and tests that each expect one. In Rust they share a file."""

    def __init__(self, repo, language):
        self.repo = repo
        self.language = language
        self.values = dict.fromkeys([*METHODS, *TESTS], "0")
        self.commit({})

    def files(self):
        methods = [(method, self.values[method]) for method in METHODS]
        tests = [(f"test_{method}_{case}", f"{method}() == {self.values[method, case]}") for method, case in TESTS]
        if self.language == "rust":
            code = "".join(f"fn {name}() -> i32 {{ {value} }}\n" for name, value in methods)
            checks = "".join(f"#[test]\nfn {name}() {{ assert!({claim}); }}\n" for name, claim in tests)
            return {"src/box.rs": f"{code}#[cfg(test)]\nmod tests {{\n{checks}}}\n"}
        return {
            "box.py": "".join(f"def {name}():\n    return {value}\n" for name, value in methods),
            "tests/test_box.py": "".join(f"def {name}():\n    assert {claim}\n" for name, claim in tests),
        }

    def commit(self, values):
        self.values.update(values)
        return self.repo.commit(self.files())

    def evolve(self, seed, commits):
        random_generator = random.Random(seed)
        for _ in range(commits):
            test = random_generator.choice(TESTS)
            self.commit(dict.fromkeys([test[0], test], str(random_generator.randrange(1, 10**6))))


def list_rankings(replay):
    return [replay[ranker]["tests"] for ranker in RANKERS]


def find_replay(repo, commit):
    return next(replay for replay in repo.get_json("evaluate")["replays"] if replay["commit"] == commit)


@pytest.mark.parametrize("language", ["python", "rust"])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_leaks_from_a_commit_s_tests_or_from_later_commits(tmp_path, language, seed):
    """Two histories differ in the tests of one commit and in all that follows. That commit must rank the same."""
    replays = []
    for world, case in enumerate(["small", "mixed"]):
        project = Project(Repository.create(tmp_path / case), language)
        project.evolve(seed, 6)
        commit = project.commit({"price": "give_away(4711)", ("price", case): "give_away(4711)"})
        for later in range(3 * world):
            project.commit({"price": str(later), ("price", case): str(later)})
        replays.append(find_replay(project.repo, commit))
    assert replays[0]["modified"] != replays[1]["modified"]
    assert list_rankings(replays[0]) == list_rankings(replays[1])
    assert all(list_rankings(replays[0]))


def test_a_branch_that_is_merged_later_does_not_leak(repo):
    project = Project(repo, "python")
    project.evolve(0, 3)
    repo.git("switch", "--quiet", "--create", "side")
    repo.replace("box.py", "def volume():\n    return", "def volume():\n    return 1 +")
    repo.replace("tests/test_box.py", "def test_volume_empty():\n    assert", "def test_volume_empty():\n    assert 1,")
    repo.commit()
    repo.git("switch", "--quiet", "main")
    project.commit({"price": "5"})
    commit = project.commit({"volume": "7", ("volume", "empty"): "7"})
    alone = list_rankings(find_replay(repo, commit))
    repo.git("merge", "--quiet", "--no-edit", "--strategy-option", "ours", "side")
    assert list_rankings(find_replay(repo, commit)) == alone


def test_a_replay_ranks_as_recommend_did_before_the_tests_were_edited(repo):
    project = Project(repo, "python")
    project.evolve(1, 6)
    project.values["weight"] = "12"
    repo.write(project.files())
    live = [repo.get_json("recommend", "--top", "10", "--ranker", ranker)["tests"] for ranker in RANKERS]
    assert list_rankings(find_replay(repo, project.commit({("weight", "large"): "12"}))) == live


def test_figures_follow_from_the_rankings(repo):
    project = Project(repo, "python")
    project.commit({"price": "1", ("price", "large"): "1"})
    project.commit({"price": "2", ("price", "small"): "2", ("weight", "small"): "2"})
    project.commit({"price": "3"})
    project.commit({("price", "small"): "3"})
    evaluation = repo.get_json("evaluate")
    assert evaluation["commits"] == 2
    # The callers of `price` rank in the file's order: small, large, empty, mixed.
    assert evaluation["rankers"][2] == {
        "name": "callers",
        "recall_at_1": (0 + 0.5) / 2,
        "recall_at_5": (1 + 0.5) / 2,
        "recall_at_10": (1 + 0.5) / 2,
        "mean_reciprocal_rank": (0.5 + 1) / 2,
    }
    assert repo.get_json("evaluate", "--commits", "1")["commits"] == 1
    assert "75.0%" in repo.get_output("evaluate")


def test_nothing_to_replay(repo):
    assert "Nothing to replay" in repo.get_output("evaluate")


def test_fitted_weights_learn_a_project_s_habit(repo):
    """The test that changes is the one that expects the number which the edit removes."""
    project = Project(repo, "python")
    random_generator = random.Random(0)
    project.commit({test: str(100 + number) for number, test in enumerate(TESTS)})
    for step in range(20):
        test = random_generator.choice(TESTS)
        project.commit({test[0]: project.values[test]})
        project.commit(dict.fromkeys([test[0], test], str(200 + step)))
    signals = repo.root.parent / "signals.tsv"
    repo.get_output("evaluate", "--signals", signals)
    weights = repo.write_outside("weights.txt", repo.get_output("fit", signals))
    opposite = repo.write_outside("opposite.txt", "calls 1 -1\n")

    def measure_recall(file):
        return repo.get_json("evaluate", "--weights", file)["rankers"][0]["recall_at_1"]

    assert measure_recall(weights) >= 0.95
    assert measure_recall(opposite) == 0


def test_fit_refuses_other_files(repo):
    Project(repo, "python").evolve(0, 1)
    signals = repo.root.parent / "signals.tsv"
    repo.get_output("evaluate", "--signals", signals)
    header = signals.read_text().splitlines()[0]
    assert "evaluate --signals" in repo.get_error("fit", "box.py")
    assert "cut.tsv:2" in repo.get_error("fit", repo.write_outside("cut.tsv", f"{header}\nabc\t1\n"))
    assert "no modified test" in repo.get_error("fit", repo.write_outside("empty.tsv", f"{header}\n"))
