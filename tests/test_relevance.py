"""Edits within one file: which can alter behaviour, and which only look as if they could."""

import pytest

from support.changes import apply_edit, get_changes, list_relevant_names

# Each case is a file, a text in it, and what replaces that text.
HARMLESS = {
    "java modifiers": ("A.java", "class A { static public int f() { return 1; } }", "static public", "public static"),
    "java split string": ("A.java", 'class A { String f() { return "ab"; } }', '"ab"', '"a"\n + "b"'),
    "java text block": ("A.java", 'class A { String f() { return """\n  a\n  """; } }', "\n  ", "\n      "),
    "java parameter": (
        "A.java",
        "class A { int x; void f(int x) { this.x = x; } }",
        "x) { this.x = x",
        "y) { this.x = y",
    ),
    "java lambda": ("A.java", "class A { void f() { g(it -> it + 1); } }", "it", "each"),
    "java methods swapped": ("A.java", "class A { void f() {} int g; }", "void f() {} int g;", "int g; void f() {}"),
    "java constants swapped": ("A.java", "class A { int a = 1; int b = 2; }", "a = 1; int b = 2", "b = 2; int a = 1"),
    "java unused import": ("A.java", "import a.B;\nclass A {}", "import a.B;", ""),
    "python quotes": ("m.py", "def f():\n    return 'it\\'s'\n", "'it\\'s'", '"it\'s"'),
    "python brackets": ("m.py", "def f(a):\n    return a, g(a)\n", "a, g(a)", "(\n a,\n g(\n a,\n ),\n )"),
    "python semicolon": ("m.py", "def f():\n    g(); h()\n", "; ", "\n    "),
    "python number": ("m.py", "def f():\n    return 1E5 + 0XFF\n", "1E5 + 0XFF", "1e5 + 0xff"),
    "python positional": ("m.py", "def f(size, /, b):\n    return size + b\n", "size", "length"),
    "python nonlocal": ("m.py", "def f():\n row = 0\n def g():\n  nonlocal row\n  row = 1\n", "row", "line"),
    "python string prefix": ("m.py", "def f():\n    return u'a'\n", "u'", "'"),
    "python starred": ("m.py", "def f(*args):\n    return g(*args)\n", "args", "rest"),
    "python comprehension": ("m.py", "def f(a):\n    return [row for row in a]\n", "row", "line"),
    "python class docstring": ("m.py", 'class A:\n    """Old."""\n    x = 1\n', "Old", "New"),
    "python prose by a doctest": ("m.py", 'def f():\n    """Old.\n\n    >>> f()\n    """\n', "Old", "New"),
    "python imports swapped": ("m.py", "import a\nimport b\n", "a\nimport b", "b\nimport a"),
    "python import split": ("m.py", "from a import b, c\n", "b, c", "c\nfrom a import b"),
    "python functions swapped": (
        "m.py",
        "def f(): g()\ndef g(): h()\n",
        "f(): g()\ndef g(): h()",
        "g(): h()\ndef f(): g()",
    ),
    "js semicolons": ("m.js", "function f() {\n  g();\n  return 1;\n}\n", ";", ""),
    "js arrow": ("m.js", "const f = x => ({'a': x, b: 1.50})", "x => ({'a': x, b: 1.50})", "(x) => ({a: x, b: 1.5,})"),
    "js shorthand kept": ("m.js", "function f(a) { return {a}; }", "(a) { return {a}", "(b) { return {a: b}"),
    "js import names": ("m.js", "import {a, b} from './x'", "{a, b} from './x'", '{b, a,} from "./x";'),
    "jsx wrapped": ("m.jsx", "const F = () => <p>a b <i/></p>", "<p>a b <i/></p>", '(<p>\n a\n b{" "}\n <i />\n</p>)'),
    "ts union": (
        "m.ts",
        "type A = B | C\ninterface D { a: 1, b: 2 }",
        "B | C\ninterface D { a: 1,",
        "| B | C;\ninterface D { a: 1;",
    ),
    "go field and local": (
        "m.go",
        "package m\nfunc f(n int) T { return T{n: n} }",
        "n int) T { return T{n: n}",
        "k int) T { return T{n: k}",
    ),
    "go import group": ("m.go", 'package m\nimport "b"\nimport "a"\n', '"b"\nimport "a"', '(\n"a"\n"b"\n)'),
    "c split string": ("m.c", 'void f(void) { g("ab"); }', '"ab"', '"a"\n"b"'),
    "c constant macro": ("m.c", "#define N 3\nint f(void) { int row = N; return row; }", "row", "line"),
    "cpp assertion": ("m.cpp", "TEST(A, B) { int row = g(); EXPECT_EQ(row, 1); }", "row", "line"),
    "cpp catch test": ("m.cpp", 'TEST_CASE("a") { int row = g(); REQUIRE(row == 1); }', "row", "line"),
    "cpp order under a label": ("m.h", "class A { public: void f(); void g(); };", "f(); void g", "g(); void f"),
    "rust derive without names": ("m.rs", "#[derive(Clone, PartialEq)]\nstruct Old { a: u8 }", "Old", "New"),
    "c macro layout": ("m.c", "#define M(a) ((a) + 1)\n", "((a) + 1)", "\\\n  ((a)+1) /* one */"),
    "cpp export macro": (
        "m.h",
        "class API A { API int f() { return 1; } };".replace("API", "MY_API"),
        "{ return",
        "{\n return",
    ),
    "cpp catch": (
        "m.cpp",
        'TEST_CASE("a") { int n = 1; SECTION("b") { CHECK(n); } }',
        'n = 1; SECTION("b") { CHECK(n)',
        'k = 1; SECTION("b") { CHECK(k)',
    ),
    "csharp region": ("A.cs", "class A {\n#region Old\nvoid F() {}\n#endregion\n}", "Old", "New"),
    "csharp lambda": ("A.cs", "class A { void F() { G(row => row.Id); } }", "row", "line"),
    "kotlin template": ("A.kt", 'fun f(): String {\n  val row = g()\n  return "$row ${row.id}"\n}\n', "row", "line"),
    "rust format": ("m.rs", 'fn f(row: u8) { println!("{row} {}", row); }', "row", "line"),
    "rust arm": ("m.rs", "fn f(a: u8) { match a { 1 => g(), _ => h(), } }", "g(),", "{ g() }"),
    "rust prose": ("m.rs", "/// Old.\n/// ```\n/// f();\n/// ```\nfn f() {}", "Old", "New"),
}

HARMFUL = {
    "java local captures a field": (
        "A.java",
        "class A { int b; int f() { int a = 1; return a + b; } }",
        "a = 1; return a",
        "b = 1; return b",
    ),
    "java control bytes": ("A.java", 'class A { String f() { return "a\0b"; } }', "\0", "\1"),
    "java bound parameter": ("A.java", "class A { void f(@PathVariable int id) { g(id); } }", "id)", "key)"),
    "java enum order": ("A.java", "enum A { B, C }", "B, C", "C, B"),
    "java initialiser order": (
        "A.java",
        "class A { int a = f(); int b = g(); }",
        "a = f(); int b = g()",
        "b = g(); int a = f()",
    ),
    "java import shadows": ("A.java", "import b.*;\nclass A { B b; }", "import b.*;", "import b.*;\nimport c.B;"),
    "java text block": ("A.java", 'class A { String f() { return """\n  a\n  """; } }', "  a", "   a"),
    "python tuple": ("m.py", "def f(a):\n    return (a,)\n", "(a,)", "(a)"),
    "python index": ("m.py", "def f(a):\n    return a[1,]\n", "1,", "1"),
    "python precedence": ("m.py", "def f(a):\n    return (a + 1) * 2\n", "(a + 1)", "a + 1"),
    "python lost comma": ("m.py", "def f():\n    return ['a', 'b']\n", ", ", " "),
    "python raw string": ("m.py", "def f():\n    return r'\\n'\n", "r'", "'"),
    "python debug string": ("m.py", "def f():\n    row = 1\n    return f'{row=}'\n", "row", "line"),
    "python locals": ("m.py", "def f():\n    row = 1\n    return locals()\n", "row", "line"),
    "python keyword after slash": ("m.py", "def f(a, /, size):\n    return size\n", "size", "length"),
    "python default from outside": ("m.py", "def f():\n    return g(lambda row=row: row)\n", "row", "line"),
    "python global": ("m.py", "def f():\n    global row\n    row = 1\n", "row", "line"),
    "python doctest": ("m.py", 'def f():\n    """\n    >>> f()\n    1\n    """\n', "1", "2"),
    "python class doctest": ("m.py", 'class A:\n    """\n    >>> A()\n    1\n    """\n', "1", "2"),
    "python module doctest": ("m.py", '"""\n>>> f()\n1\n"""\n', "1", "2"),
    "python encoding": ("m.py", "# coding: latin-1\nx = 1\n", "latin-1", "utf-8"),
    "python data class order": (
        "m.py",
        "@dataclass\nclass A:\n    a: int\n    b: int\n",
        "a: int\n    b",
        "b: int\n    a",
    ),
    "python later definition wins": ("m.py", "def f(): g()\ndef f(): h()\n", "g()\ndef f(): h()", "h()\ndef f(): g()"),
    "python branches swapped": (
        "m.py",
        "if a:\n def f(): g()\nelse:\n def f(): h()\n",
        "g()\nelse:\n def f(): h()",
        "h()\nelse:\n def f(): g()",
    ),
    "python use before definition": (
        "m.py",
        "def f(): pass\nx = f()\n",
        "def f(): pass\nx = f()",
        "x = f()\ndef f(): pass",
    ),
    "python import after path": (
        "m.py",
        "path.append(p)\nimport a\n",
        "path.append(p)\nimport a",
        "import a\npath.append(p)",
    ),
    "python imports of one name": (
        "m.py",
        "from a import x\nfrom b import x\n",
        "a import x\nfrom b",
        "b import x\nfrom a",
    ),
    "js line break": ("m.js", "function f() { return g(); }", "return ", "return\n"),
    "js joined lines": ("m.js", "function f() { g();\n[1].map(h) }", ";", ""),
    "js shorthand": ("m.js", "function f(row) { return {row}; }", "row", "line"),
    "js destructuring": ("m.js", "function f({row}) { return row; }", "row", "line"),
    "js hole": ("m.js", "function f() { return [1,]; }", "1,", "1,,"),
    "js loop header": ("m.js", "function f() { for (a;;) g() }", "a;;", ";a;"),
    "js optional chain": ("m.js", "function f(a) { return (a?.b).c }", "(a?.b)", "a?.b"),
    "js bare imports": ("m.js", "import 'a'\nimport 'b'\n", "'a'\nimport 'b'", "'b'\nimport 'a'"),
    "js environment": ("m.js", "/** @jest-environment node */\nf()\n", "node", "jsdom"),
    "jsx space": ("m.jsx", "const F = () => <p><b/> <i/></p>", "/> <", "/>\n<"),
    "ts type import": ("m.ts", "import {A} from 'a'", "import", "import type"),
    "ts parameter property": ("m.ts", "class A { constructor(private row: B) {} }", "row", "line"),
    "go build tag": ("m.go", "//go:build linux\n\npackage m\n", "linux", "darwin"),
    "go embed": ("m.go", "package m\n//go:embed a.txt\nvar text string\n", "a.txt", "b.txt"),
    "go example": ("m_test.go", "package m\nfunc Example() {\n f()\n // Output: 1\n}\n", "1", "2"),
    "go iota": ("m.go", "package m\nconst (\n A = iota\n B\n C\n)\n", "B\n C", "C\n B"),
    "go shadow": ("m.go", "package m\nfunc f() int { row := row + 1; return row }", "row", "line"),
    "go constant to variable": ("m.go", "package m\nconst (\n A = 1\n)\n", "const", "var"),
    "cgo": ("m.go", 'package m\n// int f() { return 1; }\nimport "C"\n', "1", "2"),
    "c stringified": ("m.c", "void f(void) { int row = 1; SHOW(row); }", "row", "line"),
    "c own macro": ("m.c", "#define show(a) puts(#a)\nvoid f(void) { int row; show(row); }", "row", "line"),
    "c captured": ("m.c", "#define next (row + 1)\nint f(void) { int row = 1; return next; }", "int row", "int line"),
    "c captured at one remove": (
        "m.c",
        "#define get() row\n#define next() get()\nint f(void) { int row = 1; return next(); }",
        "int row",
        "int line",
    ),
    "c macro from a header": ("m.c", "int f(void) { int row = 1; return NEXT(); }", "row", "line"),
    "c checking macro": ("m.c", "void f(void) { int row = 1; CHECK_STATUS(g()); }", "row", "line"),
    "c macro as a statement": ("m.c", "void f(void) { int row = 1; BAIL_OUT; }", "row", "line"),
    "cpp method made private": (
        "m.h",
        "class A { public: void f(); private: void g(); };",
        "void f(); private:",
        "private: void f();",
    ),
    "cpp body made public": (
        "m.h",
        "class A { public: struct B { private: int b; };\nprivate: int f() { return 1; } };",
        "private: int f() { return 1; }",
        "int f() { return 1; } private:",
    ),
    "cpp label in a branch": (
        "m.h",
        "class A { void f();\n#ifdef T\npublic:\n#endif\nvoid g(); };",
        "f();\n#ifdef T\npublic:\n#endif\nvoid g",
        "g();\n#ifdef T\npublic:\n#endif\nvoid f",
    ),
    "rust derived debug": ("m.rs", "#[derive(Clone, Debug)]\nstruct Old { a: u8 }", "Old", "New"),
    "rust derived serde": ("m.rs", "#[derive(serde::Serialize)]\nenum Old { A }", "Old", "New"),
    "c own name": ("m.c", "void old(void) { puts(__func__); }", "old", "fresh"),
    "c include path": ("m.c", '#include "a.h"\n', '"a.h"', "<a.h>"),
    "csharp nameof a method": ("A.cs", "class A { void Old() { G(nameof(Old)); } }", "Old", "New"),
    "python nonlocal left": ("m.py", "def f():\n a = 0\n def g():\n  nonlocal a\n  a = 1\n", "a = 0", "b = 0"),
    "c condition": ("m.c", "#ifdef A\nvoid f(void) {}\n#endif\n", "ifdef", "ifndef"),
    "c macro parameters": ("m.c", "#define M(a) (a)\n", "M(a)", "M (a)"),
    "c field order": ("m.c", "struct s { int a; int b; };", "a; int b", "b; int a"),
    "c escape": ("m.c", 'void f(void) { g("\\x12"); }', '12"', '1" "2"'),
    "cpp hidden macro": ("m.h", "MY_API int f();\n", "MY_API", "MY_LOCAL"),
    "cpp access": ("m.h", "class A { public: void f(); };", "public", "private"),
    "csharp named parameter": ("A.cs", "class A { int F(int size) => size; }", "size", "length"),
    "csharp nameof": ("A.cs", "class A { string F() { var row = 1; return nameof(row); } }", "row", "line"),
    "csharp anonymous": ("A.cs", "class A { object F() { var row = 1; return new { row }; } }", "row", "line"),
    "kotlin named parameter": ("A.kt", "fun f(size: Int) = size\n", "size", "length"),
    "kotlin line break": ("A.kt", "fun f() {\n  val a = g - 1\n}\n", " - 1", "\n  -1"),
    "kotlin template left behind": (
        "A.kt",
        'fun f(): String {\n  val row = 1\n  return "$row"\n}\n',
        "val row",
        "val line",
    ),
    "rust semicolon": ("m.rs", "fn f() -> T { g() }", "g()", "g();"),
    "java parameter of a handler": ("A.java", "class A { @GetMapping int f(int row) { return row; } }", "row", "line"),
    "java parameter of a bean": ("A.java", "@Service class A { A(B row) { g(row); } }", "row", "line"),
    "rust tuple": ("m.rs", "fn f() { g((1,)) }", "1,", "1"),
    "rust shorthand": ("m.rs", "fn f(row: u8) -> T { T { row } }", "row", "line"),
    "rust stringify": ("m.rs", "fn f(row: u8) { g(stringify!(row)) }", "row", "line"),
    "rust variant": ("m.rs", "fn f(a: T) { match a { Up => g(), _ => h() } }", "Up", "Down"),
    "rust doctest": ("m.rs", "/// ```\n/// f(1);\n/// ```\nfn f() {}", "1", "2"),
}


def list_relevant_after_edit(repo, path, text, old, new):
    changes = get_changes(repo, {path: text}, apply_edit({path: text}, (old, new)))
    assert not [change for change in changes if change["unit"] == "file" or "parse" in change.get("note", "")], (
        "both versions must parse"
    )
    return list_relevant_names(changes)


@pytest.mark.parametrize("case", HARMLESS)
def test_harmless_edit(repo, case):
    assert list_relevant_after_edit(repo, *HARMLESS[case]) == set()


@pytest.mark.parametrize("case", HARMFUL)
def test_edit_that_only_looks_harmless(repo, case):
    assert list_relevant_after_edit(repo, *HARMFUL[case])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_file_saved_another_way(repo, encoding):
    text = 'class A {\n  // Größe\n  String f() { return """\n    a\n    """; }\n}\n'
    assert get_changes(repo, {"A.java": text}, {"A.java": text.replace("\n", "\r\n").encode(encoding)}) == []


@pytest.mark.parametrize(
    ("value", "limit"),
    [
        ("(" * 50_000 + "1" + ")" * 50_000, "levels deep"),
        ("1" + " " * 5_000_000, "MiB"),
        ("a<b(c{d[" * 50_000, "levels deep"),
    ],
    ids=["deep", "large", "unclosed"],
)
def test_file_beyond_a_limit_is_one_unit(repo, value, limit):
    changes = get_changes(repo, {"m.js": f"let a = {value}"}, {"m.js": f"let b = {value}"})
    assert list_relevant_names(changes) == {"m.js", "(whole file)"}
    assert limit in changes[0]["note"]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("M.java", 'class M { String f() { return "\\"OPEN"; } int g() { return 1; } }'),
        ("M.java", "class M { // It's OPEN\n /* OPEN */ int g() { return 1; } }"),
        ("m.py", "text = '''\nOPEN\n'''\ndef g():\n    return 1\n"),
        ("m.js", "const text = `\nOPEN`;\nfunction g() { return 1 }"),
    ],
)
def test_brackets_in_strings_and_comments_are_no_nesting(repo, path, template):
    text = template.replace("OPEN", "{[(" * 2000)
    changes = get_changes(repo, {path: text}, {path: text.replace("return 1", "return 2")})
    assert [change["unit"] for change in changes] == ["function"]


def test_nesting_within_the_limit_is_read(repo):
    text = "function f(a) { return " + "[" * 1900 + "a" + "]" * 1900 + " }"
    assert get_changes(repo, {"m.js": text}, {"m.js": text.replace("a", "b")}) == []
