"""Renames and moves across files, and the lineage of what is edited on the way."""

import pytest

from support.changes import apply_edit, get_changes, list_relevant_names

SCALE = "static int scale(int n) { return Math.abs(n) * 3 + 1; }"
JAVA = {
    "src/shop/Calc.java": "package shop;\npublic class Calc { Calc() {} " + SCALE + " int one() { return scale(1); } }",
    "src/shop/Maths.java": "package shop;\nclass Maths { static int zero() { return 0; } }",
    "src/shop/Cart.java": "package shop;\nclass Cart { int total() { return Calc.scale(2); } }",
}
FUNCTION = "def scale(n):\n    return floor(n) * 3\n"
PYTHON = {
    "shop/calc.py": f"from math import floor\n{FUNCTION}def one():\n    return 1\n",
    "shop/maths.py": "def zero():\n    return 0\n",
    "shop/cart.py": "from shop.calc import one, scale\ndef total():\n    return scale(one())\n",
}
PYTHON_MOVED = {
    "shop/calc.py": "def one():\n    return 1\n",
    "shop/maths.py": f"from math import floor\ndef zero():\n    return 0\n{FUNCTION}",
    "shop/cart.py": "from shop.calc import one\nfrom .maths import scale\ndef total():\n    return scale(one())\n",
}
JAVASCRIPT = {
    "src/calc.js": "import {round} from './round.js'\nexport function scale(n) { return round(n) * 3 }",
    "src/round.js": "export const round = (n) => n | 0",
    "src/cart.js": "import {scale} from './calc.js'\nexport const total = () => scale(2)",
}
PYTHON_REEXPORTED = PYTHON | {
    "shop/__init__.py": "from .calc import scale\n",
    "app.py": "import shop\ndef main():\n    return shop.scale(2)\n",
}
COMMONJS = {
    "calc.js": "function scale(n) { return n * 3 }\nmodule.exports = { scale }",
    "cart.js": "const { scale } = require('./calc')\nfunction total() { return scale(2) }",
}
GO = {
    "go.mod": "module example.com/shop\n",
    "calc/calc.go": "package calc\ntype Calc struct{}\nfunc (c Calc) Scale(n int) int { return n * 3 }\n",
    "cart/cart.go": 'package cart\nimport "example.com/shop/calc"\nfunc Total() int { return calc.Calc{}.Scale(2) }\n',
}
CPP = {
    "calc.h": "class Calc { public: int scale(int n); };\n",
    "calc.cpp": '#include "calc.h"\nint Calc::scale(int n) { return n * 3; }\n',
}
RUST = {
    "src/lib.rs": "mod calc;\nuse crate::calc::scale;\nfn total() -> u8 { scale(2) }",
    "src/calc.rs": "pub fn scale(n: u8) -> u8 { n * 3 }",
}
INTERFACE = {
    "Shape.java": "interface Shape { int area(); }",
    "Square.java": "class Square implements Shape { @Override public int area() { return side * side; } }",
}
JAVA_MOVED = apply_edit(
    JAVA,
    (SCALE, ""),
    ("static int zero", SCALE + " static int zero"),
    ("Calc.scale", "Maths.scale"),
    ("scale(1)", "Maths.scale(1)"),
)
JAVASCRIPT_MOVED = apply_edit(
    JAVASCRIPT, ("src/calc", "src/lib/calc"), ("./calc", "./lib/calc"), ("./round", "../round")
)
JAVA_REPACKAGED = apply_edit(
    JAVA,
    ("shop/Calc", "maths/Calc"),
    ("shop;\npublic", "maths;\npublic"),
    ("class Cart", "import maths.Calc;\nclass Cart"),
)

PURE = {
    "java method": (JAVA, apply_edit(JAVA, ("scale", "stretch"))),
    "java class": (JAVA, apply_edit(JAVA, ("Calc", "Calculator"))),
    "java method moved": (JAVA, JAVA_MOVED),
    "java class moved": (JAVA, JAVA_REPACKAGED),
    "java interface": (INTERFACE, apply_edit(INTERFACE, ("area", "surface"))),
    "java homonym stays": (
        JAVA | {"Map.java": "class Map { void scale() {} }"},
        apply_edit(JAVA, ("scale", "stretch")),
    ),
    "python function": (PYTHON, apply_edit(PYTHON, ("scale", "stretch"))),
    "python function moved": (PYTHON, PYTHON_MOVED),
    "python module": (PYTHON, apply_edit(PYTHON, ("calc", "numbers"))),
    "javascript function": (JAVASCRIPT, apply_edit(JAVASCRIPT, ("scale", "stretch"))),
    "javascript file": (JAVASCRIPT, JAVASCRIPT_MOVED),
    "go method": (GO, apply_edit(GO, ("Scale", "Stretch"))),
    "go type": (GO, apply_edit(GO, ("Calc", "Calculator"))),
    "go file": (GO, apply_edit(GO, ("calc.go", "scale.go"))),
    "go package": (GO, apply_edit(GO, ("calc", "maths"))),
    "cpp method": (CPP, apply_edit(CPP, ("scale", "stretch"))),
    "cpp class and files": (CPP, apply_edit(CPP, ("Calc", "Maths"), ("calc", "maths"))),
    "rust function": (RUST, apply_edit(RUST, ("scale", "stretch"))),
    "rust module": (RUST, apply_edit(RUST, ("calc", "maths"))),
    "python re-export": (PYTHON_REEXPORTED, apply_edit(PYTHON_REEXPORTED, ("scale", "stretch"))),
    "commonjs export": (COMMONJS, apply_edit(COMMONJS, ("scale", "stretch"))),
}


def edit_one_file(path, text, old, new):
    return {path: text}, apply_edit({path: text}, (old, new))


def remove_file(files, path):
    return {name: text for name, text in files.items() if name != path}


# Each has a name that must be relevant.
IMPURE = {
    "use left behind": (
        JAVA,
        remove_file(apply_edit(JAVA, ("scale", "stretch")), "src/shop/Cart.java"),
        "Calc.stretch",
    ),
    "use in a string": (
        PYTHON | {"run.py": "getattr(calc, 'scale')"},
        apply_edit(PYTHON, ("scale", "stretch")),
        "stretch",
    ),
    "use in configuration": (
        JAVA | {"beans.xml": '<bean class="shop.Calc"/>'},
        apply_edit(JAVA, ("Calc", "Sums")),
        "Sums",
    ),
    "builtin captured": (
        *edit_one_file("m.py", "def size(a): return 1\ndef f(a): return len(a)\n", "size", "len"),
        "len",
    ),
    "starts overriding": (
        {"A.java": "class A { int f() { return 1; } }", "B.java": "class B extends A { int g() { return 2; } }"},
        {"B.java": "class B extends A { int f() { return 2; } }"},
        "B.f",
    ),
    "stops overriding": (
        INTERFACE,
        {"Square.java": INTERFACE["Square.java"].replace("area", "surface")},
        "Square.surface",
    ),
    "library supertype": (*edit_one_file("m.py", "class A(Thread):\n def work(self): g(1)\n", "work", "run"), "A.run"),
    "special method": (
        *edit_one_file("A.java", 'class A { public String show() { return "a"; } }', "show", "toString"),
        "A.toString",
    ),
    "found by a framework": (*edit_one_file("m.py", "@app.command()\ndef old(): g(1)\n", "old", "new"), "new"),
    "test no longer": (*edit_one_file("test_m.py", "def test_a(): g(1)\n", "test_a", "check_a"), "check_a"),
    "serialised field": (
        *edit_one_file("A.java", "class A { private int size; int f() { return size; } }", "size", "length"),
        "A.length",
    ),
    "caller switches": (JAVA, apply_edit(JAVA, ("Calc.scale", "Maths.scale")), "Cart.total"),
    "move leaves a caller": (JAVA, remove_file(JAVA_MOVED, "src/shop/Cart.java"), "Maths.scale"),
    "move leaves an import": (PYTHON, remove_file(PYTHON_MOVED, "shop/cart.py"), "scale"),
    "move changes a name": (PYTHON, apply_edit(PYTHON_MOVED, ("from math ", "from numpy ")), "scale"),
    "move loses an import": (PYTHON, apply_edit(PYTHON_MOVED, ("from math import floor", "")), "scale"),
    "move leaves a patch": (PYTHON | {"test_a.py": "patch('shop.calc.scale')"}, PYTHON_MOVED, "scale"),
    "file leaves an import": (JAVASCRIPT, remove_file(JAVASCRIPT_MOVED, "src/cart.js"), "calc.js"),
    "file keeps its relative import": (
        JAVASCRIPT,
        apply_edit(JAVASCRIPT_MOVED | {"src/calc.js": ""}, ("../round", "./round")) | {"src/calc.js": None},
        "./round.js.round",
    ),
    "class leaves its package": (JAVA, remove_file(JAVA_REPACKAGED, "src/shop/Cart.java"), "Calc.java"),
    "class meets a homonym": (
        JAVA | {"src/maths/Math.java": "package maths;\nclass Math {}"},
        JAVA_REPACKAGED,
        "Calc.java",
    ),
    "module hides another": (PYTHON, apply_edit(PYTHON, ("calc", "math")), "math.py"),
    "object method": (*edit_one_file("m.js", "export default { created() { g(1) } }", "created", "mounted"), "mounted"),
    "bean property": (
        *edit_one_file("A.java", "class A { public int getSize() { return 1; } }", "getSize", "getLength"),
        "A.getLength",
    ),
    "computed member": (*edit_one_file("m.js", "class A { refund() { g(1) } }", "refund", "repay"), "A.repay"),
    "receiver switches during a rename": (
        JAVA | {"src/shop/Till.java": "package shop;\nclass Till { Calc a, b; int sum() { return a.one(); } }"},
        apply_edit(JAVA, ("scale", "stretch"))
        | {"src/shop/Till.java": "package shop;\nclass Till { Calc a, b; int sum() { return b.one(); } }"},
        "Till.sum",
    ),
    "class starts to hold tests": (
        *edit_one_file("test_m.py", "class A:\n def test_a(self): g()\n", "A", "TestA"),
        "TestA",
    ),
    "file gets a platform": (GO, apply_edit(GO, ("calc.go", "calc_windows.go")), "calc_windows.go"),
}


@pytest.mark.parametrize("case", PURE)
def test_pure_refactoring(repo, case):
    changes = get_changes(repo, *PURE[case])
    assert list_relevant_names(changes) == set()
    assert {"renamed", "moved"} & {change["kind"] for change in changes}


@pytest.mark.parametrize("case", IMPURE)
def test_refactoring_that_can_alter_behaviour(repo, case):
    before, after, name = IMPURE[case]
    assert name in list_relevant_names(get_changes(repo, before, after))


# The own `floor` is in the first file. The function `price` of the second calls something else of that name.
LIBRARY_CALLS = {
    "python module": {"a.py": "def floor(n): return n // 100", "b.py": "import math\ndef price(n): math.floor(n)"},
    "python import": {
        "a.py": "def floor(n): return n // 100",
        "b.py": "from math import floor\ndef price(n): floor(n)",
    },
    "python protocol": {
        "a.py": "from typing import Protocol\nclass A(Protocol):\n def floor(self): return 1",
        "b.py": "from a import A\ndef price(rounder: A): rounder.floor()",
    },
    "python receiver": {"a.py": "class A:\n def floor(self): return 1", "b.py": "def price(series): series.floor()"},
    "javascript": {"a.js": "export const floor = (n) => n / 100", "b.js": "const price = (n) => Math.floor(n)"},
    "java": {
        "A.java": "class A { static int floor(int n) { return n / 100; } }",
        "B.java": "class B extends A { double price(double n) { return Math.floor(n); } }",
    },
    "cpp": {"a.cpp": "int floor(int n) { return n / 100; }", "b.cpp": "int price(double n) { return std::floor(n); }"},
    "rust": {"src/a.rs": "fn floor(n: u8) -> u8 { n / 100 }", "src/b.rs": "fn price(n: f64) -> f64 { n.floor() }"},
}


@pytest.mark.parametrize("case", LIBRARY_CALLS)
def test_textual_rename_does_not_excuse_a_homonym(repo, case):
    changes = get_changes(repo, LIBRARY_CALLS[case], apply_edit(LIBRARY_CALLS[case], ("floor", "ceil")))
    relevance = {
        change["name"].split(".")[-1]: change["relevant"] for change in changes if change["unit"] == "function"
    }
    assert relevance == {"ceil": False, "price": True}


def summarize_functions(changes):
    return {
        change["name"]: (change["kind"], change["relevant"], change.get("from", {}).get("name"))
        for change in changes
        if change["unit"] == "function"
    }


def test_method_renamed_and_edited_keeps_its_origin(repo):
    assert summarize_functions(get_changes(repo, JAVA, apply_edit(JAVA, ("scale", "stretch"), ("+ 1", "+ 2")))) == {
        "Calc.stretch": ("renamed", True, "Calc.scale"),
        "Calc.one": ("modified", False, None),
        "Cart.total": ("modified", False, None),
    }


def test_function_moved_and_edited_keeps_its_origin(repo):
    changes = get_changes(repo, PYTHON, apply_edit(PYTHON_MOVED, ("* 3", "* 4")))
    assert summarize_functions(changes) == {"scale": ("moved", True, "scale")}


def test_other_parameters_are_a_modification(repo):
    before = "class A { int f(int a) { return g(a); } int f(String a) { return a.length(); } }"
    changes = get_changes(repo, *edit_one_file("A.java", before, "(String a)", "(String a, int b)"))
    assert [(change["kind"], change["signature"]) for change in changes] == [("modified", "String,int")]


def test_unrelated_functions_are_not_one(repo):
    changes = get_changes(repo, {"m.py": FUNCTION}, {"m.py": "def greet(name):\n    print('Hello', name)\n"})
    assert summarize_functions(changes) == {"scale": ("deleted", True, None), "greet": ("added", True, None)}


def test_text_says_what_was_left_behind(repo):
    get_changes(repo, *IMPURE["use left behind"][:2])
    assert "src/shop/Cart.java:2 still uses the name scale" in repo.get_output("changes", "--base", "HEAD")


def test_type_takes_over_the_name_of_a_renamed_type(repo):
    def build_shapes(first, second):
        return {
            "m.py": f"class {first}:\n def area(self): return PI * self.r\n def radius(self): return self.r\n"
            f"class {second}:\n def area(self): return self.w * self.h\n def width(self): return abs(self.w)\n"
        }

    functions = summarize_functions(get_changes(repo, build_shapes("Shape", "Box"), build_shapes("Circle", "Shape")))
    assert functions["Circle.area"] == ("moved", True, "Shape.area"), "callers of Shape.area now reach other code"
    assert functions["Shape.area"][2] == "Box.area"


SUM = "(rows):\n    return sum(row.price * row.count for row in rows)\n"
JOIN = "(rows):\n    return SEPARATOR.join(sorted(map(str, rows)))\n"


def test_function_takes_over_the_name_of_a_renamed_function(repo):
    changes = get_changes(repo, {"m.py": f"def a{SUM}def b{JOIN}"}, {"m.py": f"def c{SUM}def a{JOIN}"})
    assert summarize_functions(changes) == {"c": ("renamed", True, "a"), "a": ("renamed", True, "b")}


def test_function_that_leaves_a_copy_of_its_body_is_only_modified(repo):
    changes = get_changes(repo, {"m.py": f"def a{SUM}"}, {"m.py": f"def c{SUM}def a{JOIN}"})
    assert summarize_functions(changes) == {"c": ("added", True, None), "a": ("modified", True, None)}


def test_rewritten_function_is_known_by_its_callers(repo):
    before = {"m.py": f"def price_of{SUM}def zero():\n    return 0\ndef total():\n    return price_of(ROWS)\n"}
    rewritten = "def net_price_of(rows):\n    return LEDGER.balance(rows).price\n"
    after = {"m.py": f"def zero():\n    return 0\n{rewritten}def total():\n    return net_price_of(ROWS)\n"}
    assert summarize_functions(get_changes(repo, before, after)) == {
        "net_price_of": ("renamed", True, "price_of"),
        "total": ("modified", True, None),
    }


def test_tests_that_share_only_boilerplate_are_not_one(repo):
    def build_suite(name, test, text):
        method = f'@Test void {test}() {{ File file = load("{text}"); verify(configure(file), file, expected()); }}'
        return {f"src/test/{name}.java": f"class {name} extends Base {{ int size() {{ return 1; }} {method} }}"}

    changes = get_changes(
        repo, build_suite("LoopTest", "emptyLoop", "loop"), build_suite("LineTest", "twoCalls", "line")
    )
    assert summarize_functions(changes)["LineTest.twoCalls"] == ("added", True, None)


@pytest.mark.parametrize(("receiver", "origin"), [("Cart", None), ("Till", "Cart.size")])
def test_tiny_method_moves_between_unrelated_types_only_with_a_caller(repo, receiver, origin):
    def build_classes(in_cart, in_till, receiver):
        return {
            "Cart.java": f"class Cart {{ {in_cart} }}",
            "Till.java": f"class Till {{ {in_till} }}",
            "Shop.java": f"class Shop {{ int f({receiver} it) {{ return it.size(); }} }}",
        }

    method = "int size() { return count; }"
    changes = get_changes(repo, build_classes(method, "", "Cart"), build_classes("", method, receiver))
    assert summarize_functions(changes)["Till.size"][2] == origin
