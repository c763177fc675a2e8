"""The HTML report, clicked through in Chromium."""

import pytest
from selenium.webdriver import Keys

from support.browser import Browser
from support.ledger import SOURCE, Ledger, format_function
from support.repository import Repository
from support.testwise import Result, import_results
from support.trackers import MockServer, jira

TESTS = "from bank.ledger import deposit, withdraw\n\n" + "".join(
    f"def test_{name}():\n    assert {name}(1)\n\n" for name in ("deposit", "withdraw")
)
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>"


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.list_errors() == []


def import_tests(ledger, *names):
    results = {f"tests/test_ledger.py::test_{name}": Result([(SOURCE, f"# in {name}")]) for name in names}
    import_results(ledger.repo, results, "--stage", "unit", partial=len(names) == 1)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("report")
    ledger = Ledger(Repository.create(directory / "bank"))
    base = ledger.repo.commit({"tests/test_ledger.py": TESTS, "tools/export.py": format_function("export", 1)})
    import_tests(ledger, "deposit", "withdraw")
    ledger.commit("BANK-1 Raise the rates", author="First", deposit=1, withdraw=2)
    ledger.commit("BANK-2 Audit the fees", author="Second", audit=3, fee=4)
    import_tests(ledger, "deposit")
    ledger.cover("fee", stage="manual")
    tracker = MockServer(jira("Cloud", {"BANK-1": "Higher rates"}))
    ledger.repo.get_output("report", "--base", base, "-o", directory / "report.html", JIRA_URL=tracker.url)
    tracker.stop()
    return directory / "report.html"


@pytest.mark.parametrize(
    ("view", "legend", "colours"),
    [
        (
            "Test gaps",
            ["1 added, untested", "1 modified, untested", "2 tested", "2 unchanged"],
            "added added-mark modified tested plain",
        ),
        ("Changes", ["1 added", "3 modified", "2 unchanged"], "added added-mark modified plain"),
        ("Ticket", ["0 added", "2 modified"], "modified"),
        ("Coverage", ["2 executed", "4 not executed"], "tested plain"),
        ("Code", ["6 in all"], "plain"),
    ],
)
def test_treemap_views(browser, report, view, legend, colours):
    browser.open(report, "view=tests")
    browser.click(view, "#views")
    assert browser.get_texts("#legend li") == legend
    shown = [
        name for name in ("added", "added-mark", "modified", "tested", "plain") if browser.count_pixels(name) > 1000
    ]
    assert shown == colours.split()


def test_filters_live_in_the_address(browser, report):
    browser.open(report)
    assert browser.get_text("#headline") == "2 test gaps in 4 changed methods"
    browser.choose("author", "Second")
    browser.choose("stage", "unit")
    browser.find("#changed").click()
    browser.open(report, browser.driver.current_url.split("#")[1])
    assert browser.get_texts("#legend li") == ["1 added, untested", "1 modified, untested", "0 tested"]
    browser.click("Clear filters")
    browser.choose("ticket", "BANK-1")
    assert browser.get_text("#headline") == "1 test gap in 2 changed methods · BANK-1 Higher rates"
    browser.driver.back()
    browser.wait(lambda: browser.get_text("#headline") == "2 test gaps in 4 changed methods")


def test_search_and_click_open_a_method(browser, report):
    browser.open(report)
    browser.press("/", "withdr")
    browser.wait(lambda: browser.get_texts("#legend li") == ["0 added, untested", "1 modified, untested", "0 tested"])
    browser.find("#map").click()
    assert browser.get_text("#panel h2") == "withdraw"
    assert browser.get_text("#verdict") == "Modified and untested: no run executed it."
    assert "* 20" in browser.get_text(".source .old") and "* 2 " in browser.get_text(".source .new")
    changed_by, to_modify = browser.get_texts("#panel section")
    assert all(part in changed_by for part in ("BANK-1 Raise the rates", "First", "2020-09-13"))
    assert "test_withdraw" in to_modify
    browser.open(report, f"file={SOURCE}&method=deposit:1")
    browser.wait(lambda: "test_deposit" in browser.get_text("#panel section:last-child"))


def test_keys_zoom_open_and_return(browser, report):
    browser.open(report)
    browser.find("#map").send_keys(Keys.RIGHT)
    assert "5 methods, 4 changed, 2 gaps" in browser.get_text("#tooltip")
    browser.press(Keys.ENTER, Keys.RIGHT, Keys.ENTER)
    assert browser.get_texts("#breadcrumb > *") == ["bank", "bank", "ledger.py"]
    browser.press(Keys.RIGHT, Keys.ENTER)
    assert browser.get_text("#panel h2") == "deposit"
    browser.press("n")
    assert browser.get_text("#panel h2") == "withdraw"
    browser.press(Keys.ESCAPE, Keys.BACKSPACE)
    assert browser.get_text("#panel") == "" and browser.get_texts("#breadcrumb > *") == ["bank"]
    browser.open(report, f"zoom={SOURCE}")
    browser.click("bank", "#breadcrumb")
    assert browser.get_texts("#breadcrumb > *") == ["bank"]


def test_tables_sort_and_lead_on(browser, report):
    browser.open(report)
    browser.click("Gap list")
    assert browser.get_texts("td:first-child") == ["withdraw", "audit"]
    for order in (["audit", "withdraw"], ["withdraw", "audit"]):
        browser.click("Method")
        assert browser.get_texts("td:first-child") == order
    browser.click("audit")
    assert browser.get_text("#panel h2") == "audit"
    browser.click("Ticket list")
    assert browser.get_texts("tbody tr:first-child td")[:6] == ["BANK-1", "Higher rates", "Done", "Assignee", "2", "1"]
    browser.click("BANK-2", "#list-view")
    assert browser.get_texts("#legend li") == ["1 added, untested", "0 modified, untested", "1 tested"]


def test_selected_tests_with_their_plot(browser, report):
    browser.open(report)
    browser.press("8")
    assert "test_withdraw" in browser.get_text("#list-view table")
    assert browser.find(".plot .curve").get_attribute("d").count("V") >= 1


def test_dark_theme(browser, report):
    browser.open(report)
    light = browser.find("body").value_of_css_property("background-color")
    browser.click("Dark")
    assert browser.find("body").value_of_css_property("background-color") != light
    assert browser.count_pixels("plain") > 1000


def test_hostile_text_stays_text(browser, ledger, tmp_path):
    path = "<img src=x onerror=alert(2)>/__proto__/a#b&c.py"
    ledger.repo.write({path: f"def hostile():\n    return '{HOSTILE}'\n"})
    ledger.commit(f"BANK-1 {HOSTILE}", author="&lt;b&gt; \"'x")
    ledger.repo.get_output("gaps", "accept", "hostile", "--reason", HOSTILE, "--base", ledger.start)
    ledger.cover("fee", stage=HOSTILE)
    tracker = MockServer(jira("Cloud", {"BANK-1": HOSTILE}))
    ledger.repo.get_output("report", "--base", ledger.start, "-o", tmp_path / "report.html", JIRA_URL=tracker.url)
    tracker.stop()
    browser.open(tmp_path / "report.html", "view=list")
    browser.click("hostile")
    assert browser.get_text("#panel").count(HOSTILE) == 3 and path in browser.get_text("#panel")
    assert "&lt;b&gt; \"'x" in browser.get_text("#panel")
    for key in "12345687":
        browser.press(key)
        assert browser.driver.execute_script("return document.querySelectorAll('img, b').length") == 0
    assert browser.get_text("td a") == HOSTILE and HOSTILE in browser.get_text("#stage")


def test_without_source(browser, ledger, tmp_path):
    ledger.set(fee="'trade secret'")
    page = tmp_path / "report.html"
    ledger.repo.get_output("report", "-o", page)
    assert "trade secret" in page.read_text()
    ledger.repo.get_output("report", "--no-source", "-o", page)
    assert "trade secret" not in page.read_text()
    browser.open(page)
    browser.press("n")
    assert "made without source" in browser.get_text("#panel")


def test_a_repository_without_code(browser, repo, tmp_path):
    repo.get_output("report", "-o", tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    browser.press(*"np87654321")
    assert browser.get_text("#headline") == "No production method changed" and browser.get_text("#nothing")
