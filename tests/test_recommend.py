"""`recommend`: what each kind of evidence brings up, and how the recommendations is shown."""

import pytest

from support.testwise import Result, import_results

CART = "shop/cart.py"
TESTS = "tests/test_shop.py"
CODE = """\
LIMIT = 30


def total(prices):
    if len(prices) > LIMIT:
        raise ValueError("too many items in the cart")
    return rounded(sum(prices))


def rounded(amount):
    return round(amount, 2)


def weight(items):
    return len(items) * 3
"""


def build_test(name, *lines):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines) + "\n\n"


def commit_project(repo, *checks):
    """Code and tests come in separate commits, so that history ties none of them together."""
    others = [build_test(f"test_other_{letter}", f"assert str({n})") for n, letter in enumerate("abcdef")]
    repo.commit({CART: CODE})
    repo.commit({TESTS: "from shop.cart import *\n\n\n" + "".join([*others, *checks])})


def get_recommendations(repo, *options):
    return repo.get_json("recommend", "--base", "HEAD", *options)


def list_names(tests):
    return [test["name"] for test in tests]


def get_best_test(repo):
    return get_recommendations(repo)["tests"][0]


def test_removed_message_singles_out_one_caller(repo):
    commit_project(
        repo,
        build_test("test_one", "assert total([1]) == 1"),
        build_test("test_two", 'with raises(ValueError, match="too many items"):', "    total([1] * 99)"),
        build_test("test_three", "assert total([]) == 0"),
    )
    repo.replace(CART, "too many items in the cart", "the limit is exceeded")
    test = get_best_test(repo)
    assert (test["name"], test["path"], test["line"]) == ("test_two", TESTS, repo.find_line(TESTS, "def test_two"))
    assert "calls total" in test["reasons"]
    assert any("that you removed" in reason and "items" in reason for reason in test["reasons"])
    assert not test["weak"]


def test_history_singles_out_one_caller_across_a_rename(repo):
    commit_project(
        repo, *(build_test(f"test_{name}", f"assert weight('{name}') > 0") for name in ("one", "two", "six"))
    )
    for factor in (3, 4):
        repo.replace(CART, f"* {factor}", f"* {factor + 1}")
        repo.replace(TESTS, "weight('two')", "1 + weight('two')")
        repo.commit()
    repo.replace(CART, "weight", "mass")
    repo.replace(TESTS, "weight", "mass")
    repo.commit()
    repo.replace(CART, "* 5", "* 6")
    test = get_best_test(repo)
    assert test["name"] == "test_two"
    assert "changed with mass in 3 commits" in test["reasons"]


def test_reaches_through_a_caller(repo):
    commit_project(repo, build_test("test_sum", "assert total([1.234]) == 1.23"))
    repo.replace(CART, "amount, 2", "amount, 3")
    assert get_best_test(repo)["name"] == "test_sum"
    assert "reaches rounded through total" in get_best_test(repo)["reasons"]


def test_reaches_through_a_helper(repo):
    commit_project(
        repo, "def heavy(items):\n    return weight(items) > 5\n\n\n", build_test("test_box", "assert heavy('ab')")
    )
    repo.replace(CART, "* 3", "* 2")
    assert get_best_test(repo)["name"] == "test_box"
    assert "reaches weight through its helper heavy" in get_best_test(repo)["reasons"]


def test_changed_constant_brings_up_its_users(repo):
    commit_project(repo, build_test("test_most", "assert LIMIT == 30"))
    repo.replace(CART, "LIMIT = 30", "LIMIT = 40")
    assert get_best_test(repo)["name"] == "test_most"
    assert get_recommendations(repo)["methods"] == []


def test_call_that_a_new_parameter_breaks_comes_first(repo):
    commit_project(repo, build_test("test_one", "assert weight('a', 2)"), build_test("test_two", "assert weight('b')"))
    repo.replace(CART, "def weight(items):", "def weight(items, unit=1):")
    repo.commit()
    repo.replace(CART, "unit=1", "unit")
    assert get_best_test(repo)["name"] == "test_two"
    assert "no longer allows" in get_best_test(repo)["reasons"][0]


def test_deleted_method_brings_up_its_callers(repo):
    commit_project(repo, build_test("test_one", "assert weight('a')"))
    repo.replace(CART, CODE[CODE.index("def weight") :], "")
    assert get_best_test(repo)["name"] == "test_one"
    assert list_names(get_recommendations(repo)["methods"]) == ["weight"]


def test_receivers_and_inheritance_tell_namesakes_apart(repo):
    types = {
        "Box": "class Box { int size() { return 1; } }",
        "Crate": "class Crate extends Box { }",
        "Road": "class Road { int size() { return 2; } }",
    }
    repo.commit({f"src/main/java/{name}.java": code for name, code in types.items()})
    tests = "".join(
        f"@Test void {name}() {{ {kind} it = make(); assertTrue(it.size() > 0); }}\n"
        for name, kind in [("first", "Road"), ("second", "Crate"), ("third", "Road")]
    )
    repo.commit({"src/test/java/AllTest.java": f"class AllTest {{\n{tests}}}\n"})
    repo.replace("src/main/java/Box.java", "return 1", "return 3")
    sound = [test for test in get_recommendations(repo)["tests"] if not test["weak"]]
    assert list_names(sound) == ["AllTest.second"]


def test_recorded_coverage_shows_a_call_that_the_source_hides(repo):
    commit_project(repo, build_test("test_plugin", "assert run_by_name('w' + 'eight')"))
    repo.replace(CART, "* 3", "* 4")
    assert "test_plugin" not in list_names(test for test in get_recommendations(repo)["tests"] if not test["weak"])

    import_results(repo, {f"{TESTS}::test_plugin": Result([(CART, "* 4")])})
    assert get_best_test(repo)["name"] == "test_plugin"
    assert "recorded run" in get_best_test(repo)["reasons"][0]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (
            {
                "fee.go": "package shop\nfunc Fee(n int) int { return n + 7 }\nfunc Tip() int { return 1 }\n",
                "shop_test.go": "package shop\nfunc TestA(t *testing.T) { Tip() }\n"
                "func TestB(t *testing.T) { Fee(1) }\n",
            },
            "TestB",
        ),
        (
            {
                "src/fee.ts": "export function fee(n: number) { return n + 7; }\n",
                "src/shop.test.ts": "import { fee } from './fee';\nit('tips', () => { tip(); });\n"
                "it('charges', () => { expect(fee(1)).toBe(8); });\n",
            },
            "charges",
        ),
        (
            {
                "src/fee.cc": "int Fee(int n) { return n + 7; }\n",
                "src/shop_test.cc": "TEST(Shop, A) { Tip(); }\nTEST(Shop, B) { EXPECT_EQ(Fee(1), 8); }\n",
            },
            "Shop.B",
        ),
        (
            {
                "src/fee.rs": "fn fee(n: i32) -> i32 { n + 7 }\n#[cfg(test)]\nmod tests {\n#[test]\nfn a() { tip(); }\n"
                "#[test]\nfn b() { assert_eq!(fee(1), 8); }\n}\n"
            },
            "b",
        ),
    ],
    ids=["go", "typescript", "cpp", "rust"],
)
def test_other_languages(repo, files, name):
    repo.commit(files)
    repo.replace(next(iter(files)), "n + 7", "n + 9")
    assert get_best_test(repo)["name"].endswith(name)


def test_pure_refactoring_gets_no_recommendations(repo):
    commit_project(repo, build_test("test_one", "assert total([1]) == 1"))
    repo.replace(CART, "rounded", "to_cents")
    repo.replace(CART, "    return len", "    # Three each.\n    return len")
    assert (get_recommendations(repo)["tests"], get_recommendations(repo)["methods"]) == ([], [])
    assert "None" in repo.get_output("recommend", "--base", "HEAD")


def test_edited_tests_are_left_out_and_lines_are_as_they_stand_now(repo):
    commit_project(
        repo, build_test("test_one", "assert weight('a') == 3"), build_test("test_two", "assert weight('ab') == 6")
    )
    repo.replace(CART, "* 3", "* 4")
    repo.replace(TESTS, "assert weight('a') == 3", "one = weight('a')\n    assert one == 4")
    answer = get_recommendations(repo)
    assert "test_one" not in list_names(answer["tests"])
    assert (answer["tests"][0]["name"], answer["tests"][0]["line"]) == (
        "test_two",
        repo.find_line(TESTS, "def test_two"),
    )
    assert answer["methods"] == []


def test_each_method_gets_its_own_tests(repo):
    commit_project(repo, build_test("test_one", "assert weight('a')"), build_test("test_two", "assert rounded(1)"))
    repo.replace(CART, "* 3", "* 4")
    repo.replace(CART, "amount, 2", "amount, 3")
    answer = get_recommendations(repo, "--top", "1")
    assert {method["name"]: list_names(method["tests"]) for method in answer["methods"]} == {
        "rounded": ["test_two"],
        "weight": ["test_one"],
    }
    assert f"{TESTS}:{repo.find_line(TESTS, 'def test_two')}" in repo.get_output("recommend", "--base", "HEAD")


def test_new_method_gets_a_file_and_weak_guesses_only(repo):
    repo.commit({CART: CODE, "tests/test_cart.py": build_test("test_one", "assert weight('a')")})
    repo.write({CART: CODE + "\n\ndef discount(price):\n    return price / 2\n"})
    (method,) = get_recommendations(repo)["methods"]
    assert method["test_file"] == "tests/test_cart.py"
    assert all(test["weak"] for test in method["tests"])
    assert "A new test for discount belongs in tests/test_cart.py" in repo.get_output("recommend", "--base", "HEAD")


@pytest.mark.parametrize(
    ("existing", "path", "code", "home"),
    [
        ("tests/unit/old_test.py", "shop/fee.py", "def fee():\n    return 1\n", "tests/unit/fee_test.py"),
        ("README.md", "fee.py", "def fee():\n    return 1\n", "tests/test_fee.py"),
        ("README.md", "a/src/main/java/b/Fee.java", "class Fee { void f() {} }", "a/src/test/java/b/FeeTest.java"),
        ("other/fee_test.go", "shop/fee.go", "package shop\nfunc Fee() {}\n", "shop/fee_test.go"),
        ("src/old.spec.ts", "src/fee.ts", "export function fee() {}\n", "src/fee.spec.ts"),
    ],
)
def test_new_file_gets_a_test_file_in_the_project_s_manner(repo, existing, path, code, home):
    repo.commit({existing: ""})
    repo.write({path: code})
    assert [method["test_file"] for method in get_recommendations(repo)["methods"]] == [home]


def test_root_commit(repo):
    repo.commit({CART: CODE})
    answer = repo.get_json("recommend", "--commit", "HEAD")
    assert (answer["tests"], list_names(answer["methods"])) == ([], ["total", "rounded", "weight"])


def test_line_ends_and_encodings_do_not_matter(repo):
    commit_project(
        repo, build_test("test_one", "total([1])"), build_test("test_two", "assert 'many items' in total([2])")
    )
    edited = CODE.replace("too many items", "no room")
    repo.write({CART: edited})
    expected = get_recommendations(repo)["tests"]
    for encoding in ("utf-8-sig", "utf-16"):
        repo.write({CART: edited.replace("\n", "\r\n").encode(encoding)})
        assert get_recommendations(repo)["tests"] == expected


def test_trec_ranks_by_count_and_then_recency(repo):
    checks = [build_test(f"test_{name}", f"assert weight('{name}')") for name in ("one", "two", "six", "ten")]
    repo.commit({CART: CODE})
    repo.commit({"tests/test_cart.py": "".join(checks)})
    for factor, name in enumerate(["six", "six", "one", "two"], 3):
        repo.replace(CART, f"* {factor}", f"* {factor + 1}")
        repo.replace("tests/test_cart.py", f"weight('{name}')", f"1 + weight('{name}')")
        repo.commit()
    repo.replace(CART, "* 7", "* 8")
    tests = get_recommendations(repo, "--ranker", "trec")["tests"]
    assert [(test["name"], test["score"]) for test in tests] == [("test_six", 2), ("test_two", 1), ("test_one", 1)]


def test_bad_options_are_refused(repo):
    commit_project(repo)
    assert "trec" in repo.get_error("recommend", "--ranker", "best")
    assert "weights.txt:2" in repo.get_error(
        "recommend", "--weights", repo.write_outside("weights.txt", "calls 1 1\nluck 2 2\n")
    )
    assert "no weights" in repo.get_error("recommend", "--weights", repo.write_outside("weights.txt", "# Empty.\n"))
