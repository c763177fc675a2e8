"""Tests in reports: their ids, joining outcomes to coverage, and the export."""

import json

import pytest

from support.reports import CART, HITS, SOURCE, TRX, format_lcov

TESTS = {
    "core/src/test/java/shop/CartTest.java": """\
        package shop;
        class CartTest {
            @Test void total() { new Cart().total(1); }
            @Test void tax() { new Cart().tax(1); }
            @Nested class Empty { @ParameterizedTest void weighs(int n) { } }
        }
        """,
    "api/tests/test_cart.py": "class TestCart:\n    def test_total(self):\n        pass\n",
    "go.mod": "module example.org/shop\n",
    "cart/cart_test.go": "package cart\nfunc TestTotal(t *testing.T) {}\n",
    "other/cart_test.go": "package other\nfunc TestTotal(t *testing.T) {}\n",
    "test/cart_test.cpp": "TEST_P(Sizes, Fit) {}\nTEST(Shop, Gross) {}\n",
    "web/cart.test.js": 'describe("cart", () => {\n  it("adds up (1)", () => {});\n});\n',
    "Shop.Tests/CartTests.cs": "namespace Shop;\npublic class CartTests { [Fact] public void Total() {} }\n",
}


def format_junit(*cases):
    body = "".join(
        f'<testcase classname="{group}" name="{name}" time="{seconds}">{child}</testcase>'
        for group, name, seconds, child in cases
    )
    return f"<testsuite>{body}</testsuite>"


def format_teamscale(tests, result="PASSED"):
    def paths(lines):
        return [{"files": [{"coveredLines": lines, "fileName": "Cart.java"}], "path": "shop"}]

    return json.dumps(
        {"tests": [{"uniformPath": name, "result": result, "paths": paths(lines)} for name, lines in tests.items()]}
    )


def import_reports(repo, *reports):
    return repo.run_command(
        "import", *(repo.write_outside(f"report{index}", text) for index, text in enumerate(reports))
    )


def list_selected(repo):
    return {test["id"]: test for test in repo.get_json("impacted")["tests"]}


def format_failure(repo):
    return [name for name, test in list_selected(repo).items() if any("fail" in reason for reason in test["reasons"])]


NAMES = [
    (format_junit(("shop.CartTest$Empty", "weighs(int)[2]", 1, "<failure/>")), "shop.CartTest$Empty#weighs"),
    (
        format_junit(("tests.test_cart.TestCart", "test_total[a.b]", 1, "<error/>")),
        "api/tests/test_cart.py::TestCart::test_total",
    ),
    (format_junit(("example.org/shop/other", "TestTotal/one_(1)", 1, "<failure/>")), "other::TestTotal"),
    (format_junit(("Small/Sizes", "Fit/3", 1, "<failure/>")), "Sizes.Fit"),
    (format_junit(("Shop.Gross", "Shop.Gross", 1, "<failure/>")), "Shop.Gross"),
    (
        format_junit(("web/cart.test.js", "cart &gt; adds up (1)", 1, "<failure/>")),
        "web/cart.test.js::cart > adds up (1)",
    ),
    (format_junit(("cart adds up (1)", "cart adds up (1)", 1, "<failure/>")), "web/cart.test.js::cart > adds up (1)"),
    (format_junit(("bank.LoanTest", "total", 1, "<failure/>")), "bank.LoanTest.total"),
    (TRX, "Shop.CartTests.Total"),
    (format_teamscale({"shop/CartTest/tax()": "10"}, "ERROR"), "shop.CartTest#tax"),
    (format_teamscale({"[engine:j]/[class:shop.CartTest]/[method:tax()]": "10"}, "FAILURE"), "shop.CartTest#tax"),
]


@pytest.mark.parametrize(("report", "expected"), NAMES, ids=[f"{n}-{name}" for n, (_, name) in enumerate(NAMES)])
def test_tests_get_the_ids_of_the_recorders(repo, report, expected):
    repo.commit(TESTS | {CART: SOURCE})
    assert import_reports(repo, report).returncode == 0
    assert format_failure(repo) == [expected]


@pytest.fixture
def java(repo):
    path, source = next(iter(TESTS.items()))
    repo.commit({CART: SOURCE, path: source.replace("@ParameterizedTest ", "")})
    return repo


BY_TEST = "TN:CartTest_total\n" + format_lcov({5: 1, 6: 1, 10: 0}) + "TN:CartTest_tax\n" + format_lcov({5: 0, 10: 1})
RESULTS = format_junit(("shop.CartTest", "total()", "2,5", ""), ("shop.CartTest", "tax()", 1, "<failure/>"))


@pytest.mark.parametrize("steps", [[[BY_TEST, RESULTS]], [[RESULTS], [BY_TEST]], [[BY_TEST], [RESULTS]]])
def test_outcomes_join_coverage_in_any_order(java, steps):
    for reports in steps:
        assert import_reports(java, *reports).returncode == 0
    assert list(list_selected(java)) == ["shop.CartTest#tax"]
    java.replace(CART, "n + 1", "n + 2")
    assert list_selected(java)["shop.CartTest#total"]["seconds"] == 2.5


def test_coverage_without_outcomes_says_what_it_assumes(java):
    assert "No outcome is known for 2 tests" in import_reports(java, BY_TEST).stderr
    assert list_selected(java) == {}


def test_the_title_of_a_whole_run_is_no_test(java):
    import_reports(java, "TN:nightly\n" + format_lcov(HITS))
    java.replace(CART, "n + 1", "n + 2")
    assert "nightly" not in list_selected(java)


def record_python(repo, fixture):
    tests = f"import pytest\n@pytest.fixture({fixture})\ndef db():\n    return 1\n"
    tests += "".join(f"def test_{name}(db):\n    pass\n" for name in "abc")
    source = "def stub(): ...\ndef connect():\n    return 2\ndef table():\n    return 3\nTABLE = table()\n"
    repo.commit({"shop.py": source, "short.py": "import os\ndef short(): return 1\n", "tests/test_shop.py": tests})
    a, b, c = (f"tests/test_shop.py::test_{name}" for name in "abc")
    contexts = {"1": [""], "2": [""], "3": [b + "|setup"], "4": [""], "5": [""], "6": [""]}
    files = {"shop.py": {"contexts": contexts}, "tests/test_shop.py": {"contexts": {"10": [c + "|run"]}}}
    files["short.py"] = {"contexts": {"1": [b + "|run"], "2": [a + "[x|y]|run"]}}
    assert import_reports(repo, json.dumps({"files": files})).returncode == 0


@pytest.mark.parametrize(
    ("fixture", "edit", "expected"),
    [("", "return 1", "a"), ("", "return 2", "b"), ('scope="module"', "return 2", "abc"), ("", "return 3", "abc")],
)
def test_contexts_of_coverage_py(repo, fixture, edit, expected):
    record_python(repo, fixture)
    repo.replace("short.py" if edit == "return 1" else "shop.py", edit, "return 7")
    assert "".join(sorted(name[-1] for name in list_selected(repo))) == expected


def test_export_follows_moved_lines_and_can_be_imported(java, tmp_path):
    import_reports(java, format_teamscale({"shop/CartTest/total()": "5", "shop/CartTest/tax()": "10"}))
    java.replace(CART, "package shop;\n", "package shop;\n// A cart.\n")
    java.commit()
    exported = java.get_output("export")
    total = next(test for test in json.loads(exported)["tests"] if test["uniformPath"] == "shop/CartTest/total()")
    assert total["paths"] == [
        {"path": "core/src/main/java/shop", "files": [{"fileName": "Cart.java", "coveredLines": "6-8"}]}
    ]

    clone = java.clone(tmp_path / "clone")
    assert import_reports(clone, exported).returncode == 0
    clone.replace(CART, "n * 19", "n * 7")
    assert list(list_selected(clone)) == ["shop.CartTest#tax"]


def test_export_leaves_out_what_has_changed(java):
    assert "no test has coverage" in java.get_error("export")
    import_reports(java, format_teamscale({"shop/CartTest/total()": "5", "shop/CartTest/tax()": "10"}))
    java.replace(CART, "n * 19", "n * 7")
    assert [test["uniformPath"] for test in java.get_json("export")["tests"]] == ["shop/CartTest/total()"]
    assert len(java.get_json("export", "--at", "HEAD")["tests"]) == 2
