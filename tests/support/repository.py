"""Real temporary repositories with fixed authors and clocks, and the program run on them as users run it."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("WHICHTESTS", str(PROJECT / "build/bin/whichtests"))
FOREIGN_VARIABLES = ("GIT_", "GITHUB_", "GITLAB_", "CI_", "WHICHTESTS_", "PYTEST_", "GH_", "JIRA_")


class Repository:
    def __init__(self, root):
        self.root = Path(root)
        self.minutes = 0
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
        self.env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1", PYTHONDONTWRITEBYTECODE="1")
        self.env["XDG_STATE_HOME"] = str(PROJECT / "build/state")

    @classmethod
    def create(cls, root, branch="main"):
        Path(root).mkdir(parents=True)
        repository = cls(root)
        repository.git("init", "--quiet", "--initial-branch", branch)
        return repository

    def execute(self, *arguments, directory="", **variables):
        """Runs any program in the work tree, and returns the finished process."""
        return subprocess.run(
            list(map(str, arguments)),
            cwd=self.root / directory,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
            check=False,
        )

    def git(self, *arguments, author="Developer"):
        self.minutes += 1
        variables = {}
        for role in ("AUTHOR", "COMMITTER"):
            variables[f"GIT_{role}_NAME"] = author
            variables[f"GIT_{role}_EMAIL"] = "developer@example.com"
            variables[f"GIT_{role}_DATE"] = f"{1_600_000_000 + 60 * self.minutes} +0000"
        return require_success(self.execute("git", *arguments, **variables)).strip()

    def write(self, files):
        """Takes paths with text (dedented), bytes (as they are) or None (to delete)."""
        for path, content in files.items():
            target = self.root / path
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_text()

    def replace(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{path} has no {old!r}"
        self.write({path: text.replace(old, new).encode()})

    def find_line(self, path, text):
        content = self.read(path)
        return content.count("\n", 0, content.index(text)) + 1

    def commit(self, files=None, message="Edit", author="Developer"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message, author=author)
        return self.git("rev-parse", "HEAD")

    def clone(self, root, *options):
        self.git("clone", "--quiet", *options, self.root.as_uri(), root)
        clone = Repository(root)
        clone.minutes = self.minutes
        return clone

    def write_outside(self, name, content):
        """Writes a file beside the work tree, such as a report."""
        self.write({f"../{name}": content})
        return self.root.parent / name

    def run_command(self, *arguments, **keywords):
        """Runs whichtests, and returns the finished process."""
        return self.execute(PROGRAM, *arguments, **keywords)

    def get_output(self, *arguments, **keywords):
        """Runs whichtests, which must succeed, and returns its output."""
        return require_success(self.run_command(*arguments, **keywords))

    def get_json(self, *arguments, **keywords):
        return json.loads(self.get_output(*arguments, "--format", "json", **keywords))

    def get_error(self, *arguments, **keywords):
        """Runs whichtests, which must end with status 2, and returns its message."""
        process = self.run_command(*arguments, **keywords)
        assert process.returncode == 2, process.stdout + process.stderr
        return process.stderr


def require_success(process):
    assert process.returncode == 0, f"{process.args} ended with {process.returncode}\n{process.stdout}{process.stderr}"
    return process.stdout
