"""A syntax error costs only the unit that holds it, and `gaps` reports each change that it cannot analyze."""

import json
import random
import re
import sys
import textwrap

import pytest

from support.changes import get_changes, list_relevant_names
from support.runs import Suite

BRACE_BODY = """ {
  if (count > NUMBER) {
    report(count, "large");
  }
  return scale(count + NUMBER);
}"""
PLAIN_BODY = BRACE_BODY.replace(";", "").replace("(count > NUMBER)", "count > NUMBER")
PYTHON_BODY = ':\n  if count > NUMBER:\n    report(count, "large")\n  return scale(count + NUMBER)'
# For each extension: the text before the functions, their indentation, a function, and the text after them.
FILE_TEMPLATES = {
    "java": ("package shop;\n\nclass Cart {\n", "  ", "@Override\nint NAME(int count)" + BRACE_BODY, "}\n"),
    "cs": ("namespace Shop\n{\n  class Cart\n  {\n", "    ", "int NAME(int count)" + BRACE_BODY, "  }\n}\n"),
    "c": ("#include <stdio.h>\n\n", "", "static int\nNAME(int count)" + BRACE_BODY, ""),
    "cpp": ("namespace shop {\n\nclass Cart {\npublic:\n", "  ", "int NAME(int count)" + BRACE_BODY, "};\n\n}\n"),
    "js": ("import { scale } from './scale.js';\n\n", "", "export function NAME(count)" + BRACE_BODY, ""),
    "ts": ("export class Cart {\n", "  ", "NAME(count: number): number" + BRACE_BODY, "}\n"),
    "vue": ('<script lang="ts">\n', "", "function NAME(count: number)" + BRACE_BODY, "</script>\n<template />\n"),
    "kt": ("package shop\n\nclass Cart {\n", "  ", "fun NAME(count: Int): Int" + BRACE_BODY.replace(";", ""), "}\n"),
    "go": ("package shop\n\n", "", "func NAME(count int) int" + PLAIN_BODY, ""),
    "rs": ("impl Cart {\n", "  ", "#[inline]\nfn NAME(count: u8) -> u8" + BRACE_BODY, "}\n"),
    "py": ("import scale\n\nclass Cart:\n", "  ", "@cache\ndef NAME(self, count)" + PYTHON_BODY, ""),
}
FUNCTION_COUNT = 4
VARIANT_COUNT = 60


def build_source(extension, functions):
    header, indentation, _, footer = FILE_TEMPLATES[extension]
    return header + "\n".join(textwrap.indent(function, indentation) + "\n" for function in functions) + footer


def damage_function(function, random_generator):
    """Deletes a token of `function`, or inserts one before it, but never at the start of the function."""
    token = random_generator.choice(list(re.finditer(r"\w+|\S", function))[1:])
    if random_generator.random() < 0.5:
        return function[: token.start()] + function[token.end() :].lstrip(" ")
    insertion = random_generator.choice(["{", "}", "(", ")", "[", '"', "= =", "class", "%%"])
    return f"{function[: token.start()]}{insertion} {function[token.start() :]}"


def index_functions(file):
    return {
        unit["name"]: (unit["fingerprint"], *unit["traits"]) for unit in file["units"] if unit["form"] == "function"
    }


@pytest.mark.parametrize("extension", FILE_TEMPLATES)
def test_damaged_function_leaves_the_others_unchanged(repo, extension):
    random_generator = random.Random(extension)
    template = FILE_TEMPLATES[extension][2]
    functions = [template.replace("NAME", f"step{i}").replace("NUMBER", str(i)) for i in range(FUNCTION_COUNT)]
    sources = {f"valid.{extension}": build_source(extension, functions)}
    for variant in range(VARIANT_COUNT):
        damaged = list(functions)
        damaged[variant % FUNCTION_COUNT] = damage_function(functions[variant % FUNCTION_COUNT], random_generator)
        sources[f"variant{variant}.{extension}"] = build_source(extension, damaged)
    repo.write(sources)
    valid, *variants = repo.get_json("units", *sources)["files"]
    assert "problem" not in valid
    assert len(index_functions(valid)) == FUNCTION_COUNT
    assert sum("problem" in file for file in variants) > VARIANT_COUNT / 2
    for variant, file in enumerate(variants):
        expected = index_functions(valid)
        del expected[list(expected)[variant % FUNCTION_COUNT]]
        assert expected.items() <= index_functions(file).items(), sources[file["path"]]
        assert any("unparsed" in unit["traits"] for unit in file["units"]) == ("problem" in file), sources[file["path"]]


DAMAGED = "def first():\n    return 1 +* 2  # Old.\n\n\ndef second():\n    return 2\n"


def test_any_edit_of_an_unparsed_function_changes_only_that_function(repo):
    (change,) = get_changes(repo, {"m.py": DAMAGED}, {"m.py": DAMAGED.replace("1 +*", "1  +*")})
    assert (change["name"], change["relevant"]) == ("first", True)
    assert "does not parse" in change["note"]
    assert "syntax error at line 2" in repo.get_output("units", "m.py")


def test_function_after_a_syntax_error_is_a_gap(repo):
    assert list_relevant_names(get_changes(repo, {"m.py": DAMAGED}, {"m.py": DAMAGED.replace("n 2", "n 3")})) == {
        "second"
    }
    gaps = repo.get_json("gaps")
    assert ([method["name"] for method in gaps["methods"]], gaps["unanalyzed"]) == (["second"], [])


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("lib/cart.rb", "def total\n  1\nend\n", "cannot parse .rb files"),
        ("Cart.swift", "func total() -> Int { 1 }\n", "cannot parse .swift files"),
        ("cart.js", "let total = " + "(" * 5000 + "() => 1" + ")" * 5000, "levels deep"),
        ("cart.py", "LIMIT = 1\ndef (:\n    return )\n", "line 2 has a syntax error"),
    ],
    ids=["ruby", "swift", "limit", "syntax error"],
)
def test_unanalyzed_change_is_reported_in_every_format(repo, path, text, reason):
    repo.commit({"README.md": ""})
    repo.write({path: text})
    assert [code["path"] for code in repo.get_json("gaps")["unanalyzed"]] == [path]
    for output_format in ["text", "markdown", "github"]:
        assert reason in repo.get_output("gaps", "--format", output_format)
    assert (
        reason in json.loads(repo.get_output("gaps", "--format", "sarif"))["runs"][0]["results"][0]["message"]["text"]
    )
    assert reason in json.loads(repo.get_output("gaps", "--format", "gitlab"))[0]["description"]
    strict, lenient = repo.run_command("gaps", "--fail-on-gaps"), repo.run_command("gaps", "--max-gap-share", "0%")
    assert (strict.returncode, lenient.returncode) == (1, 0)
    assert path in strict.stderr
    assert path in lenient.stderr


def test_unsupported_test_and_vendored_files_pass_the_gate(repo):
    repo.commit({"README.md": ""})
    repo.write({"spec/cart_spec.rb": "it {}", "CartTest.php": "<?php", "vendor/cart.php": "<?php"})
    assert repo.get_json("gaps", "--fail-on-gaps")["unanalyzed"] == []


def test_new_syntax_error_in_an_unexecuted_function_selects_the_users_of_its_file(repo):
    files = {
        ".gitignore": "__pycache__\n",
        "m.py": DAMAGED.replace("+*", "+"),
        "test_m.py": "def test_second():\n    import m\n    assert m.second()\ndef test_other():\n    assert 1\n",
    }
    suite = Suite(repo, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider").record(files)
    suite.check_edit(("m.py", "+", "+*"), ["test_second"], ["test_other"])
