"""A project whose tests append their names to the file that RAN_LOG names, which shows the tests that really ran."""

import shutil

from support.repository import require_success


class LoggedSuite:
    def __init__(self, repo, command, build=("true",), name="suite"):
        self.repo, self.command, self.build = repo, command, build
        self.log = repo.root.parent / "ran.log"
        self.saved_store = repo.root.parent / f"store of {name}"
        self.process = None

    def run(self, *options, arguments=(), build=True, **variables):
        """Returns the names of the tests that ran, in order. `process` is the finished process."""
        if build:
            require_success(self.repo.execute(*self.build))
        self.log.write_text("")
        command_arguments = ("run", *options, "--", *self.command, *arguments)
        self.process = self.repo.run_command(*command_arguments, RAN_LOG=str(self.log), **variables)
        return self.log.read_text().split()

    def record(self):
        """Runs all tests, which must pass, and keeps that state for reset()."""
        shutil.rmtree(self.repo.root / ".git/whichtests", ignore_errors=True)
        assert self.run("--all"), self.process.stdout + self.process.stderr
        require_success(self.process)
        shutil.copytree(self.repo.root / ".git/whichtests", self.saved_store)
        return self

    def reset(self):
        self.repo.git("checkout", "--quiet", ".")
        self.repo.git("clean", "--quiet", "--force", "-d")
        shutil.rmtree(self.repo.root / ".git/whichtests")
        shutil.copytree(self.saved_store, self.repo.root / ".git/whichtests")
        return self

    def run_after_edit(self, path, old, new):
        """The set of tests that run after an edit."""
        self.repo.replace(path, old, new)
        return set(self.run())
