"""ARCHITECTURE.md names only files and tests that exist, and every module."""

import re

from support.repository import PROJECT

TEXT = (PROJECT / "ARCHITECTURE.md").read_text()
BASE_DIRECTORIES = [PROJECT, PROJECT / "src", PROJECT / "tests", PROJECT / "src/impact/rules"]


def test_named_files_and_tests_exist():
    references = re.findall(r"`([\w/]+\.(?:cpp|h|py))(?:::(\w+))?`", TEXT)
    assert references
    for path, test_name in references:
        files = [base / path for base in BASE_DIRECTORIES if (base / path).is_file()]
        assert files, path
        assert not test_name or f"def {test_name}(" in files[0].read_text(), test_name


def test_every_module_is_listed():
    assert set(re.findall(r"^\| `(\w+)` \|", TEXT, re.M)) == {path.name for path in (PROJECT / "src").glob("*/")}
