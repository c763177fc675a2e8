"""Shallow fingerprints of the mutable objects that a value reaches. They run no user code and keep no object alive."""

from __future__ import annotations

import types
from collections import deque
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from .bytecode import has_operation
from .patches import get_identity

Fingerprint = tuple[object, ...]
ChildLister = Callable[[Any], Iterable[Any]]

ATOMIC_TYPES = frozenset([type(None), bool, int, float, complex, str, bytes])
# Objects beyond this many children from one root are not compared, which bounds the time per test.
MAX_CHILD_COUNT = 10_000
CONTAINER_LISTERS: dict[type, ChildLister] = {
    dict: lambda value: [*dict.keys(value), *dict.values(value)],
    list: list.__iter__,
    set: set.__iter__,
    deque: deque.__iter__,
    bytearray: lambda value: [bytes(value)],
    count: lambda value: [count.__repr__(value)],
}
CONTAINER_TYPES = tuple(CONTAINER_LISTERS)


def list_cell(cell: Any) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:  # Not yet assigned.
        return []


def list_function(function: Any) -> list[Any]:
    code, cells = function.__code__, list(function.__closure__ or ())
    if code.co_filename.startswith("<"):  # Generated code, or the recorder's.
        return []
    if cells and not has_operation(code, "STORE_DEREF"):
        cells = [value for cell in cells for value in list_cell(cell)]
    return [*cells, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]


def read_descriptors(descriptors: list[Any], value: Any) -> list[Any]:
    fields = []
    for descriptor in descriptors:
        try:
            fields.append(descriptor.__get__(value))
        except AttributeError:  # An empty slot.
            fields.append(None)
    return fields


class Fingerprinter:
    def __init__(self, is_project_class: Callable[[type], bool]) -> None:
        self.project_names: set[str] = set()  # The globals and attributes that loaded project code names.
        self._is_project_class = is_project_class
        # For each type: the function that lists the children of an instance, and whether the instance is compared.
        self._listers: dict[type, tuple[ChildLister, bool] | None] = {
            **dict.fromkeys(ATOMIC_TYPES),
            tuple: (tuple.__iter__, False),
            types.CellType: (list_cell, True),
            types.FunctionType: (list_function, False),
            types.MethodType: (lambda method: [method.__self__], False),
        }

    def compute_fingerprints(self, root: Any) -> dict[int, Fingerprint]:
        """Returns the fingerprints by object identity."""
        fingerprints: dict[int, Fingerprint] = {}
        pending, visited, listers, child_count = [root], set(), self._listers, 0
        try:
            for value in pending:
                value_type = type(value)
                if value_type not in listers:
                    listers[value_type] = self._create_lister(value_type)
                lister, identity = listers[value_type], get_identity(value)
                if lister is None or identity in visited:
                    continue
                visited.add(identity)
                children = list(lister[0](value))
                if lister[1]:
                    tokens = [child if type(child) in ATOMIC_TYPES else get_identity(child) for child in children]
                    fingerprints[identity] = tuple(tokens)
                child_count += len(children)
                if child_count > MAX_CHILD_COUNT:
                    break
                pending += [child for child in children if type(child) not in ATOMIC_TYPES]
        except (RuntimeError, TypeError):  # Another thread resized a container, or a metaclass is unhashable.
            pass
        return fingerprints

    def _create_lister(self, value_type: type) -> tuple[ChildLister, bool] | None:
        if issubclass(value_type, (type, types.ModuleType)):
            return None
        bases = value_type.__mro__
        list_items = next((CONTAINER_LISTERS[base] for base in bases if base in CONTAINER_LISTERS), None)
        descriptor_types = (types.GetSetDescriptorType, types.MemberDescriptorType)
        dictionaries = [member for base in bases if type(member := vars(base).get("__dict__")) in descriptor_types][:1]
        if value_type is types.SimpleNamespace or self._is_project_class(value_type):
            members = [member for base in bases if self._is_project_class(base) for member in vars(base).values()]
            fields = dictionaries + [member for member in members if type(member) is types.MemberDescriptorType]
            return (lambda value: [*read_descriptors(fields, value), *(list_items(value) if list_items else ())]), True
        if list_items is not None:
            return list_items, True

        def list_named_containers(value: Any) -> list[Any]:
            """The attributes of a library's object that the project never names are its own caches and counters."""
            attributes = read_descriptors(dictionaries, value)[0] or {}
            children = [attributes[name] for name in self.project_names.intersection(attributes)]
            return [child for child in children if issubclass(type(child), CONTAINER_TYPES)]

        return (list_named_containers, False) if dictionaries else None
