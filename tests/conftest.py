import os

import pytest

from support.javascript import installed_runner  # noqa: F401
from support.ledger import Ledger
from support.repository import Repository


def fail_if_skipped(report):
    """In CI a skipped test is a failure, since a missing tool would otherwise go unnoticed."""
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI does not allow skipped tests: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


@pytest.fixture
def repo(tmp_path):
    """An empty repository on the branch main."""
    return Repository.create(tmp_path / "repo")


@pytest.fixture
def ledger(repo):
    return Ledger(repo)
