"""Which commits link a method to a test, and how `links` shows them."""

import pytest

from support.till import TILL, TILL_TEST, Till, format_java_class, format_method, format_test, link_counts


@pytest.fixture
def till(repo):
    model = Till()
    repo.commit(model.files(), "Open the shop")
    return model


def commit_and_list_links(repo, files):
    return set(link_counts(repo, "--commit", repo.commit(files)))


def test_a_link_needs_a_changed_method_and_a_changed_test_that_calls_it(repo, till):
    assert commit_and_list_links(repo, till.edited("tax", "checksTax", "checksTip")) == {("tax", "checksTax")}
    assert commit_and_list_links(repo, till.edited("tax")) == set()
    assert commit_and_list_links(repo, till.edited("checksTax")) == set()


def test_links_come_by_count_and_then_by_recency(repo, till):
    first = repo.commit(till.edited("tax", "checksAll"))
    second = repo.commit(till.edited("tax", "checksTax"))
    assert [link["commits"][0] for link in repo.get_json("links", "tax")["links"]] == [second, first]
    repo.commit(till.edited("tip", "checksAll"))
    repo.commit(till.edited("tax", "checksAll"))
    assert list(link_counts(repo, "checksAll").values()) == [3, 2, 1]


def test_comments_make_no_link(repo, till):
    repo.write(till.edited("checksTax"))
    repo.replace(TILL, "return amount", "// Rounds down.\n        return amount")
    assert commit_and_list_links(repo, {}) == set()


def test_a_commit_needs_a_test_file_that_is_named_after_a_production_file(repo, till):
    path = "src/test/java/shop/CheckoutTest.java"
    checkout = {path: format_java_class("CheckoutTest", format_test("pays", ["tax(1)"]))}
    assert commit_and_list_links(repo, till.edited("tax") | checkout) == set()
    checkout = {path: format_java_class("CheckoutTest", format_test("pays", ["tax(1)"], version=1))}
    assert commit_and_list_links(repo, till.edited("tax", "checksTip") | checkout) == {("tax", "pays")}
    rounding = {
        "src/test/java/shop/TillRoundingTest.java": format_java_class(
            "TillRoundingTest", format_test("rounds", ["tax(1)"])
        )
    }
    assert commit_and_list_links(repo, till.edited("tax") | rounding) == {("tax", "rounds")}


def test_overloads_differ_by_number_and_types_of_arguments(repo):
    overloads = ["int amount", "String amount", "Coupon amount", "int amount, int step", "char amount, int... more"]
    calls = {"number": "tax(1)", "text": 'tax("1")', "coupon": "tax(new Coupon())", "two": "tax(1, 2)"}
    calls["many"] = "tax('a', 1, 2)"
    repo.commit(
        {
            TILL: format_java_class("Till", *(format_method("tax", parameters=parameters) for parameters in overloads)),
            TILL_TEST: format_java_class("TillTest", *(format_test(name, [call]) for name, call in calls.items())),
        }
    )
    found = [(link["test"]["name"], link["method"]["line"]) for link in repo.get_json("links")["links"]]
    lines = [repo.find_line(TILL, f"tax({parameters})") for parameters in overloads]
    assert sorted(found) == sorted(zip((f"TillTest.{name}" for name in calls), lines, strict=True))


def test_a_call_of_the_same_name_on_another_type_makes_no_link(repo):
    test = "    @Test void counts() { Basket basket = new Basket(); basket.size(1); }\n"
    files = {TILL: format_java_class("Till", format_method("size")), TILL_TEST: format_java_class("TillTest", test)}
    assert commit_and_list_links(repo, files) == set()


def test_a_call_through_a_distant_supertype_makes_a_link(repo):
    test = "    @Test void reads() { Reader in = new ReceiptReader(); in.skip(1); }\n"
    files = {
        "src/main/java/ReceiptReader.java": format_java_class(
            "ReceiptReader extends FilterReader", format_method("skip")
        ),
        "src/test/java/ReceiptReaderTest.java": format_java_class("ReceiptReaderTest", test),
    }
    assert commit_and_list_links(repo, files) == {("skip", "reads")}


@pytest.mark.parametrize(
    "name",
    ["tax", "Till.tax", "shop.Till.tax", "Till#tax", "Till::tax", "tax(int)", "Till.java:5", f"{TILL}:5"],
)
def test_ways_to_name_a_method(repo, till, name):
    assert set(link_counts(repo, name)) == {("tax", "checksTax"), ("tax", "checksAll")}


def test_a_type_or_a_file_names_all_of_its_functions(repo, till):
    assert link_counts(repo, "Till") == link_counts(repo, "TillTest.java") == link_counts(repo)


def test_an_unknown_name_is_an_error(repo, till):
    assert "no committed method or test is named ta\n" in repo.get_error("links", "ta")


def test_the_text_lists_the_commits(repo, till):
    commit = repo.commit(till.edited("tax", "checksTax"), "Raise the tax\n\nAs the law asks.")
    text = repo.get_output("links", "checksTax")
    assert "Till.tax(int)" in text and commit[:10] in text and "Raise the tax" in text and "law" not in text


def test_a_repository_without_commits_has_no_links(repo):
    assert repo.get_json("links")["links"] == [] and repo.get_json("index")["commits"] == 0


LANGUAGES = {
    "kotlin": {
        "src/main/kotlin/Till.kt": "class Till {\n    fun tax(n: Int): Int {\n        return n + 7\n    }\n}\n",
        "src/test/kotlin/TillTest.kt": "class TillTest {\n    @Test\n    fun taxes() {\n"
        "        assertEquals(7, Till().tax(0))\n    }\n}\n",
    },
    "python": {
        "shop/till/__init__.py": "def tax(n, step=1):\n    return n + 7\n",
        "tests/test_till.py": "from shop import till\n\ndef test_taxes():\n    assert till.tax(0) == 7\n",
    },
    "javascript": {
        "till.js": "export function tax(n, step) { return n + 7; }\n",
        "till.test.js": "import { tax } from './till';\ntest('taxes', () => { expect(tax(0)).toBe(7); });\n",
    },
    "typescript": {
        "src/till/index.ts": "export class Till { tax(n: number) { return n + 7; } }\n",
        "src/till/index.spec.ts": "it('taxes', () => { expect(new Till().tax(0)).toBe(7); });\n",
    },
    "go": {
        "till.go": "package shop\n\nfunc (t Till) tax(n int) int { return n + 7 }\n",
        "till_test.go": 'package shop\n\nimport "testing"\n\nfunc TestTaxes(t *testing.T) {\n'
        "\tvar till Till\n\tif till.tax(0) != 7 {\n\t\tt.Fail()\n\t}\n}\n",
    },
    "c++": {
        "src/till.cc": "int Till::tax(int n) { return n + 7; }\n",
        "src/till_test.cc": "TEST(TillTest, Taxes) { Till till; EXPECT_EQ(7, till.tax(0)); }\n",
    },
    "c#": {
        "Shop/Till.cs": "class Till { public int tax(int n) { return n + 7; } }\n",
        "Shop.Tests/TillTests.cs": "class TillTests { [Fact] public void Taxes() { Equal(7, new Till().tax(0)); } }\n",
    },
    "rust": {
        "src/till.rs": "pub fn tax(n: i32) -> i32 { n + 7 }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n"
        "    #[test]\n    fn taxes() { assert_eq!(tax(0), 7); }\n}\n",
    },
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_links_in_each_language(repo, language):
    repo.commit(LANGUAGES[language])
    repo.commit({path: text.replace("7", "8") for path, text in LANGUAGES[language].items()})
    assert list(link_counts(repo, "tax").values()) == [2]
