"""`whichtests run -- gradle` with a daemon, both caches and Isolated Projects, checked against Gradle's own reports."""

import pytest

from support.jvm import CORNERS, CRATE, QUICK_START, create_jvm_project, get_impacted_tests, run_and_read_reports
from support.repository import PROGRAM

ISOLATED_PROJECTS = "-Dorg.gradle.unsafe.isolated-projects=true"
GRADLE = ("gradle", "--quiet", "--build-cache", "--configuration-cache", ISOLATED_PROJECTS, "test")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Its tests have run without whichtests, so Gradle considers them up to date."""
    directory = tmp_path_factory.mktemp("gradle")
    project = create_jvm_project("depot", directory / "a depot")
    # A registry of its own keeps this daemon apart from the user's.
    project.env["GRADLE_OPTS"] = f"{QUICK_START} -Dorg.gradle.daemon.registry.base={directory / 'daemons'}"
    project.commit({"gradle.properties": f"org.gradle.jvmargs={QUICK_START}\n"})
    try:
        result, everything = run_and_read_reports(project, *GRADLE)
        assert result.returncode == 0, result.stderr
        project.get_output("run", "--all", "--", *GRADLE)
        yield project, everything
    finally:
        project.execute("gradle", "--stop")


@pytest.fixture
def depot(built):
    project, _ = built
    yield project
    project.git("checkout", "--quiet", ".")


def test_resources_are_traced_through_directories_and_jars(depot):
    depot.replace("core/src/main/resources/motto.txt", "dry", "wet")
    assert get_impacted_tests(depot) >= {"FilesTest#resource", "PlainTest#resource"}
    assert "PlainTest#corners" not in get_impacted_tests(depot)


def test_a_file_that_the_build_copies_its_own_way_selects_its_reader(depot):
    depot.replace("core/labels/crate.txt", "fragile", "solid")
    assert get_impacted_tests(depot) == {"FilesTest#movedResource"}


@pytest.mark.parametrize("form", ["gradle", "gradle-script"])
def test_the_filter_runs_the_selection_without_whichtests(depot, form):
    depot.replace(CRATE, "return 8", "return 4 + 4")
    depot.replace(CRATE, "return 12", "return 6 + 6")
    depot.replace(CRATE, "side * side * side", "side * (side * side)")
    text = depot.get_output("impacted", "--format", form)
    options = text.split() if form == "gradle" else ["--init-script", depot.write_outside("only.gradle", text)]
    result, executed = run_and_read_reports(depot, *GRADLE, *options)
    assert result.returncode == 0, result.stderr
    assert CORNERS | {"SidesTest#volume", "ChainTest#volume"} <= executed
    assert not executed & {"SidesTest#area", "CrateTest#drop"}


def test_projects_without_impacted_tests_pass(depot):
    depot.replace(CRATE, '"broken"', '"broken".trim()')
    result, executed = run_and_read_reports(depot, PROGRAM, "run", "--", *GRADLE)
    assert (result.returncode, executed) == (0, {"CrateTest#drop"}), result.stderr


def test_a_partial_run_is_not_cached(depot, built):
    depot.replace(CRATE, "return 8", "return 2 * 4")
    result, executed = run_and_read_reports(depot, PROGRAM, "run", "--", *GRADLE)
    assert (result.returncode, executed) == (0, CORNERS | {"ChainTest#edges"}), result.stderr
    assert run_and_read_reports(depot, *GRADLE)[1] == built[1]
