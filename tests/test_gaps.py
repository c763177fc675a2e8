"""Which methods count as changed and as tested, who changed them, and the gates."""

import pytest

from support.ledger import SOURCE, format_function


def test_gaps_name_kind_author_and_cause(ledger):
    ledger.commit(author="First", deposit=1, withdraw=2)
    ledger.commit(author="Second", withdraw=3, audit=4)
    ledger.cover("deposit", "fee")
    methods = ledger.methods()
    assert {name: (method["kind"], method["tested"], method["author"]) for name, method in methods.items()} == {
        "deposit": ("modified", True, "First"),
        "withdraw": ("modified", False, "Second"),
        "audit": ("added", False, "Second"),
    }
    assert len(methods["withdraw"]["commits"]) == 2
    text = ledger.repo.get_output("gaps", "--base", ledger.start)
    assert "2 test gaps in 3 changed methods" in text and "no run executed it" in text and "deposit" not in text


def test_an_uncommitted_change_is_the_users(ledger):
    ledger.commit(author="First", deposit=1, fee=1)
    ledger.repo.git("config", "user.name", "At the keyboard")
    ledger.set(fee=2)
    authors = {name: (method["author"], method["uncommitted"]) for name, method in ledger.methods().items()}
    assert authors == {"deposit": ("First", False), "fee": ("At the keyboard", True)}


def test_a_change_reopens_and_runs_of_any_stage_add_up(ledger):
    ledger.commit(deposit=1, fee=1)
    ledger.cover("deposit", "fee")
    ledger.commit(deposit=2, fee=2)
    assert ledger.gaps() == {"deposit": "no_run", "fee": "no_run"}
    ledger.cover("deposit")
    ledger.cover("fee", stage="manual")
    assert ledger.gaps() == {}
    assert ledger.gaps("--base", ledger.start, "--stage", "unit") == {"fee": "not_executed"}
    assert "No run has the stage" in ledger.repo.get_output("gaps", "--stage", "nightly")


def rename_local(ledger):
    ledger.repo.replace(SOURCE, "result", "outcome")


def rename_functions(ledger):
    ledger.repo.replace(SOURCE, "def deposit", "def deposit_now")
    ledger.repo.replace(SOURCE, "def fee", "def fee_now")


def move_file(ledger):
    ledger.repo.git("mv", SOURCE, "bank/book.py")


def shift_lines(ledger):
    ledger.repo.write({SOURCE: "# A comment.\n\n" + ledger.repo.read(SOURCE)})


@pytest.mark.parametrize("refactor", [rename_local, rename_functions, move_file, shift_lines])
@pytest.mark.parametrize("committed", [False, True])
def test_a_refactoring_neither_opens_nor_closes(ledger, refactor, committed):
    ledger.commit(author="Author", deposit=1, fee=2)
    ledger.cover("deposit")
    refactor(ledger)
    if committed:
        ledger.commit(author="Tidier")
    found = {name.split("_")[0]: (method["tested"], method["author"]) for name, method in ledger.methods().items()}
    assert found == {"deposit": (True, "Author"), "fee": (False, "Author")}


def test_a_copy_does_not_inherit_coverage(ledger):
    ledger.commit(deposit=1)
    ledger.cover("deposit")
    ledger.repo.write({"bank/copy.py": format_function("deposit", 1)})
    ledger.set(twin=1)
    untested = {
        (m["path"], m["name"])
        for m in ledger.repo.get_json("gaps", "--base", ledger.start)["methods"]
        if not m["tested"]
    }
    assert untested == {("bank/copy.py", "deposit"), (SOURCE, "twin")}


def test_calling_something_else_reopens(ledger):
    ledger.commit(deposit="fee(1)")
    ledger.cover("deposit")
    ledger.set(deposit="interest(1)")
    assert ledger.gaps() == {"deposit": "no_run"}


def test_only_production_methods_count(ledger):
    ledger.repo.write(
        {
            "tests/test_ledger.py": "def helper():\n    return 1\n\ndef test_it():\n    assert helper()\n",
            "vendor/other/thing.py": format_function("thing", 1),
            "bank/limits.py": "LIMIT = 3\n",
        }
    )
    assert ledger.methods() == {}
    assert "No production method changed" in ledger.repo.get_output("gaps")


def test_a_file_that_no_run_measured_says_so(ledger):
    ledger.repo.write({"bank/page.js": "export function show() {\n  return 1;\n}\n"})
    ledger.cover("deposit")
    assert ledger.gaps() == {"show": "unmeasured"}
    assert "no run could measure its file" in ledger.repo.get_output("gaps")


def test_a_file_that_does_not_parse_is_named(ledger):
    ledger.repo.write({SOURCE: ledger.repo.read(SOURCE) + "]] broken(:\n    return 1\n"})
    assert any(SOURCE in note for note in ledger.repo.get_json("gaps")["notes"])


def test_changed_lines_that_a_tested_method_left_out(repo):
    before = "def sign(n):\n    if n < 0:\n        return -1\n    if n > 0:\n        return 1\n    return 0\n"
    repo.commit({"sign.py": before})
    repo.write({"sign.py": before.replace("-1", "-2").replace("return 1", "return 2")})

    def cover(*executed):
        lines = "".join(f"DA:{line},{int(line in executed)}\n" for line in range(2, 7))
        repo.get_output("import", repo.write_outside("lcov.info", f"SF:sign.py\n{lines}end_of_record\n"))

    cover(2, 3)
    assert repo.get_json("gaps")["methods"][0]["unexecuted_lines"] == [5]
    repo.write({"sign.py": "# Moved down.\n" + repo.read("sign.py")})
    assert "line 6" in repo.get_output("gaps")
    repo.replace("sign.py", "# Moved down.\n", "")
    cover(2, 4, 5)
    assert repo.get_json("gaps")["methods"][0]["unexecuted_lines"] == []


def test_accessors_can_be_left_out(repo):
    repo.commit({"src/Box.java": "class Box {\n  int size;\n}\n"})
    methods = "  int getSize() { return size; }\n  int twice() { return size * 2; }\n"
    repo.write({"src/Box.java": f"class Box {{\n  int size;\n{methods}}}\n"})
    assert repo.get_json("gaps")["gaps"] == 2
    repo.write({".whichtests.toml": "[gaps]\nskip_accessors = true\n"})
    assert "1 test gap in 1 changed method, not counting 1 trivial accessor" in repo.get_output("gaps")


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("", 0),
        ("--fail-on-gaps", 1),
        ("--max-gap-share=25%", 0),
        ("--max-gap-share=24.9%", 1),
        ("--max-gap-share=0.3", 2),
    ],
)
def test_gates(ledger, gate, status):
    ledger.set(deposit=1, withdraw=1, interest=1, fee=1)
    ledger.cover("deposit", "withdraw", "interest")
    assert ledger.repo.run_command("gaps", *gate.split()).returncode == status


def test_a_baseline_can_be_a_tag_or_a_date(ledger):
    ledger.commit(deposit=1)
    ledger.repo.git("tag", "--annotate", "v1", "--message", "Release")
    ledger.repo.minutes += 5 * 24 * 60
    ledger.commit(fee=1)
    assert ledger.gaps("--base", "v1") == ledger.gaps("--base", "2020-09-16") == {"fee": "no_run"}


def test_a_module_of_predicates_named_tests_is_production_code(repo):
    start = repo.commit()
    repo.commit(
        {
            "engine/tests.py": "def test_odd(value):\n    return value % 2 == 1\n",
            "shop/tests.py": "from django.test import Client\ndef test_home(client):\n    assert client.get('/')\n",
        }
    )
    assert [method["name"] for method in repo.get_json("gaps", "--base", start)["methods"]] == ["test_odd"]
