"""Which recorded results still count, and the order, shards and forms in which the other tests are given."""

import itertools
import random

import pytest

from support.testwise import Result, get_method_name, import_results, list_selected

LOAN = "src/main/java/bank/Loan.java"
LOAN_TEST = "src/test/java/bank/LoanTest.java"
METHODS = ["rate", "fee", "term", "limit", "grace", "penalty"]
SUITE = {
    "slowTour": (8.0, ["rate", "fee", "term"]),
    "quickRate": (0.5, ["rate"]),
    "feeAndTerm": (2.0, ["fee", "term"]),
    "onlyFee": (1.5, ["fee"]),
    "onlyLimit": (0.2, ["limit"]),
}


def java_test(name, calls):
    body = "".join(f"        new Loan().{call}(1);\n" for call in calls)
    return f"    @Test\n    void {name}() {{\n{body}        check(0 /* {name} */);\n    }}\n"


def write_project(repo, suite):
    methods = "".join(
        f"    int {name}(int n) {{\n        return n * {number} /* {name} */;\n    }}\n"
        for number, name in enumerate(METHODS, 2)
    )
    tests = "".join(java_test(name, calls) for name, (_, calls) in suite.items())
    repo.commit(
        {
            LOAN: f"package bank;\n\nclass Loan {{\n{methods}}}\n",
            LOAN_TEST: f"package bank;\n\nimport org.junit.jupiter.api.Test;\n\nclass LoanTest {{\n{tests}}}\n",
        }
    )


def record_results(repo, *options, suite=SUITE, only=None, **outcomes):
    results = {
        f"bank/LoanTest/{name}()": Result(
            [(LOAN, f"/* {call} */") for call in calls], seconds, outcomes.get(name, "PASSED")
        )
        for name, (seconds, calls) in suite.items()
        if only is None or name in only
    }
    import_results(repo, results, *options, partial=only is not None)


def edit_method(repo, *names):
    for name in names:
        repo.replace(LOAN if name in METHODS else LOAN_TEST, f"/* {name} */", f"+ 1 /* {name} */")


@pytest.fixture
def bank(repo):
    write_project(repo, SUITE)
    record_results(repo)
    return repo


def test_without_a_run_everything_is_selected(repo):
    write_project(repo, SUITE)
    answer = repo.get_json("impacted")
    assert answer["outcome"] == "all"
    assert {get_method_name(test) for test in answer["tests"] if not test["recorded"]} == set(SUITE)
    assert repo.get_output("impacted", "--format", "list") == "ALL\n"


def test_an_unchanged_tree_needs_no_test(bank):
    assert bank.get_json("impacted")["outcome"] == "none"
    assert bank.get_output("impacted", "--format", "list") == "NONE\n"
    assert "saves 12" in bank.get_output("impacted")


def test_each_selected_test_says_why(bank):
    edit_method(bank, "limit")
    (test,) = bank.get_json("impacted")["tests"]
    assert test["reasons"] == ["executes Loan.limit, which changed"]
    assert test["unit"]["name"] == "LoanTest.onlyLimit"
    assert bank.get_output("impacted", "--format", "list") == test["id"] + "\n"


def test_explain(bank):
    edit_method(bank, "limit")
    assert "is selected" in bank.get_output("impacted", "--explain", "onlyLimit")
    (test,) = bank.get_json("impacted", "--explain", "onlyFee")["tests"]
    assert test["verdict"] == "skipped"
    assert bank.git("rev-parse", "HEAD")[:10] in test["reasons"][0]
    assert "no known test matches" in bank.get_error("impacted", "--explain", "absent")


def test_a_failure_stays_and_comes_first(bank):
    record_results(bank, only=["slowTour"], slowTour="FAILURE")
    edit_method(bank, "limit")
    assert list_selected(bank) == ["slowTour", "onlyLimit"]


def test_undoing_an_edit_brings_back_the_earlier_results(bank):
    edit_method(bank, "fee")
    record_results(bank, only=["slowTour", "feeAndTerm", "onlyFee"], onlyFee="FAILURE")
    bank.git("checkout", LOAN)
    assert list_selected(bank) == []
    edit_method(bank, "onlyLimit")
    assert list_selected(bank) == ["onlyLimit"]


def test_a_later_failure_on_the_same_content_outweighs_a_pass(bank):
    record_results(bank, only=["onlyFee"], onlyFee="FAILURE")
    edit_method(bank, "fee")
    record_results(bank)
    bank.git("checkout", LOAN)
    assert list_selected(bank) == ["onlyFee"]


def test_a_test_that_the_runner_skips_allows_none_until_it_changes(bank):
    record_results(bank, onlyFee="SKIPPED")
    assert bank.get_json("impacted")["outcome"] == "none"
    edit_method(bank, "onlyFee")
    assert list_selected(bank) == ["onlyFee"]


def test_a_test_skipped_beside_a_failure_runs_again(bank):
    record_results(bank, onlyFee="SKIPPED", quickRate="FAILURE")
    record_results(bank, only=["quickRate"])
    assert list_selected(bank) == ["onlyFee"]


def test_a_test_that_is_always_skipped_is_not_held_by_a_failure_that_was_undone(bank):
    record_results(bank, onlyLimit="SKIPPED")
    edit_method(bank, "rate")
    record_results(bank, onlyLimit="SKIPPED", quickRate="FAILURE")
    bank.git("checkout", LOAN)
    assert list_selected(bank) == []


def test_a_renamed_test_is_new_and_its_old_id_is_gone(bank):
    record_results(bank, onlyFee="FAILURE")
    bank.replace(LOAN_TEST, "void onlyFee(", "void justFee(")
    assert list_selected(bank) == ["justFee"]


def test_a_deleted_test_is_not_selected(bank):
    record_results(bank, onlyFee="FAILURE")
    bank.replace(LOAN_TEST, java_test("onlyFee", ["fee"]), "")
    assert list_selected(bank) == []


def test_a_partial_run_does_not_vouch_for_other_tests(repo):
    write_project(repo, SUITE)
    record_results(repo, only=["onlyFee"])
    assert set(list_selected(repo)) == set(SUITE) - {"onlyFee"}


def test_tests_in_a_language_that_was_never_run_are_selected(bank):
    bank.write({"tools/test_export.py": "def test_export():\n    assert True\n"})
    record_results(bank)
    assert [test["id"] for test in bank.get_json("impacted")["tests"]] == ["tools/test_export.py::test_export"]


def test_a_test_file_that_does_not_parse_and_never_ran_is_selected(bank):
    bank.write({"tools/test_export.py": "x = " + "(" * 3000})
    record_results(bank)
    assert [test["id"] for test in bank.get_json("impacted")["tests"]] == ["tools/test_export.py"]


def test_with_a_base_passing_since_does_not_count(bank):
    edit_method(bank, "limit")
    bank.commit()
    record_results(bank)
    assert list_selected(bank) == []
    assert list_selected(bank, "--base", "HEAD~1") == list_selected(bank, "--commit", "HEAD") == ["onlyLimit"]


def test_with_a_base_older_changes_count_only_if_they_lead_to_the_change(bank):
    edit_method(bank, "rate")
    bank.replace(LOAN, "/* limit */", "+ grace(n) /* limit */")
    bank.commit()
    edit_method(bank, "grace")
    assert list_selected(bank, "--base", "HEAD") == ["onlyLimit"]


def test_always_as_option_and_setting_and_despite_the_budget(bank):
    bank.write({".whichtests.toml": '[tests]\nalways = ["*slowTour*"]\n'})
    assert set(list_selected(bank, "--always", "*onlyFee*", "--budget", "1s")) == {"slowTour", "onlyFee"}


def test_orders(bank):
    edit_method(bank, "rate", "fee", "term")
    assert list_selected(bank, "--order", "greedy") == ["quickRate", "feeAndTerm", "onlyFee", "slowTour"]
    assert list_selected(bank, "--order", "shortest") == ["quickRate", "onlyFee", "feeAndTerm", "slowTour"]


def test_the_default_order_prefers_a_changed_test_to_a_slightly_quicker_one(bank):
    edit_method(bank, "fee", "feeAndTerm")
    assert list_selected(bank)[0] == "feeAndTerm"


def test_the_default_order_prefers_a_test_that_quotes_the_changed_text(bank):
    bank.replace(LOAN, "/* rate */", '+ "overdue".length() /* rate */')
    bank.replace(LOAN_TEST, "/* slowTour */", '+ "overdue".length() /* slowTour */')
    record_results(bank, suite={"quickRate": (6.0, ["rate"]), "slowTour": (8.0, ["rate"])})
    bank.replace(LOAN, '"overdue"', '"late"')
    assert list_selected(bank)[:2] == ["slowTour", "quickRate"]


def test_budget(bank):
    edit_method(bank, "rate", "fee", "term")
    answer = bank.get_json("impacted", "--order", "greedy", "--budget", "21%")
    assert [get_method_name(test) for test in answer["tests"]] == ["quickRate", "feeAndTerm"]
    assert len(answer["deferred"]) == 2
    assert list_selected(bank, "--order", "greedy", "--budget", "1ms") == ["quickRate"]


@pytest.mark.parametrize(
    "option", ["--budget=soon", "--budget=0s", "--budget=101%", "--shard=0/2", "--shard=3/2", "--shard=2", "--order=x"]
)
def test_bad_options(bank, option):
    assert option.partition("=")[2] in bank.get_error("impacted", option)


def test_shards_stay_complete_when_one_has_already_run(bank):
    edit_method(bank, "rate", "fee", "term", "limit")
    first = list_selected(bank, "--shard", "1/2")
    record_results(bank, only=first)
    assert sorted(first + list_selected(bank, "--shard", "2/2")) == sorted(SUITE)


def test_shards_stay_complete_when_one_has_measured_other_durations(bank):
    first = list_selected(bank, "--always", "*", "--shard", "1/2")
    record_results(bank, suite={name: (0.1, calls) for name, (_, calls) in SUITE.items()}, only=first)
    assert sorted(first + list_selected(bank, "--always", "*", "--shard", "2/2")) == sorted(SUITE)


def test_manual_tests_are_listed_apart(bank):
    import_results(bank, {"Grant a loan": Result([(LOAN, "/* grace */")])}, "--stage", "manual")
    edit_method(bank, "grace")
    answer = bank.get_json("impacted")
    assert (answer["outcome"], [test["id"] for test in answer["manual"]]) == ("none", ["Grant a loan"])


def test_redundant_needs_coverage(repo):
    write_project(repo, SUITE)
    assert "whichtests run --all" in repo.get_error("redundant")


def test_redundant(bank):
    answer = bank.get_json("redundant")
    assert {get_method_name(test) for test in answer["keep"]} == {"quickRate", "feeAndTerm", "onlyLimit"}
    assert [get_method_name(test) for test in answer["redundant"]] == ["slowTour", "onlyFee"]


def random_suite(generator):
    return {
        f"case{number}": (generator.randint(1, 50) / 10, generator.sample(METHODS, generator.randint(1, 3)))
        for number in range(12)
    }


@pytest.mark.parametrize("seed", range(6))
def test_selection_equals_a_model_through_random_edits_and_runs(repo, seed):
    generator = random.Random(seed)
    suite = random_suite(generator)
    write_project(repo, suite)
    record_results(repo, suite=suite)
    due = set()
    for _ in range(8):
        edited = generator.choice([*METHODS, *suite])
        edit_method(repo, edited)
        due |= {name for name, (_, calls) in suite.items() if edited == name or edited in calls}
        assert set(list_selected(repo)) == due
        ran = generator.sample(sorted(suite), 5)
        record_results(repo, suite=suite, only=ran, **{ran[0]: "FAILURE"})
        due = due - set(ran) | {ran[0]}


@pytest.mark.parametrize("seed", range(4))
def test_shards_are_disjoint_complete_and_balanced(repo, seed):
    generator = random.Random(seed)
    suite = random_suite(generator)
    write_project(repo, suite)
    record_results(repo, suite=suite)
    edit_method(repo, *generator.sample(METHODS, 4))
    count = generator.randint(2, 5)
    shards = [list_selected(repo, "--shard", f"{number}/{count}") for number in range(1, count + 1)]
    assert sorted(itertools.chain(*shards)) == sorted(list_selected(repo))
    loads = [sum(suite[name][0] for name in shard) for shard in shards]
    assert max(loads) - min(loads) <= max(seconds for seconds, _ in suite.values())


@pytest.mark.parametrize("seed", range(4))
def test_the_kept_tests_cover_everything_and_none_is_spare(repo, seed):
    suite = random_suite(random.Random(seed))
    write_project(repo, suite)
    record_results(repo, suite=suite)
    kept = {get_method_name(test) for test in repo.get_json("redundant")["keep"]}

    def covered(names):
        return {call for name in names for call in suite[name][1]}

    assert covered(kept) == covered(suite)
    assert all(covered(kept - {name}) != covered(suite) for name in kept)
