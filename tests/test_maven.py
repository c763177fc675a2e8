"""`whichtests run -- mvn`, checked against Surefire's own reports."""

import pytest

from support.jvm import (
    CORNERS,
    CRATE,
    MAVEN,
    copy_project,
    create_jvm_project,
    get_impacted_tests,
    run_and_read_reports,
)
from support.repository import PROGRAM

STOCK_TEST = "core/src/test/java/depot/StockTest.java"
CORE = (*MAVEN, "test", "--projects", "core")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = create_jvm_project("depot", tmp_path_factory.mktemp("maven") / "depot")
    project.get_output("run", "--all", "--", *MAVEN, "test")
    return project


@pytest.fixture
def depot(recorded, tmp_path):
    return copy_project(recorded, tmp_path / "depot")


def run_selected(project, *arguments):
    return run_and_read_reports(project, PROGRAM, "run", *arguments)


def test_runs_impacted_and_new_tests_with_their_prerequisites(depot):
    depot.replace(CRATE, "return 8", "return 4 + 4")
    depot.replace(STOCK_TEST, "class StockTest {", "class StockTest { @Test void added() {}")
    depot.write({"core/src/test/java/depot/SubclassTest.java": "package depot; class SubclassTest extends Prepared {}"})
    result, executed = run_selected(depot, "--", *MAVEN, "test")
    assert result.returncode == 0, result.stdout + result.stderr
    assert executed == CORNERS | {"ChainTest#edges", "SubclassTest#inherited", "StockTest#added"}
    assert not list(depot.root.rglob("TEST-*.SidesTest.xml")), "a class without a test to run is not loaded"
    assert get_impacted_tests(depot) == set()


def test_the_filter_widens_to_classes_when_it_grows_too_long(depot):
    methods = "".join(f"@Test void withARatherLongName{number}() {{}}\n" for number in range(3000))
    depot.replace(STOCK_TEST, "class StockTest {", "class StockTest {" + methods)
    assert depot.get_output("impacted", "--format", "maven").startswith("-Dtest=depot.StockTest,depot.StockTest$* ")


def test_the_users_filter_runs_exactly_the_named_tests(depot):
    depot.replace(CRATE, "return 8", "return 4 + 4")
    depot.replace(CRATE, "return 21", "return 20 + 1")
    result, executed = run_selected(depot, "--", *MAVEN, "test", "-Dtest=CrateTest#thread+drop", "--projects", "core")
    assert (result.returncode, executed) == (0, {"CrateTest#thread", "CrateTest#drop"}), result.stdout
    assert get_impacted_tests(depot) == CORNERS | {"ChainTest#edges"}


def test_fail_fast_stops_every_framework_after_the_first_failure(depot):
    depot.replace(CRATE, "return 23", "return 20 + 3")
    depot.replace(CRATE, "return 21", "return 0")
    depot.replace(CRATE, '"broken"', '"whole"')
    result, executed = run_selected(depot, "--fail-fast", "--", *MAVEN, "test", "-Dmaven.test.failure.ignore")
    assert len(executed & {"CrateTest#thread", "CrateTest#drop"}) == 1, result.stdout
    assert not {name for name in executed if name.startswith(("PlainTest", "ChainTest"))}
    assert {"CrateTest#thread", "CrateTest#drop", "PlainTest#corners", "ChainTest#edges"} <= get_impacted_tests(depot)


def test_a_crash_keeps_the_tests_that_finished(depot):
    depot.replace(CRATE, "return 12", "Runtime.getRuntime().halt(1); return 12")
    result, _ = run_selected(depot, "--", *MAVEN, "test")
    assert result.returncode != 0
    assert {"StepsTest#second", "OldTest#testEdges"} <= get_impacted_tests(depot)
    assert "StepsTest#first" not in get_impacted_tests(depot)


PARALLEL = (
    "-Djunit.jupiter.execution.parallel.enabled=true",
    "-Djunit.jupiter.execution.parallel.mode.classes.default=concurrent",
)


@pytest.mark.parametrize(
    "options",
    [("-DforkCount=2", *PARALLEL), ("-DforkCount=0", "-Ddepot.mode=test")],
    ids=["forks and threads", "no fork"],
)
def test_records_with_any_fork_configuration(tmp_path, options):
    depot = create_jvm_project("depot", tmp_path / "depot")
    depot.get_output("run", "--", *CORE, *options)
    depot.replace(CRATE, "return 21", "return 0")
    depot.replace("core/src/main/java/depot/Sources.java", "32", "0")
    assert {"CrateTest#thread", "StockTest#singletonOnce", "StockTest#singletonAgain"} <= get_impacted_tests(depot)


def test_the_filter_runs_the_selection_without_whichtests(depot):
    assert depot.get_output("impacted", "--format", "maven").split() == ["-DskipTests"]
    depot.replace(CRATE, "return 8", "return 4 + 4")
    depot.replace(CRATE, "6 * side * side", "side * side * 6")
    depot.replace(CRATE, "return 12", "return 6 + 6")
    expected = get_impacted_tests(depot)
    result, executed = run_and_read_reports(
        depot, *MAVEN, "test", *depot.get_output("impacted", "--format", "maven").split()
    )
    assert (result.returncode, executed) == (0, expected), result.stdout


def test_a_manual_run_of_a_jvm_closes_a_gap(depot):
    depot.replace(CRATE, "return 24", "return 20 + 4")
    assert depot.run_command("gaps", "--fail-on-gaps").returncode == 1
    classes = depot.root.parent / "classes"
    depot.execute("javac", "-J-XX:TieredStopAtLevel=1", "-d", classes, CRATE)
    result = depot.run_command("run", "--manual", "unpack", "--", "java", "-cp", classes, "depot.Crate", "0")
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr.lower()
    depot.get_output("gaps", "--fail-on-gaps")


def test_the_wrapper_is_driven_like_maven_itself(depot):
    wrapper = depot.write_outside("mvnw", '#!/bin/sh\nexec mvn "$@"\n')
    wrapper.chmod(0o755)
    depot.replace(CRATE, "return 8", "return 4 + 4")
    result, executed = run_selected(depot, "--", wrapper, *MAVEN[1:], "test")
    assert (result.returncode, executed) == (0, CORNERS | {"ChainTest#edges"}), result.stdout + result.stderr


def test_a_field_that_is_filled_late_in_a_tight_loop_counts_for_its_readers(depot):
    gauge = "core/src/main/java/depot/Gauge.java"
    depot.write(
        {
            gauge: """package depot;
                class Gauge {
                    static int level;
                    static void tick(int count) { if (count == 30000) level = peak(); }
                    static int peak() { return 7; }
                    static int read() { return level; }
                }""",
            "core/src/test/java/depot/GaugeTest.java": """package depot;
                import org.junit.jupiter.api.*;
                @TestMethodOrder(MethodOrderer.MethodName.class)
                class GaugeTest {
                    @Test void fills() { for (int count = 0; count < 40000; count++) Gauge.tick(count); }
                    @Test void reads() { Assertions.assertEquals(7, Gauge.read()); }
                }""",
        }
    )
    depot.get_output("run", "--", *MAVEN, "test")
    depot.replace(gauge, "return 7", "return 8")
    assert get_impacted_tests(depot) == {"GaugeTest#fills", "GaugeTest#reads"}
