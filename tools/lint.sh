#!/usr/bin/env bash
# Runs every formatter's check, linter and type checker. javac's lint is part of the build. Run it as `./dev lint`.
set -euo pipefail
cd "$(dirname "$0")/.."
. tools/files.sh

tools/format.sh --check
run_on_files dev .ci/run '*.sh' -- shellcheck --external-sources
tools/vet_go.sh
ruff check --quiet
mypy --no-error-summary
python tools/check_layers.py
run_on_files '*.js' '*.cjs' '*.mjs' -- eslint --config tools/eslint.config.js --max-warnings 0
tsc --project tools
tsc --project web
python tools/tidy.py build
echo "Lint found nothing."
