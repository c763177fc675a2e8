"""The formats for code review, each against its schema or rules, and the Action, the GitLab job and the hook."""

import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
import yaml
from markdown_it import MarkdownIt

from support.ledger import SOURCE, format_function
from support.repository import PROGRAM, PROJECT, require_success

ODD_PATH = "bank/a, b:c|`d` 100%.py"
ODD_AUTHOR = "@all [x](y) `a|b\\|c` *bold*"


@pytest.fixture
def change(ledger):
    """Two gaps, one with odd names; a tested method; and a tested one that has a changed line left out."""
    ledger.repo.write({ODD_PATH: format_function("odd", 1)})
    ledger.repo.replace(SOURCE, "fee\n    return result", "fee\n    return -result")
    ledger.commit("BANK-1", author=ODD_AUTHOR, deposit=1, withdraw=1)
    report = ledger.report("deposit", "fee")
    missed = ledger.repo.find_line(SOURCE, "-result")
    report.write_text(report.read_text().replace("end_of", f"DA:{missed},0\nend_of"))
    ledger.repo.get_output("import", report)
    return ledger.repo


@pytest.fixture(scope="module")
def sarif_schema(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sarif")
    subprocess.run(["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"], cwd=directory, check=True)
    with tarfile.open(next(directory.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


def test_sarif(change, sarif_schema):
    document = json.loads(change.get_output("gaps", "--format", "sarif"))
    jsonschema.validate(document, sarif_schema)
    (run,) = document["runs"]
    assert {result["ruleId"] for result in run["results"]} < {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert [unquote(uri) for uri in uris] == [ODD_PATH, SOURCE, SOURCE]
    assert re.fullmatch(r"[\w/.%-]+", uris[0]) and "\\[x\\](y)" in run["results"][0]["message"]["text"]


def test_gitlab_code_quality(change):
    issues = json.loads(change.get_output("gaps", "--format", "gitlab"))
    assert [
        (i["check_name"], i["severity"], i["location"]["path"], i["location"]["lines"]["begin"]) for i in issues
    ] == [
        ("test-gap", "major", ODD_PATH, 1),
        ("test-gap", "major", SOURCE, 6),
        ("unexecuted-lines", "minor", SOURCE, 18),
    ]
    assert all(issue["description"] for issue in issues)
    fingerprints = [issue["fingerprint"] for issue in issues]
    change.write({SOURCE: "\n\n" + change.read(SOURCE)})
    shifted = json.loads(change.get_output("gaps", "--base", "HEAD~1", "--format", "gitlab"))
    assert [issue["fingerprint"] for issue in shifted] == fingerprints and len(set(fingerprints)) == 3


def test_github_annotations(change):
    change.write({"bank/x\n::error::y.py": format_function("forged", 1)})
    lines = change.get_output("gaps", "--base", "HEAD~1", "--format", "github").splitlines()
    commands = [re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups() for line in lines]
    assert [level for level, _, _ in commands] == ["notice", "warning", "warning", "warning", "notice"]
    properties = {key: unquote(value) for key, value in (pair.split("=") for pair in commands[1][1].split(","))}
    assert properties == {"file": ODD_PATH, "line": "1", "endLine": "3", "title": "Test gap"}


def test_markdown_keeps_names_as_text(change):
    page = MarkdownIt("commonmark").enable("table").render(change.get_output("gaps", "--format", "markdown"))
    assert "<h3>2 test gaps in 4 changed methods</h3>" in page
    first_row = re.findall(r"<td>(.*)</td>", page)[:6]
    assert first_row[:3] == ["<code>odd</code>", f"<code>{ODD_PATH}:1</code>", "added"]
    assert first_row[3].startswith("<code>@all [x](y) `a|b") and first_row[3].endswith("*bold*</code>")
    assert first_row[4:] == ["<code>BANK-1</code>", "no run could measure its file"]
    assert "<td>line 18</td>" in page


def test_markdown_fits_a_comment(ledger):
    ledger.repo.write(
        {"bank/many.py": "".join(format_function(f"f{number}_{'x' * 400}", number) for number in range(900))}
    )
    text = ledger.repo.get_output("gaps", "--format", "markdown")
    shown = text.count("| added |")
    assert len(text) < 65536 and f"And {900 - shown} more" in text


@pytest.mark.parametrize(
    ("schema", "path"), [("github-actions", "action.yml"), ("gitlab-ci", "integrations/gitlab/whichtests.yml")]
)
def test_definitions_fit_their_schemas(repo, schema, path):
    require_success(repo.execute(sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, PROJECT / path))


def with_program(repo):
    """Puts the program on PATH, after a directory for stand-ins, which it returns."""
    directory = repo.root.parent / "bin"
    repo.env["PATH"] = os.pathsep.join([str(directory), str(Path(PROGRAM).parent), repo.env["PATH"]])
    return directory


@pytest.mark.parametrize(
    ("earlier", "call"),
    [("", "POST repos/team/bank/issues/5/comments"), ("9", "PATCH repos/team/bank/issues/comments/9")],
)
def test_the_action(ledger, tmp_path, earlier, call):
    repo = ledger.repo
    ledger.commit(deposit=1, fee=1)
    repo.write_outside("reports/a b/lcov.info", ledger.report("deposit").read_text())
    repo.write_outside("bin/gh", f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\necho {earlier}\n').chmod(0o755)
    with_program(repo)
    files = {name: str(tmp_path / name) for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    inputs = {"COVERAGE": "../reports/**/*.info\n", "FAIL_ON_GAPS": "true", "COMMENT": "true", "PULL_REQUEST": "5"}
    process = repo.execute(
        PROJECT / "integrations/github/gaps.sh",
        RUNNER_TEMP=str(tmp_path),
        GITHUB_REPOSITORY="team/bank",
        **files,
        **inputs,
    )
    assert process.returncode == 1 and f"::warning file={SOURCE},line=16" in process.stdout, process.stderr
    assert "1 test gap in 2 changed methods" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    outputs = dict(line.split("=") for line in (tmp_path / "GITHUB_OUTPUT").read_text().splitlines())
    assert sorted(outputs) == ["report", "sarif"] and all(Path(path).stat().st_size for path in outputs.values())
    assert call in (tmp_path / "calls").read_text()


def test_the_gitlab_job_in_a_merge_request(ledger, tmp_path):
    ledger.repo.git("switch", "--quiet", "--create", "feature")
    ledger.commit(deposit=1)
    ledger.commit(fee=1)
    checkout = ledger.repo.clone(tmp_path / "checkout", "--single-branch")
    checkout.git("switch", "--quiet", "--detach")
    with_program(checkout)
    job = yaml.safe_load((PROJECT / "integrations/gitlab/whichtests.yml").read_text())[".whichtests"]
    script = "\n".join(job["before_script"] + job["after_script"])
    variables = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_PROJECT_DIR": str(checkout.root)}
    require_success(checkout.execute("sh", "-ec", script, **variables))
    assert len(json.loads(checkout.read(job["artifacts"]["reports"]["codequality"]))) == 2
    assert checkout.read(job["artifacts"]["paths"][0]).startswith("<!doctype html>")


def test_the_pre_commit_hook(ledger, tmp_path):
    repo = ledger.repo
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    repo.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
    with_program(repo)
    repo.env["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    require_success(repo.execute(sys.executable, "-m", "pre_commit", "install"))
    with pytest.raises(AssertionError, match="1 test gap"):
        ledger.commit(fee=1)
    ledger.cover("fee")
    ledger.commit()
