"""What one recording by the JVM agent selects. Only the recording starts a JVM."""

import pytest

from support.jvm import CRATE, MAVEN, SOURCES, create_jvm_project, get_impacted_tests

CARRIERS = "core/src/main/resources/META-INF/services/depot.Carrier"
RAMP = "app/src/main/java/depot/app/Ramp.java"
COMPONENT = "@org.springframework.stereotype.Component"
CONTEXT = "BeansTest#scanned DockTest#wired"
JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.16"

EDITS = {
    "parameterised, in each framework": (
        CRATE,
        "side * side * side",
        "side",
        "CrateTest#volume SidesTest#volume ChainTest#volume",
    ),
    "test factory": (CRATE, "6 * side", "5 * side", "CrateTest#area SidesTest#area"),
    "nested, not mocked": (
        CRATE,
        "return 8",
        "return 9",
        "CrateTest$Inside#corners PlainTest#corners OldTest#testCorners ChainTest#corners PackedIT#corners "
        "ChainTest#edges",
    ),
    "ordered and dependent tests": (
        CRATE,
        "return 12",
        "return 13",
        "StepsTest#first StepsTest#second OldTest#testEdges ChainTest#edges ChainTest#corners",
    ),
    "parameter sources": (
        CRATE,
        "3 + 3",
        "3 + 4",
        "SidesTest#volume SidesTest#area ChainTest#volume ChainTest#edges ChainTest#corners",
    ),
    "class set-up": (
        CRATE,
        "return 23",
        "return 0",
        "PreparedTest#inherited PreparedTest#own PlainTest#corners PlainTest#resource PlainTest#ignored "
        "ChainTest#volume ChainTest#edges ChainTest#corners",
    ),
    "left by an exception": (CRATE, '"broken"', '"whole"', "CrateTest#drop"),
    "thread": (CRATE, "return 21", "return 0", "CrateTest#thread"),
    "child JVM": (CRATE, "return 22", "return 0", "CrateTest#child"),
    "never executed": (CRATE, "return 24", "return 0", ""),
    "class initialiser": (SOURCES, "31", "0", "StockTest#tableOnce StockTest#tableAgain"),
    "lazy singleton": (SOURCES, "32", "0", "StockTest#singletonOnce StockTest#singletonAgain"),
    "static map": (SOURCES, "33", "0", "StockTest#mapOnce StockTest#mapAgain"),
    "cache in a shared object": (SOURCES, "34", "0", "StockTest#objectOnce StockTest#objectAgain"),
    "flag": (SOURCES, "35", "0", "StockTest#flagOnce StockTest#flagAgain"),
    "cache in a test's own object": (SOURCES, "36", "0", "StockTest#ownObject"),
    "resource, also in a jar": (
        "core/src/main/resources/motto.txt",
        "dry",
        "wet",
        "FilesTest#resource PlainTest#resource PackedIT#resource",
    ),
    "resource from another directory": ("core/labels/crate.txt", "fragile", "solid", "FilesTest#movedResource"),
    "resource that was missing": ("core/src/test/resources/later.txt", None, "here", "FilesTest#absentResource"),
    "resource bundle": (
        "core/src/main/resources/signs.properties",
        "left",
        "right",
        "FilesTest#bundleOnce FilesTest#bundleAgain",
    ),
    "file": ("core/src/test/data/first.txt", "1", "2", "FilesTest#file"),
    "listed directory": ("core/src/test/data/second.txt", None, "2", "FilesTest#directory"),
    "made by the Spring context": ("app/src/main/java/depot/app/Dock.java", "41", "0", CONTEXT),
    "body of a class that is only scanned": (RAMP, "42", "0", ""),
    "documentation": ("README.md", None, "Crates.", ""),
}
DISCOVERIES = {
    "reflection": (
        "core/src/main/java/depot/Label.java",
        "class Label",
        "class Label extends Thread",
        "CrateTest#showsNoNewMembers",
    ),
    "service": (CARRIERS, "Truck", "Truck\ndepot.Ship", "FilesTest#services"),
    "class that becomes a component": (RAMP, "public class", f"{COMPONENT} public class", CONTEXT),
    "new component in a new package": (
        "app/src/main/java/depot/app/yard/Gate.java",
        None,
        f"package depot.app.yard; {COMPONENT} class Gate {{}}",
        CONTEXT,
    ),
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = create_jvm_project("depot", tmp_path_factory.mktemp("jvm") / "a depot")
    project.get_output("run", "--all", "--", *MAVEN, f"{JACOCO}:prepare-agent", "verify", f"{JACOCO}:report")
    return project


@pytest.fixture
def depot(recorded):
    yield recorded
    recorded.git("checkout", "--quiet", ".")
    recorded.git("clean", "--quiet", "--force", "-d")


def edit_and_select(project, path, old, new):
    if old is None:
        project.write({path: new})
    else:
        project.replace(path, old, new)
    return get_impacted_tests(project)


@pytest.mark.parametrize("case", EDITS)
def test_an_edit_selects_exactly_the_tests_that_depend_on_it(depot, case):
    *edit, expected = EDITS[case]
    assert edit_and_select(depot, *edit) == set(expected.split())


@pytest.mark.parametrize("case", DISCOVERIES)
def test_a_dynamically_discovered_class_selects_its_users(depot, case):
    *edit, expected = DISCOVERIES[case]
    assert edit_and_select(depot, *edit) >= set(expected.split())


def test_only_executed_methods_count_as_tested(depot):
    depot.git("checkout", "--quiet", "--orphan", "empty")
    depot.git("commit", "--quiet", "--allow-empty", "--only", "--message", "Nothing")
    methods = depot.get_json("gaps", "--base", "HEAD")["methods"]
    depot.git("checkout", "--quiet", "--force", "main")
    assert {method["name"] for method in methods if not method["tested"]} == {"Crate.unused", "Ramp.slope"}


def test_jacoco_still_matches_its_data_to_the_classes(depot):
    rows = [line.split(",") for line in depot.read("core/target/site/jacoco/jacoco.csv").splitlines()]
    missed, covered = next(row[3:5] for row in rows if row[2] == "Stock")
    assert int(missed) == 0 < int(covered)
