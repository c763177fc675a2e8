"""The project's modules and classes as tables of variables, and the ones that a function can refer to."""

from __future__ import annotations

import sys
import types
from collections.abc import Mapping
from typing import Any

from .bytecode import list_assigned_names, list_names
from .calls import Function
from .fingerprints import ATOMIC_TYPES, Fingerprinter
from .patches import get_identity

LAZY_IMPORT_TYPE = getattr(types, "LazyImportType", None)
REFLECTION_NAMES = ("setattr", "delattr", "globals", "vars", "__dict__")


class Namespace:
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables
        self.stateful_names: set[str] = set()  # Those that were reassigned, or whose values reach a mutable object.
        self._identities: tuple[int, ...] = ()
        self._tokens: dict[str, object] = {}  # Atomic values stay referenced, so that their identities are not reused.
        self._lazy_names: set[str] = set()

    def find_changed_names(self) -> list[str]:
        """Returns the variables that were assigned or deleted since update(). Imports are not assignments."""
        if tuple(map(get_identity, self.variables.values())) == self._identities:
            return []
        old, new = self._tokens, self._compute_tokens()
        return [
            name
            for name in old.keys() | new.keys()
            if old.get(name, old) != new.get(name, new) and not self._is_implicit(name)
        ]

    def is_unset(self, name: str) -> bool:
        """Whether `name` was absent or an atomic false value at the last update()."""
        return not self._tokens.get(name)

    def update(self, fingerprinter: Fingerprinter) -> dict[int, Any]:
        """Takes the current values as the baseline, and returns the fingerprints of the objects that they reach."""
        variables = dict(self.variables)
        self._identities = tuple(map(get_identity, variables.values()))
        self._tokens = self._compute_tokens()
        self._lazy_names = {name for name, value in variables.items() if type(value) is LAZY_IMPORT_TYPE}
        fingerprints = {}
        for name, value in variables.items():
            if not str(name).startswith("__") and (reached := fingerprinter.compute_fingerprints(value)):
                self.stateful_names.add(name)
                fingerprints.update(reached)
        return fingerprints

    def _compute_tokens(self) -> dict[str, object]:
        items = list(self.variables.items())
        return {name: value if type(value) in ATOMIC_TYPES else get_identity(value) for name, value in items}

    def _is_implicit(self, name: str) -> bool:
        is_module = issubclass(type(self.variables.get(name)), types.ModuleType)
        return is_module or name in self._lazy_names or str(name).startswith("__")


Variable = tuple[Namespace, str]


class References:
    """The variables that one function can access."""

    def __init__(self, names: frozenset[str], assigned_names: set[str], readable: list[Namespace]) -> None:
        self.names = names
        self.assigned_names = assigned_names
        self.uses_reflection = not names.isdisjoint(REFLECTION_NAMES)
        self.readable = readable
        self.assignable = readable if assigned_names or self.uses_reflection else []
        self.variables: list[Variable] = []  # Those that can hold state, as of `version`.
        self.version = -1

    def update(self, version: int) -> None:
        self.version = version
        self.variables = [
            (namespace, name) for namespace in self.readable for name in self.names & namespace.stateful_names
        ]


class NamespaceIndex:
    def __init__(self) -> None:
        self.namespaces: dict[int, Namespace] = {}  # By the identity of a module's dictionary or of a class.
        self._module_names: set[object] = set()

    def is_project_class(self, candidate: type) -> bool:
        return vars(candidate).get("__module__") in self._module_names

    def add_module(self, variables: dict[str, Any]) -> list[Namespace]:
        """Adds the namespaces of a module and of its top-level classes, and returns them."""
        self._module_names.add(variables.get("__name__"))
        added = {get_identity(variables): Namespace(variables)}
        for value in list(variables.values()):
            if issubclass(type(value), type) and vars(value).get("__module__") == variables.get("__name__"):
                added[get_identity(value)] = Namespace(vars(value))
        self.namespaces.update(added)
        return list(added.values())

    def resolve_references(self, function: Function) -> References:
        names = list_names(function.code)
        # A module name among them comes from an import statement in the function.
        pending = [function.globals, function.receiver_class, *filter(None, map(sys.modules.get, names))]
        found: list[Namespace] = []
        for value in pending:
            if issubclass(type(value), types.ModuleType):
                value = object.__getattribute__(value, "__dict__")
            for owner in value.__mro__ if issubclass(type(value), type) else [value]:  # type: ignore[union-attr]
                namespace = self.namespaces.get(get_identity(owner))
                if namespace is not None and namespace not in found:
                    found.append(namespace)
                    pending += [namespace.variables[name] for name in names if name in namespace.variables]
        return References(names, list_assigned_names(function.code), found)
