"""Laying reports over a repository: paths, revisions, and which functions count as executed."""

import json
import os

import pytest

from support.reports import CART, HITS, REPORTS, SOURCE, format_lcov


@pytest.fixture(autouse=True)
def create_project(repo):
    repo.commit()
    repo.git("tag", "start")


def import_report(repo, content, *options):
    return repo.get_output("import", repo.write_outside("report", content), *options)


def function_records(records):
    return "".join(f"FN:{line},{name}\nFNDA:{count},{name}\n" for line, name, count in records)


def list_executed(repo, key="name"):
    return sorted(method[key] for method in repo.get_json("gaps", "--base", "start")["methods"] if method["tested"])


@pytest.mark.parametrize("name", REPORTS)
def test_each_format_closes_the_same_gaps(repo, name):
    repo.commit({CART: SOURCE})
    import_report(repo, REPORTS[name])
    assert list_executed(repo) == ["Cart.total", "Cart.weight"]


def test_one_bad_report_stores_none(repo):
    repo.commit({CART: SOURCE})
    import_report(repo, format_lcov({10: 1}))
    assert "Loan.java" in repo.get_error(
        "import", repo.write_outside("a", format_lcov(HITS)), repo.write_outside("b", format_lcov(HITS, "Loan.java"))
    )
    assert list_executed(repo) == ["Cart.tax"]


def test_a_report_without_lines_is_refused(repo):
    repo.commit({CART: SOURCE})
    summary = json.dumps({"data": [{"files": [{"filename": CART, "summary": {}}]}]})
    assert "contains no line coverage" in repo.get_error("import", repo.write_outside("summary.json", summary))


PYTHON = """\
import functools

def short(): return 1

@functools.wraps(
    print,
)
def long(
    first=len("default"),
):
    return first

def called(n):
    return n
"""


def test_python_definitions_run_at_import(repo):
    repo.commit({"shop/cart.py": PYTHON})
    defined = dict.fromkeys([1, 3, 5, 6, 8, 9, 13], 1)
    import_report(repo, format_lcov(defined | {11: 0, 14: 1}, "shop/cart.py", more="FN:3,3,short\nFNDA:1,short\n"))
    assert list_executed(repo) == ["called"]


JAVASCRIPT = """\
const idle = (n) => n + 1;
const used = (n) => n + 2;
const block = () => {
  return 3;
};
function one() { return 1; } function two() { return 2; }
module.exports = { idle, used, block, one, two };
"""


def test_javascript_needs_function_records_for_one_line_functions(repo):
    repo.commit({"src/cart.js": JAVASCRIPT})
    hits = {1: 1, 2: 1, 3: 1, 4: 0, 5: 1, 6: 1, 7: 1}
    import_report(repo, format_lcov(hits, "src/cart.js"))
    assert list_executed(repo) == []
    records = [(1, "(anonymous_0)", 0), (2, "(anonymous_1)", 4), (3, "block", 0), (6, "one", 0), (6, "two", 1)]
    import_report(repo, format_lcov(hits, "src/cart.js", function_records(records)))
    assert list_executed(repo) == ["two", "used"]


def test_missed_branches_in_istanbuls_clover_close_no_gap(repo):
    repo.commit({CART: SOURCE})
    missed = '<line num="10" count="0" type="cond" truecount="0" falsecount="2"/></file></project>'
    import_report(repo, REPORTS["clover"].replace("</file></project>", missed))
    assert list_executed(repo) == ["Cart.total", "Cart.weight"]


def test_a_lambda_in_a_field_does_not_run_with_its_initialiser(repo):
    fields = "    static Runnable idle = () -> go();\n    static Runnable used = () -> go();\n"
    repo.commit({"A.java": f"class A {{\n{fields}}}\n"})
    import_report(repo, format_lcov({2: 1, 3: 1}, "A.java"))
    assert list_executed(repo) == []
    records = [(2, "<clinit>", 1), (2, "lambda$static$0", 0), (3, "lambda$static$1", 1)]
    import_report(repo, format_lcov({2: 1, 3: 1}, "A.java", function_records(records)))
    assert list_executed(repo) == ["A.used"]


def test_an_implicit_constructor_does_not_stand_for_a_method_on_its_line(repo):
    repo.commit(
        {"A.java": "class A { int idle() { return 1; } }\n", "B.java": "class B { int used() { return 1; } }\n"}
    )
    import_report(
        repo,
        format_lcov({1: 1}, "A.java", "FN:1,<init>\nFNDA:1,<init>\n")
        + format_lcov({1: 1}, "B.java", "FN:1,used\nFNDA:1,used\n"),
    )
    assert list_executed(repo) == ["B.used"]


def test_mangled_names_tell_functions_on_one_line_apart(repo):
    repo.commit({"cart.cpp": "struct Cart { Cart() {} int a() { return 1; } int b() { return 2; } };\n"})
    import_report(
        repo, format_lcov({1: 1}, "cart.cpp", "FNL:0,1,1\nFNA:0,1,_ZN4Cart1bEv\nFNL:1,1\nFNA:1,0,_ZN4Cart1aEv\n")
    )
    assert list_executed(repo) == ["Cart.b"]


def test_go_import_paths_go_by_the_module(repo):
    source = "package cart\n\nfunc Total() int {\n\treturn 1\n}\n"
    repo.commit({"api/go.mod": "module example.org/shop/v2\n", "api/cart/cart.go": source, "cart/cart.go": source})
    import_report(repo, "mode: set\nexample.org/shop/v2/cart/cart.go:3.18,5.2 1 1\n")
    assert list_executed(repo, "path") == ["api/cart/cart.go"]


def test_a_kotlin_file_outside_its_package_directory(repo):
    repo.commit({"src/Cart.kt": "package org.shop\n\nfun total(): Int {\n    return 1\n}\n"})
    import_report(repo, format_lcov({4: 1, 300: 1}, "org/shop/Cart.kt"))
    assert list_executed(repo) == ["total"]


TWINS = {"a/src/shop/Cart.java": SOURCE, "b/src/shop/Cart.java": SOURCE}


def test_a_tie_is_reported(repo):
    repo.commit(TWINS)
    report = repo.write_outside("report", format_lcov({10: 1}, "shop/Cart.java"))
    assert "could be a/src/shop/Cart.java or b/src/shop/Cart.java" in repo.get_error("import", report)
    repo.get_output("import", report, "--source-root", "b/src")
    assert list_executed(repo, "path") == ["b/src/shop/Cart.java"]


@pytest.mark.parametrize("evidence", ["group", "neighbour", "place", "lines"])
def test_a_tie_is_resolved_by_evidence(repo, evidence):
    repo.commit(TWINS | {"b/src/shop/Only.java": "class Only {\n}\n", ".gitignore": "target\n"})
    report = format_lcov({10: 1}, "shop/Cart.java")
    if evidence == "group":
        import_report(repo, REPORTS["jacoco"].replace("core", "b"))
    elif evidence == "neighbour":
        import_report(repo, report + format_lcov({1: 0}, "shop/Only.java"))
    elif evidence == "place":
        repo.write({"b/target/lcov.info": report})
        repo.get_output("import", "b/target/lcov.info")
    else:
        repo.commit({"a/src/shop/Cart.java": "class Cart {\n}\n"})
        import_report(repo, report)
    assert set(list_executed(repo, "path")) == {"b/src/shop/Cart.java"}


@pytest.mark.parametrize("path", ["/ci/third_party/util.py", "/usr/lib/site-packages/requests/util.py"])
def test_a_library_file_of_the_same_name_counts_for_nothing(repo, path):
    repo.commit({"util.py": "def idle():\n    return 1\n", "shop/cart.py": "def used():\n    return 1\n"})
    import_report(repo, format_lcov({2: 1}, path) + format_lcov({2: 1}, "/ci/shop/cart.py"))
    assert list_executed(repo) == ["used"]


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (format_lcov({5: 1, 40: 1}), "line 40 is past its end"),
        (format_lcov({5: 1, 8: 1, 12: 1}), "line 8 holds no code"),
        (format_lcov({10: 1}, more="FN:10,weight\nFNDA:1,weight\n"), "weight is not on line 10"),
    ],
)
def test_a_report_of_another_revision_is_refused(repo, report, cause):
    repo.commit({CART: SOURCE})
    assert cause in repo.get_error("import", repo.write_outside("report", report))
    import_report(repo, report, "--exclude", "Cart.java")


def test_an_edit_after_the_report_needs_its_revision(repo):
    repo.commit({CART: SOURCE})
    report = repo.write_outside("report", format_lcov(HITS))
    os.utime(report, (1_700_000_000, 1_700_000_000))
    repo.replace(CART, "n * 2", "n * 3")
    assert "edited after" in repo.get_error("import", report)
    repo.get_output("import", report, "--at", "HEAD")
    assert list_executed(repo) == ["Cart.total"]


def test_a_committed_edit_after_the_report_needs_its_revision(repo, tmp_path):
    tested = repo.commit({"sign.py": "def negate(n):\n    return -n\n"})
    report = repo.write_outside("report", format_lcov({1: 1, 2: 1}, "sign.py"))
    repo.commit({"sign.py": "def negate(n):\n    return +n\n"})
    assert "--at" in repo.get_error("import", report)
    repo.get_output("import", report, "--at", tested)
    assert list_executed(repo) == []

    report = repo.write_outside("report", format_lcov({1: 1, 2: 1}, "sign.py"))
    later_checkout = repo.clone(tmp_path / "clone")
    later_checkout.get_output("import", report)
    assert list_executed(later_checkout) == ["negate"]


def test_go_blocks_under_a_line_directive_are_left_out(repo):
    source = "package calc\n\nfunc Two() int {\n\treturn 2\n}\n"
    repo.commit({"go.mod": "module calc\n", "grammar.y": "%%\n", "two.go": source})
    import_report(repo, "mode: set\ncalc/grammar.y:40.2,44.3 1 1\ncalc/two.go:3.16,5.2 1 1\n")
    assert list_executed(repo) == ["Two"]


@pytest.mark.parametrize(
    ("version", "tests_of_line", "expected"),
    [("7.12.0", "a", "abc"), ("7.12.0", "ab", "ab"), ("7.3.4", "a", "a")],
    ids=["sysmon", "ctrace", "before sysmon"],
)
def test_contexts_with_one_test_for_each_line_skip_no_test(repo, version, tests_of_line, expected):
    tests = "".join(f"def test_{name}():\n    pass\n" for name in "abc")
    repo.commit({"two.py": "def two():\n    return 2\n", "test_two.py": tests})
    contexts = {name: f"test_two.py::test_{name}|run" for name in "abc"}
    files = {
        "two.py": {"contexts": {"1": [""], "2": [contexts[name] for name in tests_of_line]}},
        "test_two.py": {"contexts": {"2": [contexts["a"]], "4": [contexts["b"]], "6": [contexts["c"]]}},
    }
    result = repo.run_command(
        "import", repo.write_outside("report", json.dumps({"meta": {"version": version}, "files": files}))
    )
    assert ("ctrace" in result.stderr) == (expected == "abc")
    repo.replace("two.py", "2", "3")
    assert "".join(sorted(test["id"][-1] for test in repo.get_json("impacted")["tests"])) == expected


def test_continuation_lines_belong_to_their_statement(repo):
    source = """\
        def check(n):
            if n:
                raise ValueError(
                    # 1
                    "1",
                1)
            else:  # 1
                return max(
                    1, n)
        """
    repo.commit({"check.py": source})
    repo.write({"check.py": source.replace("1", "2")})
    import_report(repo, format_lcov({1: 1, 2: 1, 3: 0, 8: 1}, "check.py"))
    assert repo.get_json("gaps")["methods"][0]["unexecuted_lines"] == [5, 6]
