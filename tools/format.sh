#!/usr/bin/env bash
# Formats all code. With --check, only says what is not formatted.
set -euo pipefail
cd "$(dirname "$0")/.."
. tools/files.sh

if [ "${1:-}" = --check ]; then
    clang=(--dry-run --Werror) ruff=(--check) prettier=(--check)
else
    clang=(-i) ruff=() prettier=(--write)
fi
run_on_files '*.h' '*.cpp' 'recorders/*.java' -- clang-format-22 "${clang[@]}"
if [ "${1:-}" = --check ]; then
    run_on_files '*.go' -- gofmt -d | diff /dev/null -
else
    run_on_files '*.go' -- gofmt -w
fi
ruff format --quiet "${ruff[@]}"
run_on_files '*.js' '*.cjs' '*.mjs' '*.css' -- prettier --print-width 120 --log-level warn "${prettier[@]}"
