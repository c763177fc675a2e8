"""Section IV of "Change-Driven Testing" (Amann and Jürgens), from the feature commit to the gap that reopens."""

import sys

from support.repository import require_success

STORE = """
    class Store:
        def __init__(self):
            self.secrets = {}

        def add(self, name, secret):
            self.secrets[name] = secret

        def names(self):
            return sorted(self.secrets)
"""
TESTS = """
    from store import Store

    def test_starts_empty():
        assert Store().names() == []

    def test_adds():
        store = Store()
        store.add("git", "x")
        assert store.secrets == {"git": "x"}
"""
FEATURE = """
    def delete(self, name):
        self.secrets.get(name)

    def confirmation(self, name):
        return f"{name} is in use. Delete it?"
"""
NEW_TEST = """
def test_deletes():
    store = Store()
    store.secrets["git"] = "x"
    store.delete("git")
    assert store.names() == []
"""
APPLICATION = "from store import Store\n\nprint(Store().confirmation('git'))\n"


def test_a_feature_from_commit_to_release(repo):
    log = repo.root.parent / "started"
    hook = f"def pytest_runtest_call(item):\n    print(item.name, file=open({str(log)!r}, 'a'), flush=True)\n"
    repo.commit(
        {
            "store.py": STORE,
            "test_store.py": TESTS,
            "application.py": APPLICATION,
            "conftest.py": hook,
            "test_other.py": "def test_other():\n    assert True\n",
            ".gitignore": ".pytest_cache\n",
        }
    )

    def run_tests():
        log.write_text("")
        status = repo.run_command("run", "--", sys.executable, "-m", "pytest", "-q").returncode
        return status, set(log.read_text().split())

    def gaps():
        return [
            method["name"]
            for method in repo.get_json("gaps", "--ticket", "TS-15717")["methods"]
            if not method["tested"]
        ]

    assert run_tests() == (0, {"test_starts_empty", "test_adds", "test_other"})

    repo.git("switch", "--quiet", "--create", "feature")
    repo.replace("store.py", "sorted(self.secrets)\n", "sorted(self.secrets, key=str.lower)\n" + FEATURE)
    repo.commit({"test_store.py": repo.read("test_store.py") + NEW_TEST}, "TS-15717: Allow deleting credentials")
    assert run_tests() == (1, {"test_starts_empty", "test_deletes"})

    repo.replace("store.py", "secrets.get(name)", "secrets.pop(name)")
    repo.commit(message="TS-15717: Fix the deletion")
    assert run_tests() == (0, {"test_deletes"})
    assert gaps() == ["Store.confirmation"]

    assert "Delete it?" in require_success(
        repo.run_command("run", "--manual", "delete", "--", sys.executable, "application.py")
    )
    assert gaps() == []

    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", "feature")
    repo.get_output("gaps", "--fail-on-gaps")

    repo.replace("store.py", "Delete it?", "Delete it anyway?")
    repo.commit(message="Reword the question")
    assert run_tests() == (0, set())
    assert gaps() == ["Store.confirmation"]
    assert [test["id"] for test in repo.get_json("impacted")["manual"]] == ["delete"]
