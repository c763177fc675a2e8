"""Copies of the projects in tests/fixtures/jvm, built with the real Maven and Gradle."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

from support.repository import Repository

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures/jvm"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
MAVEN = ("mvn", "--batch-mode", "--quiet")
CRATE = "core/src/main/java/depot/Crate.java"
CORNERS = {"CrateTest$Inside#corners", "PlainTest#corners", "OldTest#testCorners", "ChainTest#corners"}
SOURCES = "core/src/main/java/depot/Sources.java"


def create_jvm_project(name, root):
    project = Repository.create(root)
    shutil.copytree(FIXTURES / name, root, dirs_exist_ok=True)
    project.env["MAVEN_OPTS"] = QUICK_START
    project.commit(message="Start")
    return project


def copy_project(project, root):
    """The copy keeps the recording and the compiled classes."""
    shutil.copytree(project.root, root)
    copy = Repository(root)
    copy.env = dict(project.env)
    return copy


def shorten_test_ids(ids):
    """`depot.CrateTest#drop` gives `CrateTest#drop`."""
    return {test.split("#")[0].split(".")[-1] + "#" + test.partition("#")[2] for test in ids}


def get_impacted_tests(project):
    return shorten_test_ids(test["id"] for test in project.get_json("impacted")["tests"])


def run_and_read_reports(project, *command):
    """Runs a command, and returns the process and the tests that the runner's own reports show as executed."""
    for report in project.root.rglob("TEST-*.xml"):
        report.unlink()
    result = project.execute(*command)
    cases = [case for report in project.root.rglob("TEST-*.xml") for case in ElementTree.parse(report).iter("testcase")]
    executed = [case for case in cases if case.find("skipped") is None]
    return result, shorten_test_ids(
        f"{case.get('classname')}#{strip_parameters(case.get('name'))}" for case in executed
    )


def strip_parameters(name):
    return name.split("[")[0].split("(")[0]
