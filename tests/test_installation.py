"""The packages and the bundled example."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.repository import PROGRAM, PROJECT, Repository, require_success

NOBODY = 65534


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    directory = tmp_path_factory.mktemp("packages")
    subprocess.run(["cpack", "--config", PROJECT / "build/CPackConfig.cmake", "-B", directory], check=True)
    return directory


@pytest.fixture
def public_directory():
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory)


@pytest.mark.parametrize("kind", ["deb", "tar.gz"])
def test_a_package_works_elsewhere_for_an_ordinary_user(packages, public_directory, kind):
    (package,) = packages.glob(f"*.{kind}")
    if kind == "deb":
        subprocess.run(["dpkg-deb", "--extract", package, public_directory], check=True)
    else:
        shutil.unpack_archive(package, public_directory)
    (prefix,) = public_directory.iterdir()
    assert "\\-\\-fail\\-on\\-gaps" in (prefix / "share/man/man1/whichtests.1").read_text()
    assert "tree-sitter-java" in (prefix / "share/doc/whichtests/THIRD-PARTY-NOTICES.md").read_text()
    assert (prefix / "share/bash-completion/completions/whichtests").exists()

    repo = Repository.create(public_directory / "repo")
    repo.commit({"app.py": "def start():\n    return 1\n"})
    as_user = ["env", f"HOME={public_directory}", "PATH=/usr/bin:/bin"]
    if os.geteuid() == 0:
        repo.execute("chown", "-R", NOBODY, public_directory)
        as_user += ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    program = [*as_user, prefix / "bin/whichtests"]
    assert repo.execute(*program, "gaps", "--fail-on-gaps").returncode == 1
    require_success(
        repo.execute(*program, "run", "--manual", "start", "--", "python3", "-c", "import app; app.start()")
    )
    require_success(repo.execute(*program, "gaps", "--fail-on-gaps"))


def test_the_example_shows_all_three_answers(repo, tmp_path):
    output = require_success(repo.execute(PROJECT / "examples/play.sh", PROGRAM, tmp_path / "example"))
    assert "largeOrdersGetADiscount" in output.partition("Tests to modify")[2].partition("Tests to run")[0]
    assert "Shipping" not in output.partition("Tests to run")[2]
    gaps = output.partition("$ whichtests gaps")[2]
    assert "Cart.totalWithCoupon" in gaps and "Cart.discount" not in gaps
    assert (tmp_path / "example.html").exists()
