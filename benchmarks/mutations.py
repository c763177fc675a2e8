"""Small faults in source text, for Java, Python, JavaScript and their like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
PYTHON_PROSE = re.compile(rf'''"""[\s\S]*?"""|#.*|({STRING})''')
OTHER_PROSE = re.compile(rf"/\*[\s\S]*?\*/|//.*|({STRING})")
SWAPS = {
    " == ": " != ",
    " != ": " == ",
    " === ": " !== ",
    " !== ": " === ",
    " < ": " >= ",
    " <= ": " > ",
    " > ": " <= ",
    " >= ": " < ",
    " + ": " - ",
    " - ": " + ",
    " += ": " -= ",
    " && ": " || ",
    " || ": " && ",
    " and ": " or ",
    " or ": " and ",
    " is not ": " is ",
    " is None": " is not None",
    " not in ": " in ",
    "if not ": "if ",
    "if (!": "if (",
    "true": "false",
    "false": "true",
    "True": "False",
    "False": "True",
}
SWAPPABLE = re.compile("|".join(rf"\b{old}\b" if old.isalpha() else re.escape(old) for old in SWAPS))
NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")
CONDITION = re.compile(r"(?m)(?<=\bif )(?:\((.+)\)(?= \{$)|(.+)(?=:$))")
CALL_STATEMENT = re.compile(r"(?m)^ +([\w.]+\(.*\);?)$")


@dataclass(frozen=True)
class Mutation:
    start: int
    end: int
    text: str

    def apply_to(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


def list_mutations(source: str, is_python: bool) -> Iterator[Mutation]:
    """Swapped operators, other literals, negated conditions and dropped calls, outside comments."""
    prose = PYTHON_PROSE if is_python else OTHER_PROSE
    for match in prose.finditer(source):
        if match[1] and (is_python or len(match[1]) > 4 or match[1].startswith('"')):
            yield Mutation(match.end() - 1, match.end() - 1, "x")
    code = prose.sub(lambda match: re.sub(".", "$" if match[1] else " ", match[0]), source)
    for match in SWAPPABLE.finditer(code):
        yield Mutation(*match.span(), SWAPS[match[0]])
    for match in NUMBER.finditer(code):
        yield Mutation(*match.span(), str(int(match[0]) + 1))
    for match in CONDITION.finditer(code):
        condition = source[slice(*match.span())]
        yield Mutation(*match.span(), f"not ({condition})" if is_python else f"(!{condition})")
    for match in CALL_STATEMENT.finditer(code):
        yield Mutation(*match.span(1), "pass" if is_python else ";")
