"""Seeded properties of `changes`: layout and local names never matter, and every other token does."""

import random
import re

import pytest

from support.changes import get_changes

# Blanks separate the tokens. Names of the form v1 are locals.
BRACES = """
  for ( int v3 = 0 ; v3 < v1 ; v3 ++ ) {
    if ( v3 % 2 == 0 && ready ) {
      v2 += weight ( v3 , "a" , limit ) ;
    }
  }
  return ( v2 - v1 ) * 7 ;
}"""
PROGRAMS = {
    "java": "class A {\nint limit = 9 ;\nint sum ( int v1 ) {\n  int v2 = this . limit ;" + BRACES + "\n}",
    "cs": "class A {\nint limit = 9 ;\nint sum ( ) {\n  int v1 = 4 , v2 = this . limit ;" + BRACES + "\n}",
    "c": "static int limit = 9 ;\nint sum ( int v1 ) {\n  int v2 = table [ 1 ] . size ;" + BRACES,
    "cpp": "namespace n {\nint A :: sum ( const int & v1 ) {\n  auto v2 = std :: max ( v1 , 3 ) ;" + BRACES + "\n}",
    "js": "const limit = 9 ;\nfunction sum ( v1 ) {\n  let { size : v2 } = table ;" + BRACES.replace("int", "let"),
    "tsx": "export function sum ( v1 : Count ) {\n  let v2 = map ( ( v4 ) => v4 + 1 ) ;" + BRACES.replace("int", "let"),
    "py": """limit = 9
def sum ( * v1 ) :
  v2 = [ v4 + 1 for v4 in v1 ]
  for v3 in range ( 3 , limit ) :
    if v3 % 2 == 0 and ready :
      v2 += weight ( v3 , "a" , size = limit )
  return ( v2 . size - v1 [ 0 ] ) * 7""",
    "go": """package a
const limit = 9
func ( v4 * A ) sum ( v1 int ) int {
  v2 := v4 . size
  for v3 := 0 ; v3 < v1 ; v3 ++ {
    v2 += weight ( v3 % 2 , "a" , Box { size : limit } )
  }
  return ( v2 - v1 ) * 7
}""",
    "kt": """const val limit = 9
fun sum ( ) : Int {
  val v1 = table . map ( { v4 -> v4 + 1 } )
  var v2 = 4
  for ( v3 in v1 ) {
    v2 += weight ( v3 % 2 , "a" , size = limit )
  }
  return ( v2 - v1 . size ) * 7
}""",
    "rs": """const limit : u8 = 9 ;
fn sum ( v1 : u8 ) -> u8 {
  let mut v2 = table . map ( | v4 | v4 + 1 ) ;
  for v3 in 0 .. v1 {
    v2 += weight ( v3 % 2 , "a" , Box { size : limit } ) ;
  }
  ( v2 - v1 ) * 7
}""",
}
OPERATORS = {"+": "-", "-": "+", "%": "/", "==": "!=", "<": ">", "+=": "-=", "&&": "||", "and": "or", "++": "--"}
OUTSIDE_NAMES = {"ready", "weight", "table", "size", "map", "max", "range", "Box", "Count"}
LOCAL = re.compile(r"v\d")
VARIANTS = 40


def reformat_program(program, language, random_generator):
    comment = "# note" if language == "py" else "// note"
    indentation = random_generator.choice([" ", "    ", "\t"])
    lines = []
    for line in program.splitlines():
        text, depth = indentation * ((len(line) - len(line.lstrip())) // 2), 0
        for token in line.split():
            depth += (token in "([") - (token in ")]")
            gaps = [" ", "  ", "\t"] + ([] if language == "py" else [" /* note */ "])
            if token in "([,":
                gaps += ["", f" {comment}\n   ", "\n"] if depth > 0 else [""]
            text += token + random_generator.choice(gaps)
        lines += [text + random_generator.choice(["", comment]), *random_generator.choice([[], [], [""], [comment]])]
    return random_generator.choice(["\n", "\r\n"]).join([*lines, ""])


def rename_locals(program, random_generator):
    names = dict(
        zip(
            ["v1", "v2", "v3", "v4"],
            random_generator.sample(["v1", "v2", "v3", "v4", "row", "k", "a_b"], 4),
            strict=True,
        )
    )
    return LOCAL.sub(lambda match: names[match.group()], program)


def generate_mutations(program):
    """The program with each meaningful token changed in turn."""
    for match in re.finditer(r"\S+", program):
        token = match.group()
        if LOCAL.fullmatch(token):
            others = ["v1" if token != "v1" else "v2", "unknown"]
        elif token.isdigit() or token in OUTSIDE_NAMES:
            others = [token + "1"]
        else:
            others = ['"a "'] if token == '"a"' else [OPERATORS[token]] if token in OPERATORS else []
        for other in others:
            yield program[: match.start()] + other + program[match.end() :]


def group_changes_by_path(repo, language, variants):
    paths = [f"p{number}/a.{language}" for number in range(len(variants))]
    before = dict.fromkeys(paths, (PROGRAMS[language] + "\n").encode())
    changes = get_changes(repo, before, {path: text.encode() for path, text in zip(paths, variants, strict=True)})
    return {
        text: [change for change in changes if change["path"] == path]
        for path, text in zip(paths, variants, strict=True)
    }


@pytest.mark.parametrize("language", PROGRAMS)
def test_reformatting_and_renaming_locals_is_no_change(repo, language):
    random_generator = random.Random(language)
    variants = [
        reformat_program(rename_locals(PROGRAMS[language], random_generator), language, random_generator)
        for _ in range(VARIANTS)
    ]
    for text, changes in group_changes_by_path(repo, language, variants).items():
        assert changes == [], text


@pytest.mark.parametrize("language", PROGRAMS)
def test_another_token_is_always_relevant(repo, language):
    random_generator = random.Random(language)
    variants = [reformat_program(text, language, random_generator) for text in generate_mutations(PROGRAMS[language])]
    assert len(variants) > 25
    for text, changes in group_changes_by_path(repo, language, variants).items():
        assert any(change["relevant"] and change["unit"] != "file" for change in changes), text
