"""Counts the functions that a formatter makes relevant.

    reformatting.py REPOSITORY PATTERN COMMAND...

Runs COMMAND, with the files that match git's PATTERN as further arguments, in a temporary clone.
"""

import json
import subprocess
import sys
import tempfile
from typing import Any

from timing import PROGRAM


def get_output(directory: str, *arguments: str) -> str:
    return subprocess.run(arguments, cwd=directory, stdout=subprocess.PIPE, text=True, check=True).stdout


def query_json(directory: str, *arguments: str) -> Any:
    return json.loads(get_output(directory, str(PROGRAM), *arguments, "--format", "json"))


def main(repository: str, pattern: str, *command: str) -> None:
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone], check=True)
        paths = get_output(clone, "git", "ls-files", pattern).splitlines()
        subprocess.run([*command, *paths], cwd=clone, stdout=subprocess.DEVNULL, check=False)
        files = query_json(clone, "units", *paths)["files"]
        functions = sum(unit["form"] in ("function", "constructor") for file in files for unit in file["units"])
        relevant = [
            change for change in query_json(clone, "changes", "--base", "HEAD")["changes"] if change["relevant"]
        ]
        for change in relevant:
            print(change["kind"], change["unit"], f"{change['path']}:{change['line']}", change["name"])
        print(get_output(clone, "git", "diff", "--shortstat").strip())
    count = {kind: sum(change["unit"] == kind for change in relevant) for kind in ("function", "declaration", "file")}
    print(f"relevant: {count['function']} of {functions} functions = {count['function'] / functions:.2%}")
    print(f"also {count['declaration']} declarations, and {count['file']} of {len(files)} files as a whole")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
