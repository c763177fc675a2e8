"""Lists the source files of a checkout in which `whichtests units` reports a problem, and their share per language."""

import argparse
import collections
import itertools
import shlex
import subprocess
from pathlib import Path

from reformatting import get_output, query_json

FILES_PER_CALL = 500


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", help="the path of a git working tree")
    parser.add_argument("pathspecs", nargs="+", metavar="pathspec", help="as for git, such as '*.ts' or ':!fixtures'")
    parser.add_argument(
        "--compiler",
        type=shlex.split,
        help="a command that checks the syntax of the path appended to it, such as 'gofmt -e'; "
        "a file with a problem is not counted if this command rejects it too",
    )
    return parser.parse_args()


def is_rejected(compiler: list[str], checkout: str, path: str) -> bool:
    return subprocess.run([*compiler, path], cwd=checkout, capture_output=True, check=False).returncode != 0


def main() -> None:
    arguments = parse_arguments()
    paths = get_output(arguments.checkout, "git", "ls-files", "-z", "--", *arguments.pathspecs).split("\0")[:-1]
    paths = [path for path in paths if not Path(arguments.checkout, path).is_symlink()]
    file_counts: collections.Counter[str] = collections.Counter()
    problem_counts: collections.Counter[str] = collections.Counter()
    for batch in itertools.batched(paths, FILES_PER_CALL, strict=False):
        for file in query_json(arguments.checkout, "units", *batch)["files"]:
            problem = file.get("problem")
            if problem and arguments.compiler and is_rejected(arguments.compiler, arguments.checkout, file["path"]):
                print(f"{file['path']}: the compiler rejects it too")
                continue
            file_counts[file["language"]] += 1
            if problem:
                problem_counts[file["language"]] += 1
                print(f"{file['path']}: {problem}")
    for language, file_count in sorted(file_counts.items()):
        problem_count = problem_counts[language]
        print(f"{language}: {problem_count} of {file_count} files = {problem_count / file_count:.2%}")


if __name__ == "__main__":
    main()
