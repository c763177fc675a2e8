#!/usr/bin/env bash
# Runs go vet on the Go recorder. Two of its packages compile only as an overlay of the standard library.
set -euo pipefail
cd "$(dirname "$0")/../recorders/go"

overlay=$(mktemp)
trap 'rm -f "$overlay"' EXIT
sources=$(go env GOROOT)/src
entries=()
for file in probe/*.go; do entries+=("\"$sources/archive/${file#*/}\": \"$PWD/$file\""); done
for file in harness/*.go; do entries+=("\"$sources/container/${file#*/}\": \"$PWD/$file\""); done
(IFS=, && echo "{\"Replace\": {${entries[*]}}}") >"$overlay"

go vet -overlay "$overlay" archive container
go vet instrument/*.go
