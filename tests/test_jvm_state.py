"""Dependencies that no call shows: state left by other tests, caches in libraries, reflection and the environment."""

import json

import pytest

from support.jvm import MAVEN, create_jvm_project, get_impacted_tests, run_and_read_reports, shorten_test_ids
from support.repository import PROGRAM

SOURCES = "src/main/java/office/"
VALUES = SOURCES + "Values.java"
LETTERS = "LibraryTest#letter1 LibraryTest#letter2"

EDITS = {
    "system property": (VALUES, '"on"', '"off"', "StateTest#property1 StateTest#property2"),
    "file": (VALUES, '"draft"', '"final"', "StateTest#file1 StateTest#file2"),
    "static field": (VALUES, "2.5", "3.5", "StateTest#field1 StateTest#field2"),
    "static list": (VALUES, '"laser"', '"ink"', "StateTest#list1 StateTest#list2"),
    "list that each test clears": (VALUES, '"report"', '"fax"', "StateTest#cleared1"),
    "restored field": (VALUES, "return 3", "return 4", "StateTest#restored1"),
    "time zone": (VALUES, "Asia/Tokyo", "Asia/Seoul", "StateTest#defaults1 StateTest#defaults2"),
    "locale": (VALUES, '"nl"', '"en"', "StateTest#defaults3 StateTest#defaults4"),
    "map filled in a hot loop": (VALUES, "41", "42", "HotLoopTest#total1 HotLoopTest#total2"),
    "cached template": ("src/main/resources/letter.ftl", "Dear", "Hello", LETTERS),
    "other template": ("src/main/resources/memo.ftl", "Memo", "Note", "LibraryTest#memo"),
    "template cached in a field": (
        "src/main/resources/label.ftl",
        "Label",
        "Tag",
        "LibraryTest#label1 LibraryTest#label2",
    ),
    "bean property": (SOURCES + "Person.java", "getName", "getFullName", LETTERS),
    "new bean property": (SOURCES + "Person.java", "Person {", "Person { public int getAge() { return 1; }", LETTERS),
    "new method of a class that nothing inspects": (VALUES, "Values {", "Values { int getAge() { return 1; }", ""),
    "annotation of a field": (SOURCES + "Form.java", "@Deprecated ", "", "LibraryTest#annotation"),
    "modification time": ("data/modified.txt", "1", "2", "LibraryTest#modified"),
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = create_jvm_project("office", tmp_path_factory.mktemp("jvm") / "office")
    return project, json.loads(project.get_output("run", "--all", "--format", "json", "--", *MAVEN, "test"))


@pytest.fixture
def office(recorded):
    project, _ = recorded
    yield project
    project.git("checkout", "--quiet", ".")


@pytest.mark.parametrize("case", EDITS)
def test_an_edit_selects_exactly_the_tests_that_depend_on_it(office, case):
    path, old, new, expected = EDITS[case]
    office.replace(path, old, new)
    assert get_impacted_tests(office) == set(expected.split())


def select_with_variables(project, **variables):
    return shorten_test_ids(test["id"] for test in project.get_json("impacted", **variables)["tests"])


def test_a_variable_selects_its_readers(office):
    assert select_with_variables(office, OFFICE_CLOSED="yes") == {"LibraryTest#variable"}
    assert select_with_variables(office, JOB_NUMBER="17") == set()


def test_a_variable_in_the_pom_selects_every_test(office):
    assert {"LibraryTest#memo", "StateTest#file1"} <= select_with_variables(office, OFFICE_REGION="north")


def test_durations_include_the_set_up_of_the_class(recorded):
    _, report = recorded
    assert sum(test["seconds"] for test in report["tests"] if "SlowSetUpTest" in test["id"]) >= 0.3


def test_a_writer_runs_with_its_reader(office):
    office.replace("src/test/java/office/StateTest.java", "assertEquals(2.5,", "assertEquals(5 / 2.0,")
    result, executed = run_and_read_reports(office, PROGRAM, "run", "--", *MAVEN, "test")
    assert (result.returncode, executed) == (0, {"StateTest#field1", "StateTest#field2"}), result.stdout
