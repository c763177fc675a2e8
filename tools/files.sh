# shellcheck shell=bash
# Runs a command on the project's files that match some patterns: `run_on_files '*.h' '*.cpp' -- clang-format -i`.
run_on_files() {
    local patterns=()
    while [ "$1" != -- ]; do
        patterns+=("$1")
        shift
    done
    shift
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" ':!tests/fixtures' | xargs -0 -r "$@"
}
