"""Checks the structure of src/.

A module includes only the modules that CMakeLists.txt puts below it, each library is used by one module, and code asks
LanguageTraits for a property instead of naming a language.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY_MODULES = {
    "git2": "git",
    "git/libgit2.h": "git",
    "tree_sitter/": "syntax",
    "sqlite3.h": "store",
    "expat.h": "formats",
    "curl/": "trackers",
    "toml++/": "settings",
    "CLI/": "cli",
    "re2/": "util",
    "openssl/": "environment",
    "zstd.h": "util",
    "xxhash.h": "util",
}
PURE_MODULES = ("symbols", "changes", "impact")
IO_HEADERS = ("util/file", "util/process", "filesystem", "fstream", "iostream", "cstdio", "print", "unistd.h", "sys/")
# A runner's adapter names the language that it records, and a report's reader names its format.
LANGUAGE_SPECIFIC_DIRECTORIES = ("src/runners", "src/formats/readers")


def find_visible_modules(build_file: str) -> dict[str, set[str]]:
    visible: dict[str, set[str]] = {}
    for name, rest in re.findall(r"^add_module\((\w+)([^)]*)\)", build_file, re.M):
        used = rest.partition("LINKS")[0].split()[1:]
        visible[name] = {name}.union(*(visible[other] for other in used))
    return visible


def find_include_violations(root: Path) -> Iterator[str]:
    visible = find_visible_modules((root / "CMakeLists.txt").read_text())
    for path in sorted((root / "src").glob("*/**/*.*")):
        module = path.relative_to(root / "src").parts[0]
        for bracket, header in re.findall(r'^#include (["<])(.+)[">]', path.read_text(), re.M):
            if bracket == '"' and header.split("/")[0] not in visible[module]:
                yield f"{path}: {module} may not include {header}"
            if module in PURE_MODULES and header.startswith(IO_HEADERS):
                yield f"{path}: {module} does no I/O, so it may not include {header}"
            for prefix, owner in LIBRARY_MODULES.items():
                if header.startswith(prefix) and module != owner:
                    yield f"{path}: {header} belongs in {owner}"


def list_language_literals(root: Path) -> set[str]:
    """Returns the name and the file extensions of each language."""
    literals: set[str] = set()
    for traits in root.glob("languages/*/traits.conf"):
        literals.add(traits.parent.name)
        for extensions in re.findall(r"^extensions =(.*(?:\n .*)*)", traits.read_text(), re.M):
            literals.update(extensions.split())
    return literals


def find_language_violations(root: Path) -> Iterator[str]:
    literals = list_language_literals(root)
    for path in sorted((root / "src").glob("*/**/*.*")):
        if any(path.is_relative_to(root / directory) for directory in LANGUAGE_SPECIFIC_DIRECTORIES):
            continue
        for line_number, line in enumerate(path.read_text().splitlines(), 1):
            for token in re.findall(r"""//.*|'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*\"""", line):
                if token.startswith('"') and token[1:-1] in literals:
                    yield f"{path}:{line_number}: {token} names a language; use a property of LanguageTraits"


if __name__ == "__main__":
    sys.exit("\n".join([*find_include_violations(Path()), *find_language_violations(Path())]) or None)
