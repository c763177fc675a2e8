"""Puts real faults back, and audits the selection against the whole suite.

    revert_fixes.py CHECKOUT --fix COMMIT [--fix COMMIT]... --source src/main -- TEST_COMMAND...

The suite is recorded at each fix, which usually brought the tests that catch the fault. Then the production code goes
back to how it was before the fix.
"""

import argparse
import tempfile
from pathlib import Path

from checkout import Checkout


def audit(checkout: Checkout, fix: str, source: str, command: list[str]) -> str:
    checkout.switch(fix)
    with tempfile.TemporaryDirectory() as store:
        fixed = checkout.run_suite(command, "--all", "--store", store)
        if not fixed.seconds:
            return "does not build"
        checkout.git("restore", "--source", f"{fix}~", "--staged", "--worktree", "--", source)
        chosen = {test["id"] for test in checkout.query_json("impacted", "--store", store)["tests"]}
        faulty = checkout.run_suite(command, "--all", "--store", store)
    failed = set(faulty.failed) - set(fixed.failed)
    if not failed:
        return "no test catches the fault" if faulty.seconds else "does not build with the fault"
    verdict = f"selects {len(failed & chosen)} of {len(failed)} failing tests, {len(chosen)} of {len(fixed.seconds)}"
    if skipped := failed - chosen:
        again = checkout.run_suite(command, "--all", "--no-record").failed
        verdict += "".join(f"; skips {test}{'' if test in again else ', which is flaky'}" for test in sorted(skipped))
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--fix", action="append", required=True)
    parser.add_argument("--source", required=True, help="the directory of the production code")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    checkout = Checkout(arguments.checkout)
    with checkout.borrow_checkout():
        for fix in arguments.fix:
            print(f"{fix[:10]}: {audit(checkout, fix, arguments.source, arguments.command)}", flush=True)


if __name__ == "__main__":
    main()
