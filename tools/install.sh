# shellcheck shell=bash disable=SC2154
# Functions for ./dev that install what is missing, and say so first. They expect $project.

log_step() { printf 'dev: %s\n' "$*" >&2; }

# Takes Debian packages. PACKAGE:PROGRAM is skipped if PROGRAM is on PATH, whoever installed it.
install_debian_packages() {
    local entry package missing=() installed as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Abbrev}${Package}\n' 2>/dev/null || true)
    for entry in "$@"; do
        package=${entry%%:*}
        if [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null; then continue; fi
        [[ $'\n'$installed$'\n' == *$'\n'"ii $package"$'\n'* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        log_step "without apt-get, install the equivalents of: ${missing[*]}"
        return 0
    fi
    log_step "installing Debian packages: ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs the locked npm packages of a directory, without running their scripts.
install_npm_packages() {
    local stamp=$project/$1/node_modules/.installed
    if cmp -s "$project/$1/package-lock.json" "$stamp"; then return 0; fi
    log_step "installing the npm packages of $1/"
    (cd "$project/$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
    cp "$project/$1/package-lock.json" "$stamp"
}

# The lines of the given files, without comments.
read_list() { sed -e 's/#.*//' -e '/^[[:space:]]*$/d' "$@"; }

# Debian's versions of these programs are too old to install.
require_toolchain() {
    local name missing=()
    for name in "${CXX:-c++}" cmake javac mvn npm cargo; do
        command -v "$name" >/dev/null || missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    log_step "not on PATH: ${missing[*]}. Install GCC 16, CMake 4.4, Java 25, Maven 3.10, Node.js 26 and Rust 1.100."
    return 1
}

install_build_tools() {
    require_toolchain
    # shellcheck disable=SC2046
    install_debian_packages $(read_list "$project/tools/build.apt")
    install_npm_packages third_party
}

install_python_packages() {
    local directory=$project/build/python requirements
    requirements=$(read_list "$project"/tests/needs/*.pip | sort -u)
    if [ "$requirements" != "$(cat "$directory/installed.txt" 2>/dev/null)" ]; then
        log_step "installing Python packages in build/python:" "${requirements//$'\n'/ }"
        python3 -m venv "$directory"
        "$directory/bin/pip" install --quiet --disable-pip-version-check --requirement /dev/stdin <<<"$requirements" >&2
        echo "$requirements" >"$directory/installed.txt"
    fi
    PATH=$directory/bin:$PATH
}

# Takes a program's name and the arguments that install it from conda-forge, and puts that program alone on PATH.
# NAME:PROGRAM puts PROGRAM there as NAME.
install_conda_program() {
    local name=${1%:*} program=${1#*:} directory=$project/build/conda
    shift
    if [ ! -x "$directory/bin/$name" ] && command -v micromamba >/dev/null; then
        log_step "installing $name from conda-forge in build/conda"
        micromamba create --yes --quiet --prefix "$directory/$name" --channel conda-forge "$@" >&2
        mkdir -p "$directory/bin"
        ln -sf "$directory/$name/bin/$program" "$directory/bin/$name"
    fi
    PATH=$directory/bin:$PATH
    command -v "$name" >/dev/null && return
    log_step "neither $name nor micromamba is on PATH; install one of them and try again"
    return 1
}

install_test_tools() {
    # shellcheck disable=SC2046
    install_debian_packages $(read_list "$project"/tests/needs/*.apt | sort -u)
    install_python_packages
    install_npm_packages tools
    install_conda_program gradle --no-deps gradle=9.3.1 # Debian's is older than JUnit 5.
    # The oldest runtimes that the recorders support.
    install_conda_program python3.9 python=3.9 pytest=8
    install_conda_program node20:node nodejs=20
    install_conda_program go1.18:go go-nocgo=1.18
    install_conda_program java8:java --no-deps openjdk=8
    PATH=$project/tools/node_modules/.bin:$PATH
}
