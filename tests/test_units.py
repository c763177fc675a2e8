"""The units that each language is divided into, and which of them are tests."""

import pytest

from support.changes import get_changes

SOURCES = {
    "A.java": (
        """
        package shop;
        import java.util.List;
        class A<T> {
            static { load(); }
            int size;
            Runnable task = () -> run();
            A() {}
            void add(final List<T>[] rows, int... counts) { new Object() { void inner() {} }; }
            enum Kind { BIG { int size() { return 1; } } }
            interface Sink { void take(); }
        }""",
        "import shop; import java.util.List; type A; statement A.(initialiser); field A.size; function A.task;"
        " constructor A.A; function A.add; type A.Kind; field A.Kind.BIG; function A.Kind.BIG.size; type A.Sink;"
        " prototype A.Sink.take",
    ),
    "a.kt": (
        """
        import a.B
        val twice = { n: Int -> n * 2 }
        fun Int.half() = this / 2
        class A(val x: Int) {
            val size: Int get() = x
            constructor() : this(1)
            companion object {
                const val MAX = 1
            }
        }
        """,
        "import a.B; function twice; function half; type A; function A.size; constructor A.constructor;"
        " type A.companion; field A.companion.MAX",
    ),
    "a.py": (
        """
        from . import b
        twice = lambda n: n * 2
        if b:
            def late(): pass
        class A:
            size = 1
            def __init__(self):
                def inner(): pass
            @property
            def area(self): return 1
        """,
        "import .b; function twice; statement (top level); function late; type A; field A.size; constructor A.__init__;"
        " function A.area",
    ),
    "a.js": (
        """
        const fs = require("fs");
        export const twice = (n) => n * 2, limit = 1;
        export default function () {}
        const api = { get() {}, put: function () {} };
        A.prototype.old = function () {};
        class B { #size = 1; onClick = () => {}; constructor() {} get area() {} }
        """,
        "import fs; statement (top level); function twice; field limit; function default;"
        " field api; function api.get; function api.put;"
        " function A.old; type B; field B.#size; function B.onClick; constructor B.constructor; function B.area",
    ),
    "a.ts": (
        """
        namespace n { export function f() {} }
        interface I { size: number; area(): number }
        enum E { A, B = 2 }
        abstract class C { @Input() m(): void {} }
        """,
        "import n; function f; type I; field I.size; prototype I.area; type E; field E.A; field E.B; type C;"
        " function C.m",
    ),
    "a.go": (
        """
        package a
        import ("fmt"; x "a/b")
        var (
            limit = 1
            twice = func(n int) int { return n * 2 }
        )
        type A struct { size int }
        func (a *A) Area() int { return 1 }
        """,
        "import a; import fmt; import a/b; field limit; function twice; type A; field A.size; function A.Area",
    ),
    "a.c": (
        """
        #include <stdio.h>
        #define LIMIT 1
        typedef struct { int size; } box;
        char *name(void);
        #ifdef FAST
        static int *area(box *b) { return 0; }
        #endif
        """,
        "import stdio.h; statement LIMIT; type box; field box.size; prototype name; function area",
    ),
    "a.cpp": (
        """
        namespace n {
        template <class T> class MY_API A { A() {} T get() const; int size GUARDED_BY(lock); };
        template <class T> T A<T>::get() const { return {}; }
        bool operator<(B a, B b) { return true; }
        auto twice = [](int n) { return n * 2; };
        }
        """,
        "import n; type A; constructor A.A; prototype A.get; field A.size; function A.get;"
        " function operator<; function twice",
    ),
    "b.cpp": ("struct S { struct I { int a; }; };", "type S; type S.I; field S.I.a"),
    "A.cs": (
        """
        using System;
        namespace Shop { class A { int Size { get; set; } int Area => Size * 2; A() {} void Add<T>(T item) {} } }
        """,
        "import System.*; import Shop; type A; field A.Size; function A.Area; constructor A.A; function A.Add",
    ),
    "a.rs": (
        """
        use a::b;
        struct A { size: u8 }
        impl<T> Shape for A<T> { fn area(&self) -> u8 { 1 } }
        trait Shape { fn area(&self) -> u8; }
        """,
        "import a.b; type A; field A.size; type A; function A.area; type Shape; prototype Shape.area",
    ),
}

TESTS = {
    "JUnit 3": ("A.java", "class A extends TestCase { public void testIt() {} void testHelper(int a) {} }", "A.testIt"),
    "JUnit 4": ("A.java", "class A { @org.junit.Test(timeout = 1) public void adds() {} void testNot() {} }", "A.adds"),
    "JUnit 5": ("A.java", "class A { @Nested class B { @ParameterizedTest void adds(int a) {} } }", "A.B.adds"),
    "TestNG": ("A.java", "@Test class A { public void adds() {} @BeforeMethod public void start() {} }", "A.adds"),
    "kotlin.test": ("A.kt", "class A {\n  @Test\n  fun `adds two`() {}\n  fun helper() {}\n}\n", "A.adds two"),
    "pytest": ("a.py", "def test_adds(): pass\n@pytest.fixture\ndef test_data(): pass\n", "test_adds"),
    "unittest": ("a.py", "class A(TestCase):\n def setUp(self): pass\n def test_adds(self): pass\n", "A.test_adds"),
    "Jest": (
        "a.js",
        "describe('cart', () => { beforeEach(() => {}); it('can\\'t fail', () => {}) })",
        "cart.can't fail",
    ),
    "Vitest": ("a.ts", "test.each([1, 2])('adds %i', async (n: number) => {})", "adds %i"),
    "Go": (
        "a.go",
        "package a\nfunc TestAdds(t *testing.T) {}\nfunc TestMain(m *testing.M) {}\nfunc Testify() {}\n",
        "TestAdds",
    ),
    "GoogleTest": ("a.cpp", "TEST_F(Cart, Adds) { EXPECT_EQ(1, 1); }", "Cart.Adds"),
    "Catch2": ("a.cpp", 'TEST_CASE("adds two", "[cart]") { SECTION("a") { CHECK(1); } }', "adds two"),
    "doctest": ("a.cpp", 'TEST_SUITE("cart") { TEST_CASE("adds two") { CHECK(1); } }', "adds two"),
    "xUnit": ("A.cs", "class A { [Theory, InlineData(1)] public void Adds(int a) {} }", "A.Adds"),
    "NUnit": ("A.cs", "class A { [SetUp] public void Start() {} [Test] public void Adds() {} }", "A.Adds"),
    "MSTest": ("A.cs", "[TestClass] class A { [TestMethod] public void Adds() {} }", "A.Adds"),
    "Rust": ("a.rs", "#[cfg(test)]\nmod tests { fn helper() {} #[tokio::test] async fn adds() {} }", "tests.adds"),
}


def list_units(repo, path, text):
    repo.write({path: text})
    (file,) = repo.get_json("units", path)["files"]
    assert "problem" not in file
    return file["units"]


@pytest.mark.parametrize("path", SOURCES)
def test_units(repo, path):
    text, expected = SOURCES[path]
    assert "; ".join(f"{unit['form']} {unit['name']}" for unit in list_units(repo, path, text)) == expected


@pytest.mark.parametrize("framework", TESTS)
def test_test_cases(repo, framework):
    path, text, expected = TESTS[framework]
    assert [unit["name"] for unit in list_units(repo, path, text) if "test" in unit["traits"]] == [expected]


def test_lines_hold_annotations_and_no_comments(repo):
    (unit,) = list_units(repo, "a.py", "# Before.\n@cache\ndef f():\n    return 1\n    # After.\n")
    assert (unit["line"], unit["end_line"]) == (2, 4)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "SEEN = {}\ndef keeps(k): SEEN[k] = 1\ndef plain(k):\n seen = {}\n seen[k] = 1\n"),
        ("A.java", "class A { static A one; int n; A keeps() { return one = new A(); } void plain() { n = 1; } }"),
        ("a.js", "let one\nfunction keeps() { one ??= make() }\nfunction plain() { let two; two = 1 }"),
        ("a.cpp", "int keeps() { static int n = make(); return n; } int plain() { int n; n = 1; return n; }"),
    ],
)
def test_functions_that_keep_state(repo, path, text):
    stateful = [unit["name"] for unit in list_units(repo, path, text) if "stateful" in unit["traits"]]
    assert [name.rpartition(".")[2] for name in stateful] == ["keeps"]


def list_test_function_names(repo, files):
    changes = get_changes(repo, {"README.md": ""}, files)
    return {change["name"] for change in changes if change["test"] and change["unit"] == "function"}


def test_test_code_by_convention(repo):
    files = {
        "src/test/java/Helper.java": "class Helper { void help() {} }",
        "src/main/java/ab/test/ABTest.java": "class ABTest { void split() {} }",
        "conftest.py": "def database(): pass",
        "cart.spec.ts": "function makeCart() {}",
        "src/lib.rs": "fn add() {}\n#[cfg(test)]\nmod tests { fn sample() {} }",
    }
    assert list_test_function_names(repo, files) == {"Helper.help", "database", "makeCart", "tests.sample"}


def test_settings_override_conventions(repo):
    files = {
        ".whichtests.toml": '[paths]\nproduction = ["lib/test/"]\ntest = ["checks/"]\n',
        "lib/test/client.py": "def request(): pass",
        "checks/cart.py": "def check(): pass",
    }
    assert list_test_function_names(repo, files) == {"check"}


def test_file_in_no_known_language(repo):
    repo.write({"notes.txt": ""})
    assert "in no language" in repo.get_error("units", "notes.txt")


COMPONENT = """<!-- <script>function hidden() {}</script> -->
<template><p @click="add(1)">{{ total }}</p></template>
<script setup lang="ts" generic="T extends Array<number>">
function add(count: number): number {
  return count + 1
}
</script>
<script type="application/ld+json">{"name": "cart"}</script>
"""


@pytest.mark.parametrize("path", ["Cart.vue", "Cart.svelte"])
def test_component_has_the_units_of_its_script(repo, path):
    units = [(unit["name"], unit["line"], unit["end_line"]) for unit in list_units(repo, path, COMPONENT)]
    assert units == [("(markup)", 1, 8), ("add", 4, 6)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("add(1)", "add(2)", ["(markup)"]), ("+ 1", "+ 2", ["add"]), ("+ 1", "+\n1 // Note.", [])],
)
def test_edit_of_a_component(repo, old, new, expected):
    changes = get_changes(repo, {"Cart.vue": COMPONENT}, {"Cart.vue": COMPONENT.replace(old, new)})
    assert [change["name"] for change in changes] == expected


@pytest.mark.parametrize("path", ["cart.cppm", "cart.ixx"])
def test_module_interface_is_cpp(repo, path):
    assert [unit["name"] for unit in list_units(repo, path, "int Cart::total() { return 1; }")] == ["Cart.total"]
