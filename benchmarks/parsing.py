"""Times a cold `index`, and counts the source files of HEAD that do not parse cleanly.

    parsing.py REPOSITORY PATTERN...

Each PATTERN is git's, such as '*.java'.
"""

import sys
import tempfile

from reformatting import get_output, query_json
from timing import PROGRAM, measure


def main(repository: str, *patterns: str) -> None:
    with tempfile.TemporaryDirectory() as store:
        cost = measure(PROGRAM, "-C", repository, "--store", store, "index")
    commits = get_output(repository, "git", "rev-list", "--count", "HEAD").strip()
    files = query_json(repository, "units", *get_output(repository, "git", "ls-files", *patterns).splitlines())["files"]
    broken = sum("problem" in file for file in files)
    print(f"{commits:>6} commits {cost}  {broken} of {len(files)} files do not parse = {broken / len(files):.1%}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
