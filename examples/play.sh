#!/usr/bin/env bash
# Replays the history of the shop example in a new repository, records its tests with Maven, makes a change, and
# asks the three questions. Usage: play.sh PROGRAM DIRECTORY
set -euo pipefail
program=$1
directory=$2
example=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

heading() { printf '\n== %s\n' "$*"; }
whichtests() {
    printf '$ whichtests %s\n' "$*"
    "$program" "$@"
}
commit() {
    git add --all
    git -c user.name=Example -c user.email=example@example.com -c commit.gpgsign=false \
        commit --quiet --no-verify --message "$1"
}
# A step is a patch whose first line is its commit message.
apply_step() {
    git apply "$1"
    commit "$(head -n 1 "$1")"
}

rm -rf "$directory"
cp -R "$example/shop" "$directory"
cd "$directory"
git init --quiet --initial-branch=main
commit "Open the shop"
for step in "$example"/history/*.patch; do apply_step "$step"; done

heading "A small Java project with some history, in $directory"
git --no-pager log --format='  %s'

heading "Record its tests once"
whichtests run -- mvn --quiet --batch-mode test

heading "On a branch, change one method and add another"
git switch --quiet --create coupons
apply_step "$example/change.patch"
git --no-pager show --stat --format='  %s'

heading "Which tests to modify, which to run, and what is untested"
whichtests

heading "Run only the impacted tests"
whichtests run -- mvn --quiet --batch-mode test

heading "What no test has executed"
whichtests gaps

heading "The treemaps"
whichtests report -o "$directory.html"
