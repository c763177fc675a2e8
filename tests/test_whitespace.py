"""Whitespace that alters a program's meaning, or makes it invalid, is a relevant change."""

import ast
import random
import warnings

import pytest

from support.changes import get_changes

PYTHON_SOURCE = """\
import os.path
from shop import (cart,
    tax)

LIMIT = 0 or 1.5

@cache
class Till(Base):
    rate: int = 7

    @property
    def total(self, *rows, **options) -> int:
        amount = sum(row.price for row in rows if not row.free)
        if amount >= LIMIT and options is not None:
            amount -= 1; log(f"{amount!r:>4} due", b"x")
        elif amount: pass
        else:
            raise ValueError("empty") from None
        try:
            with open(os.path.sep) as file:
                return file.read()[1:] \\
                    + "a"
        except OSError as error:
            del amount
        finally:
            assert rows, "none"

async def drain(queue):
    while await queue.get():
        yield lambda x: -x
    match queue:
        case [first, *rest]:
            return
"""


def dump_python_syntax(text):
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.dump(ast.parse(text))
        except SyntaxError:
            return None


def edit_whitespace(text, random_generator):
    if random_generator.random() < 0.3:
        index = random_generator.choice([index for index, character in enumerate(text) if character.isspace()])
        return text[:index] + text[index + 1 :]
    index = random_generator.randrange(len(text))
    return text[:index] + random_generator.choice(" \n\n\t\r") + text[index:]


def test_python_whitespace_is_relevant_exactly_when_cpython_says_so(repo):
    random_generator = random.Random(1)
    variants = {f"p{index}/m.py": edit_whitespace(PYTHON_SOURCE, random_generator) for index in range(600)}
    before = dict.fromkeys(variants, PYTHON_SOURCE.encode())
    changes = get_changes(repo, before, {path: text.encode() for path, text in variants.items()})
    changed_paths = {change["path"] for change in changes if change["relevant"]}
    original = dump_python_syntax(PYTHON_SOURCE)
    altered_paths = {path for path, text in variants.items() if dump_python_syntax(text) != original}
    assert len(altered_paths) > 200
    assert [variants[path] for path in altered_paths - changed_paths] == []
    assert len(changed_paths - altered_paths) < 10


# In each source, `|` is a space before the edit and a line break after it.
SIGNIFICANT_LINE_BREAKS = [
    ("m.kt", "fun f() {\n  val x = price|- rebate\n}"),
    ("m.kt", "fun f() {\n  val x = price|* 2\n}"),
    ("m.kt", "fun f() {\n  val x = scale|(2)\n}"),
    ("m.kt", "fun f() {\n  val x = rows|[2]\n}"),
    ("m.kt", "fun f() {\n  val x = 1|to 2\n}"),
    ("m.kt", "fun f(): Int {\n  return|g()\n}"),
    ("m.go", "package m\nfunc f()|{}"),
    ("m.go", "package m\nfunc f() { g(1|) }"),
    ("m.go", "package m\nfunc f() { x := a|.b }"),
    ("m.go", "package m\nfunc f() { if a {}|else {} }"),
    ("m.go", "package m\nvar rows = []int{1|}"),
    ("m.go", "package m\nfunc f() int { return|g() }"),
    ("m.js", "function f() { return|g() }"),
    ("m.js", "function f() { throw|g() }"),
    ("m.js", "function* f() { yield|g() }"),
    ("m.js", "function f() { count|++ }"),
    ("m.js", "const f = (x)|=> x"),
    ("m.js", "async|function f() {}"),
    ("m.js", "class A { async|f() {} }"),
    ("m.js", "function f() { outer: for (;;) { break|outer } }"),
    ("m.ts", "const rows = load()|as Row"),
    ("m.ts", "type|Count = number"),
]
INSIGNIFICANT_LINE_BREAKS = [
    ("m.kt", "fun f() {\n  val x = price -|rebate\n}"),
    ("m.kt", "fun f() {\n  val x = cart|.total()|?: 0\n}"),
    ("m.go", "package m\nfunc f() {|g(1,|a +|b.|c)|}"),
    ("m.js", "function f() { return g()|.then(h)|+ 1 }"),
]


@pytest.mark.parametrize(("path", "source"), SIGNIFICANT_LINE_BREAKS + INSIGNIFICANT_LINE_BREAKS)
def test_line_break(repo, path, source):
    changes = get_changes(repo, {path: source.replace("|", " ") + "\n"}, {path: source.replace("|", "\n") + "\n"})
    assert any(change["relevant"] for change in changes) == ((path, source) in SIGNIFICANT_LINE_BREAKS)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("m.py", "# Note.\rdef f():\r    return 1\r"),
        ("M.java", "// Note.\rclass M {\r  int f() { return 1; }\r}\r"),
        ("m.c", "// Note.\rint f() { return 1; }\r"),
    ],
)
def test_comment_ends_at_a_carriage_return(repo, path, source):
    (change,) = get_changes(repo, {path: source.encode()}, {path: source.replace("1", "2").encode()})
    assert (change["unit"], change["relevant"]) == ("function", True)
