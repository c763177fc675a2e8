#!/usr/bin/env bash
# `key` names the build for the Action's cache, unless whichtests is on PATH already.
# `install` builds the Action's own source unless the cache brought that build, and puts it on PATH.
set -euo pipefail
project=$GITHUB_ACTION_PATH
prefix=$RUNNER_TEMP/whichtests-program

if [ "$1" = key ]; then
    if ! command -v whichtests >/dev/null; then
        digest=$(cd "$project" && find . -type f -print0 | sort -z | xargs -0 sha256sum /etc/os-release | sha256sum)
        echo "key=whichtests-$(uname -m)-${digest%% *}" >>"$GITHUB_OUTPUT"
    fi
    exit 0
fi

if [ ! -x "$prefix/bin/whichtests" ]; then
    "$project/dev" install "$prefix"
elif ! "$prefix/bin/whichtests" --version 2>/dev/null; then
    # The cache holds the program, but not the system's libraries.
    # shellcheck source=tools/install.sh
    . "$project/tools/install.sh"
    # shellcheck disable=SC2046
    install_debian_packages $(read_list "$project/tools/build.apt")
fi
echo "$prefix/bin" >>"$GITHUB_PATH"
