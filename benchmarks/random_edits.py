"""Seeded random edits of a checkout, in any language that whichtests parses."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from checkout import Checkout
from mutations import list_mutations
from timing import PROGRAM

MAX_FILE_SIZE = 200_000
MAX_ATTEMPTS = 200
ANNOTATION_LINE = re.compile(r"(?m)^[ \t]*@\w[^\n]*[\w)]\n")
DEFAULT_VALUE = re.compile(r"(?<=[\w\]] = )[^,()\n]+(?=[,)])|(?<=\w=)[\w.\"']+(?=[,)])")
TYPE_SWAPS = {"int": "str", "str": "int", "bool": "str", "float": "int", "String": "Integer", "Integer": "String"}
TYPE_SWAPS |= {"string": "number", "number": "string", "long": "short", "int64": "int8", "list": "set"}
TYPE_NAME = re.compile(rf"\b(?:{'|'.join(TYPE_SWAPS)})\b")
VARIABLE_NAME = re.compile(r"""(?i:env)\w*(?:\.get)?[(\[.]\s*["']?([A-Z][A-Z0-9_]+)|\$\{([A-Z][A-Z0-9_]+)""")


@dataclass
class Edit:
    kind: str
    description: str
    files: dict[str, str | None] = field(default_factory=dict)  # The new content by path; None deletes the file.
    variables: dict[str, str] = field(default_factory=dict)
    commands: tuple[str, str] | None = None  # Shell commands that apply and undo it.


class EditGenerator:
    def __init__(
        self, checkout: Checkout, seed: int, package_commands: list[tuple[str, str]], excluded: list[str]
    ) -> None:
        self.random = random.Random(seed)
        self._checkout = checkout
        self._package_commands = package_commands
        paths = [path for path in checkout.git("ls-files", "-z").split("\0") if self._is_text_file(path)]
        paths = [path for path in paths if not any(fnmatch(path, pattern) for pattern in excluded)]
        examples = {Path(path).suffix: path for path in paths}
        is_source = {
            suffix: checkout.time_command([str(PROGRAM), "units", path]).status == 0
            for suffix, path in examples.items()
        }
        self._sources = [path for path in paths if is_source[Path(path).suffix]]
        self._data_files = sorted(set(paths) - set(self._sources))
        self.generators: dict[str, Callable[[], Edit | None]] = {
            "operator": self._mutate_expression,
            "rename": self._rename_identifier,
            "delete-member": self._delete_member,
            "add-member": self._add_member,
            "move-member": self._move_member,
            "annotation": lambda: self._replace_match("annotation", ANNOTATION_LINE, lambda _: ""),
            "default": lambda: self._replace_match("default", DEFAULT_VALUE, lambda text: "1" if text == "0" else "0"),
            "type": lambda: self._replace_match("type", TYPE_NAME, TYPE_SWAPS.__getitem__),
            "whitespace": self._change_whitespace,
            "data": self._change_data,
            "variable": self._set_variable,
            "package": self._change_package,
        }

    def generate_edit(self, kinds: list[str]) -> Edit:
        """Returns an edit of the current working tree, of one of `kinds`."""
        for _ in range(MAX_ATTEMPTS):
            edit = self.generators[self.random.choice(kinds)]()
            if edit and all(text != self._read_file(path) for path, text in edit.files.items()):
                return edit
        raise SystemExit(f"{self._checkout.root} offers no edit of the kinds {', '.join(kinds)}. Add other --kinds.")

    def _is_text_file(self, path: str) -> bool:
        file = self._checkout.root / path
        is_regular = file.is_file() and not file.is_symlink() and 0 < file.stat().st_size < MAX_FILE_SIZE
        return is_regular and b"\0" not in file.read_bytes() and not file.name.startswith(".git")

    def _read_file(self, path: str) -> str:
        file = self._checkout.root / path
        return file.read_bytes().decode("latin-1") if file.exists() else ""

    def _choose_source(self) -> tuple[str, str]:
        path = self.random.choice(self._sources)
        return path, self._read_file(path)

    def _choose_unit(self, path: str, forms: tuple[str, ...] = ("function", "constructor", "field", "type")) -> Any:
        units = [
            unit for unit in self._checkout.query_json("units", path)["files"][0]["units"] if unit["form"] in forms
        ]
        return self.random.choice(units) if units else None

    def _replace_range(self, kind: str, path: str, start: int, end: int, replacement: str) -> Edit:
        text = self._read_file(path)
        description = f"{path}:{text.count(chr(10), 0, start) + 1}: {text[start:end][:60]!r} -> {replacement[:60]!r}"
        return Edit(kind, description, {path: text[:start] + replacement + text[end:]})

    def _replace_match(self, kind: str, pattern: re.Pattern[str], replace: Callable[[str], str]) -> Edit | None:
        path = self.random.choice(self._data_files if kind == "data" else self._sources)
        matches = list(pattern.finditer(self._read_file(path)))
        match = self.random.choice(matches) if matches else None
        return match and self._replace_range(kind, path, *match.span(), replace(match[0]))

    def _find_unit_range(self, path: str, unit: Any) -> tuple[int, int]:
        lines = self._read_file(path).split("\n")
        start, end = (sum(len(line) + 1 for line in lines[:count]) for count in (unit["line"] - 1, unit["end_line"]))
        return start, end

    def _mutate_expression(self) -> Edit | None:
        path, text = self._choose_source()
        mutations = list(list_mutations(text, path.endswith(".py")))
        if not mutations:
            return None
        mutation = self.random.choice(mutations)
        return self._replace_range("operator", path, mutation.start, mutation.end, mutation.text)

    def _rename_identifier(self) -> Edit | None:
        """Replaces a declared name in its file or in all source files, and never in templates or data."""
        path, _ = self._choose_source()
        unit = self._choose_unit(path)
        name = unit["name"].rpartition(".")[2] if unit else ""
        if not name.isidentifier():
            return None
        pattern, paths = re.compile(rf"\b{name}\b"), self.random.choice([[path], self._sources])
        texts = {path: self._read_file(path) for path in paths}
        files: dict[str, str | None] = {
            path: pattern.sub(name + "2", text) for path, text in texts.items() if pattern.search(text)
        }
        return Edit("rename", f"{path}: {name} in {len(files)} files", files) if files else None

    def _delete_member(self) -> Edit | None:
        path, _ = self._choose_source()
        unit = self._choose_unit(path, ("function", "field", "type", "statement", "import"))
        return unit and self._replace_range("delete-member", path, *self._find_unit_range(path, unit), "")

    def _add_member(self) -> Edit | None:
        """Copies a member next to another one, where it may override an inherited member or become a hook."""
        (source, text), (target, _) = self._choose_source(), self._choose_source()
        member, sibling = self._choose_unit(source, ("function", "field")), self._choose_unit(target)
        if not member or not sibling or source.rpartition(".")[2] != target.rpartition(".")[2]:
            return None
        start, end = self._find_unit_range(source, member)
        sibling_start, sibling_end = self._find_unit_range(target, sibling)
        if get_indentation(text[start:end]) != get_indentation(self._read_file(target)[sibling_start:]):
            return None
        return self._replace_range("add-member", target, sibling_end, sibling_end, text[start:end])

    def _move_member(self) -> Edit | None:
        path, text = self._choose_source()
        member, sibling = self._choose_unit(path), self._choose_unit(path)
        if not member:
            return None
        (start, end), (sibling_start, _) = self._find_unit_range(path, member), self._find_unit_range(path, sibling)
        if start <= sibling_start <= end or get_indentation(text[start:]) != get_indentation(text[sibling_start:]):
            return None
        remaining = text[:start] + text[end:]
        index = sibling_start if sibling_start < start else sibling_start - (end - start)
        moved = remaining[:index] + text[start:end] + remaining[index:]
        return Edit("move-member", f"{path}: {member['name']} before {sibling['name']}", {path: moved})

    def _change_whitespace(self) -> Edit | None:
        pattern, replacement = self.random.choice([(r"[ \n]", ""), (r"(?m)\b|^", " "), (r"\b", "\n")])
        return self._replace_match("whitespace", re.compile(pattern), lambda _: replacement)

    def _change_data(self) -> Edit | None:
        """Edits a template, SQL, configuration or data file."""
        if not self._data_files:
            return None
        if self.random.random() < 0.15:
            path = self.random.choice(self._data_files)
            return Edit("data", f"{path}: deleted", {path: None}) if self._read_file(path) else None
        if self.random.random() < 0.3:
            return self._replace_match("data", re.compile(r".+\n"), lambda _: "")
        return self._replace_match("data", re.compile(r"\w+"), lambda word: word + "1")

    def _set_variable(self) -> Edit | None:
        text = self._read_file(self.random.choice(self._sources + self._data_files))
        names = sorted({match[1] or match[2] for match in VARIABLE_NAME.finditer(text)} - {"PATH", "HOME"})
        if not names:
            return None
        name, value = self.random.choice(names), self.random.choice(["", "false", "true"])
        return Edit("variable", f"{name}={value}", variables={name: value})

    def _change_package(self) -> Edit | None:
        commands = self.random.choice(self._package_commands) if self._package_commands else None
        return commands and Edit("package", commands[0], commands=commands)


def get_indentation(text: str) -> int:
    return len(text) - len(text.lstrip(" \t"))
