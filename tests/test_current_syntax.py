"""Valid code in the current version of each language has no syntax error, and new constructs give the right units."""

import random
from pathlib import Path

import pytest

from support.changes import get_changes

# Each file holds the snippets of one language, separated by blank lines.
SNIPPET_DIRECTORY = Path(__file__).parent / "fixtures" / "syntax"
EXTENSIONS = {
    "c": "c",
    "cpp": "cpp",
    "csharp": "cs",
    "go": "go",
    "java": "java",
    "javascript": "jsx",
    "kotlin": "kt",
    "python": "py",
    "rust": "rs",
    "tsx": "tsx",
    "typescript": "ts",
}


def read_snippets(language):
    return (SNIPPET_DIRECTORY / f"{language}.txt").read_text().rstrip("\n").split("\n\n")


def parse_files(repo, files):
    repo.write(files)
    return repo.get_json("units", *files)["files"]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", ""], ids=["LF", "CRLF", "no final newline"])
@pytest.mark.parametrize("language", EXTENSIONS)
def test_snippets_have_no_syntax_error(repo, language, line_ending):
    snippets = read_snippets(language)
    files = {
        f"snippet{index}.{EXTENSIONS[language]}": snippet.replace("\n", line_ending or "\n") + line_ending
        for index, snippet in enumerate(snippets)
    }
    parsed = parse_files(repo, files)
    assert len(parsed) == len(snippets)
    assert {files[file["path"]]: file["problem"] for file in parsed if file.get("problem")} == {}


@pytest.mark.parametrize("language", ["c", "cpp", "csharp", "kotlin"])
def test_fragments_of_snippets_give_units_within_the_file(repo, language):
    """These languages have a repair or a scanner of our own, which must accept truncated input."""
    generator = random.Random(1)
    files = {}
    for index, snippet in enumerate(read_snippets(language) * 6):
        start, stop = sorted(generator.sample(range(len(snippet) + 1), 2))
        files[f"fragment{index}.{EXTENSIONS[language]}"] = snippet[start:stop]
    parsed = parse_files(repo, files)
    assert len(parsed) == len(files)
    for file in parsed:
        line_count = files[file["path"]].count("\n") + 1
        assert all(1 <= unit["line"] <= line_count for unit in file["units"]), files[file["path"]]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.go", "package p\nfunc (l List[E]) Map[T any](f func(E) T) {}\n", "import p; function List.Map"),
        ("a.py", "lazy import json\nlazy from os import path\nlazy = 1\n", "import json; import os.path; field lazy"),
        ("a.py", "class Box[T = int]:\n    def get[U = T](self): pass\n", "type Box; function Box.get"),
        ("A.java", "import module java.sql;\nvoid main() {}\n", "import java.sql.*; function main"),
        ("A.java", "class A { A(int n) { check(n); this(); } }", "type A; constructor A.A"),
        ("a.ts", 'export type * from "b";\nimport defer * as c from "c";\n', "import b.*; import c.*"),
        ("a.ts", "interface A<in T> {\n  f(): void\n  in: T\n}\n", "type A; prototype A.f; field A.in"),
        ("a.js", "class A { accessor size = 1; accessor() {} }", "type A; field A.size; function A.accessor"),
        (
            "a.cppm",
            "export module m;\nimport std;\nexport int f() { return 1; }\nexport { void g() {} }\n"
            "export struct A { void h() {} };\n",
            "statement (top level); import std.*; function f; function g; type A; function A.h",
        ),
        ("a.cpp", "int f(int a) pre(a > 0) { return a; }\nvoid g(long) = delete;\n", "function f; prototype g"),
        ("a.c", "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\nint g(void) {}\n", "function f; function g"),
        ("a.kt", "context(a: A)\nfun f() = 1\nenum class B { C }\n", "function f; type B; field B.C"),
        ("a.kt", '@Tag("a")\nclass A(b: B) : B by b { fun f() {} }\n', "type A; function A.f"),
        ("a.rs", "pub const trait A { fn f() {} }\ntrait B = A;\n", "type A; function A.f; field B"),
    ],
)
def test_units_of_new_constructs(repo, path, text, expected):
    [file] = parse_files(repo, {path: text})
    assert "; ".join(f"{unit['form']} {unit['name']}" for unit in file["units"]) == expected


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.py", "import json\n", "import", "lazy import"),
        ("a.py", "def f[T = int](): pass\n", "int", "str"),
        ("a.go", "package p\nfunc (l L) Map[T any]() {}\n", "any", "comparable"),
        ("a.go", "package p\nfunc f(a, b int) *int { return new(a) }\n", "new(a)", "new(b)"),
        ("A.java", "import module java.sql;\nclass A { Date date; }\n", "java.sql", "java.base"),
        ("a.cpp", "int f(int a) pre(a > 0) { return a; }\n", "> 0", "> 1"),
        ("a.cpp", "int f() { return 1; }\n", "int", "export int"),
        ("a.cpp", "int f(A* a, M m) { return a->*m; }\n", "->*", "  *"),
        ("a.c", "void f(va_list a) { g(va_arg(a, char *)); }\n", "char", "long"),
        ("a.c", "void f(int a) { CHECK(a, <, 1); }\n", "<", ">"),
        ("a.c", "int f(void) { return g(\n#if A\n1\n#else\n2\n#endif\n); }\n", "2", "3"),
        ("a.c", "#if A\nint f(int a) {\n#else\nint f(long a) {\n#endif\n}\n", "long", "char"),
        ("a.c", "#define A(b) g(b, /* c */ 1)\n", "1", "2"),
        ("a.c", "int a;\n#include <b.h>", "b.h", "c.h"),
        ("A.cs", "class A { int F() =>\n#if B\n1;\n#else\n2;\n#endif\n}\n", "2", "3"),
        ("a.kt", 'fun f(): String { val ref = 1; return $$"$ref" }\n', "ref", "id"),
        ("a.kt", "fun f(a: Int, b: Int) {\n    g(a) -\n    b\n}\n", " -\n    b", "\n    - b"),
        ("a.kt", "context(a: A)\nfun f() = 1\n", ": A", ": B"),
        ("a.ts", 'import * as b from "b";\n', "import", "import defer"),
        ("a.tsx", "const f = () => <p>Q&A</p>;\n", "Q&A", "Q&B"),
        ("a.js", "function f() { const file = open(); }\n", "const", "using"),
    ],
)
def test_edit_of_new_construct_is_relevant(repo, path, text, old, new):
    changes = get_changes(repo, {path: text}, {path: text.replace(old, new)})
    assert any(change["relevant"] for change in changes)
