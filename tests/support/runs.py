"""A repository whose tests go through `whichtests run` and a real runner."""

import json
import os
import subprocess
import time

from support.repository import PROGRAM


def get_short_name(test_id):
    return test_id.rpartition("::")[2]


class Suite:
    def __init__(self, repo, *command, **variables):
        self.repo = repo
        self.command = command
        self.variables = variables
        self.edit_count = 0

    def run_command(self, *options, arguments=()):
        """The finished process, with the JSON result as `report`, and the outcomes by short name as `ran`."""
        command_arguments = ["run", "--format", "json", *options, "--", *self.command, *arguments]
        result = self.repo.run_command(*command_arguments, **self.variables)
        assert result.stdout, result.stderr
        result.report = json.loads(result.stdout)
        result.ran = {get_short_name(test["id"]): test["outcome"] for test in result.report["tests"]}
        return result

    def run_passing(self, *options, arguments=()):
        """Runs the selected tests, which must pass, and returns their short names."""
        result = self.run_command(*options, arguments=arguments)
        assert result.returncode == 0, result.stderr
        return set(result.ran)

    def record(self, files):
        self.repo.commit(files)
        self.everything = self.run_passing("--all")
        return self

    def run_after_edit(self, path, old, new):
        """Runs the tests that an edit selects without storing the run, and undoes it. `old` None adds a file."""
        if old is None:
            self.repo.write({path: new})
        else:
            self.repo.replace(path, old, new)
        # Python reuses cached bytecode if the size and the modification second of the file are equal.
        self.edit_count += 1
        os.utime(self.repo.root / path, (self.edit_count, self.edit_count))
        try:
            return self.run_command("--no-record")
        finally:
            self.repo.git("checkout", "--", ".")
            self.repo.git("clean", "-fdq")

    def check_edit(self, edit, fails, unaffected_tests):
        """The edit makes exactly the tests in `fails` fail, and those in `unaffected_tests` do not run."""
        result = self.run_after_edit(*edit)
        assert {name for name, outcome in result.ran.items() if outcome == "failed"} == set(fails), result.stderr
        assert result.returncode != 0
        assert set(unaffected_tests) <= self.everything - set(result.ran), result.ran


def list_untested(repo, base="HEAD"):
    """The names of the changed functions that no run has executed."""
    return {method["name"] for method in repo.get_json("gaps", "--base", base)["methods"] if not method["tested"]}


def interrupt_run(repo, marker, *command_arguments):
    """Runs whichtests on a terminal, and presses Ctrl-C once the file `marker` exists. Returns status and stderr."""
    controller, terminal = os.openpty()
    with subprocess.Popen(
        ["setsid", "--ctty", PROGRAM, *map(str, command_arguments)],
        cwd=repo.root,
        env=repo.env,
        stdin=terminal,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while not marker.exists() and process.poll() is None:
            time.sleep(0.05)
        os.write(controller, b"\x03")
        stderr = process.communicate(timeout=60)[1]
    os.close(controller)
    os.close(terminal)
    return process.returncode, stderr
