"""Kotlin's classes differ from its source: functions are inlined and renamed, and files leave their packages."""

import pytest

from support.jvm import MAVEN, create_jvm_project, get_impacted_tests

PRICES = "src/main/kotlin/Prices.kt"


@pytest.fixture(scope="module")
def kiosk(tmp_path_factory):
    project = create_jvm_project("kiosk", tmp_path_factory.mktemp("kotlin") / "kiosk")
    prices = project.read(PRICES)
    project.commit({PRICES: prices.replace("price() *", "price() +")})
    project.commit({PRICES: prices})
    project.get_output("run", "--all", "--", *MAVEN, "test")
    return project


@pytest.mark.parametrize(
    ("old", "methods"),
    [
        ("* 2", ["twice (inlined), as asked"]),
        ("+ 50", ["defaults"]),
        ("* 53", ["getter"]),
        ("52", ["companionOnce", "companionAgain"]),
    ],
)
def test_an_edit_selects_the_tests_that_executed_it(kiosk, old, methods):
    kiosk.git("checkout", "--quiet", ".")
    kiosk.replace(PRICES, old, old + "0")
    assert get_impacted_tests(kiosk) == {f"PricesTest#{method}" for method in methods}


def test_a_lazy_property_counts_for_each_test_that_reads_it(kiosk):
    kiosk.git("checkout", "--quiet", ".")
    kiosk.replace(PRICES, "51", "0")
    reasons = {test["id"].partition("#")[2]: " ".join(test["reasons"]) for test in kiosk.get_json("impacted")["tests"]}
    assert {name for name, text in reasons.items() if text.startswith("executes listed")} == {"lazyOnce", "lazyAgain"}


def test_a_function_inlined_on_a_branch_not_taken_is_a_gap(kiosk):
    kiosk.git("checkout", "--quiet", ".")
    assert {method["name"]: method["tested"] for method in kiosk.get_json("gaps")["methods"]} == {
        "twice": True,
        "thrice": False,
    }
