"""Records in-memory state that outlives a scope: variables of modules and classes, and the objects that they reach.

A scope accesses the variables that its functions name. When it ends, these are compared with their baseline.
"""

from __future__ import annotations

from collections.abc import Iterator
from types import CodeType
from typing import Any

from .bytecode import has_operation, list_names
from .caches import CacheTracker
from .calls import Function
from .events import EventWriter, Scope
from .fingerprints import Fingerprint, Fingerprinter
from .namespaces import Namespace, NamespaceIndex, Variable

Location = object  # A Variable, or the identity of an object.


class Write:
    def __init__(self, key: int, initializer: Function | None) -> None:
        self.key = str(key)
        self.initializer = initializer  # The function that only filled a cache, if no other code wrote it.


class StateTracker:
    def __init__(self, writer: EventWriter, caches: CacheTracker) -> None:
        self.test_function_name = ""
        self._writer = writer
        self._caches = caches
        self._index = NamespaceIndex()
        self._fingerprinter = Fingerprinter(self._index.is_project_class)
        self._baseline: dict[int, Fingerprint] = {}
        self._initial: dict[int, Fingerprint] = {}  # Of each written object, before its first write.
        self._reached: dict[Variable, set[int]] = {}  # The identities at its last comparison.
        self._fixture_values: dict[Scope, list[Any]] = {}
        self._reset_locations: dict[Scope, set[Location]] = {}
        self._writes: dict[Location, Write] = {}
        self._assigned_namespaces: set[Namespace] = set()
        self._shared_variables: set[Variable] = set()  # Those that reach a written object.
        self._version = 0  # Increases whenever a namespace gains a stateful name.
        self._key_count = 0
        writer.before_leave.append(self._report_accesses)

    def add_module(self, code: CodeType, variables: dict[str, Any]) -> None:
        self._fingerprinter.project_names |= list_names(code, includes_functions=True)
        for namespace in self._index.add_module(variables):
            self._add_to_baseline(self._update_namespace(namespace))

    def add_to_baseline(self, value: Any) -> None:
        self._add_to_baseline(self._fingerprinter.compute_fingerprints(value))

    def reset_baseline(self) -> None:
        """Top-level code also modifies other modules. No test is the writer of that."""
        for namespace in list(self._index.namespaces.values()):
            self._baseline.update(self._update_namespace(namespace))

    def may_initialize_state(self, function: Function) -> bool:
        """Whether `function` assigns a global, or an item while it names a global dict."""
        names = function.code.co_names if has_operation(function.code, "STORE_SUBSCR") else ()
        names_dict = any(issubclass(type(function.globals.get(name)), dict) for name in names)
        return names_dict or has_operation(function.code, "STORE_GLOBAL")

    def record_value(self, scope: Scope, value: Any) -> None:
        """Records that `scope` received `value` from a shared fixture."""
        self._fixture_values.setdefault(scope, []).append(value)

    def end_setup(self, scope: Scope) -> None:
        """What the set-up of a test has replaced or cleared does not depend on earlier tests."""
        self.test_function_name = ""
        if not self._writes:
            return
        variables, namespaces = self._collect_variables(scope.functions)
        locations = self._reset_locations[scope] = set()
        for namespace in namespaces & self._assigned_namespaces:
            locations.update((namespace, name) for name in namespace.find_changed_names())
        for _, identity, fingerprint in self._iterate_objects(variables & self._shared_variables, []):
            old = self._baseline.get(identity, fingerprint)
            if fingerprint != old and (fingerprint == self._initial.get(identity) or set(fingerprint).isdisjoint(old)):
                locations.add(identity)

    def _add_to_baseline(self, fingerprints: dict[int, Fingerprint]) -> None:
        for identity, fingerprint in fingerprints.items():
            self._baseline.setdefault(identity, fingerprint)

    def _update_namespace(self, namespace: Namespace) -> dict[int, Fingerprint]:
        name_count = len(namespace.stateful_names)
        fingerprints = namespace.update(self._fingerprinter)
        self._version += len(namespace.stateful_names) - name_count
        return fingerprints

    def _collect_variables(self, functions: set[Function]) -> tuple[set[Variable], set[Namespace]]:
        """Returns the stateful variables that `functions` name, and the namespaces in which they can assign."""
        variables: set[Variable] = set()
        namespaces: set[Namespace] = set()
        for function in tuple(functions):
            references = function.references = function.references or self._index.resolve_references(function)
            if references.version != self._version:
                references.update(self._version)
            variables.update(references.variables)
            namespaces.update(references.assignable)
        return variables, namespaces

    def _iterate_objects(
        self, variables: set[Variable], values: list[Any]
    ) -> Iterator[tuple[Variable | None, int, Fingerprint]]:
        """Yields the root variable, identity and fingerprint of each object that `variables` or `values` reach."""
        roots: list[tuple[Variable | None, Any]] = [(None, value) for value in values]
        roots += [(variable, variable[0].variables.get(variable[1])) for variable in variables]
        for variable, value in roots:
            fingerprints = self._fingerprinter.compute_fingerprints(value)
            if variable is not None and self._reached.get(variable) != fingerprints.keys():
                # Another object can get the identity of one that is no longer reachable.
                for identity in self._reached.get(variable, set()).difference(fingerprints):
                    for table in (self._baseline, self._initial, self._writes):
                        table.pop(identity, None)
                self._reached[variable] = set(fingerprints)
            for identity, fingerprint in fingerprints.items():
                yield variable, identity, fingerprint

    def _report_accesses(self, scope: Scope) -> None:
        variables, namespaces = self._collect_variables(scope.functions)
        for variable, identity, fingerprint in self._iterate_objects(variables, self._fixture_values.pop(scope, [])):
            old = self._baseline.setdefault(identity, fingerprint)
            if old != fingerprint:
                self._baseline[identity] = fingerprint
                self._initial.setdefault(identity, old)
                is_filled = len(fingerprint) > len(old) and set(old) <= set(fingerprint)
                self._report_write(scope, identity, self._find_initializer(scope, variable) if is_filled else None)
            elif identity in self._writes:
                self._report_read(scope, identity, variable)
            if variable is not None and identity in self._writes:
                self._shared_variables.add(variable)
        for variable in variables.intersection(self._writes):
            self._report_read(scope, variable, variable)
        for namespace in namespaces:
            if changed_names := namespace.find_changed_names():
                self._report_assignments(scope, namespace, changed_names)
        self._reset_locations.pop(scope, None)
        scope.functions.clear()

    def _report_assignments(self, scope: Scope, namespace: Namespace, names: list[str]) -> None:
        """Ignores names that no function of `scope` assigns: a test framework sets attributes of test classes."""
        writers = [references for function in tuple(scope.functions) if (references := function.references)]
        writers = [references for references in writers if namespace in references.assignable]
        names = [name for name in names if any(each.uses_reflection or name in each.assigned_names for each in writers)]
        for name in names:
            initializer = self._find_initializer(scope, (namespace, name)) if namespace.is_unset(name) else None
            self._report_write(scope, (namespace, name), initializer)
        self._version += not namespace.stateful_names.issuperset(names)
        namespace.stateful_names.update(names)
        self._assigned_namespaces.add(namespace)
        self._add_to_baseline(self._update_namespace(namespace))

    def _find_initializer(self, scope: Scope, variable: Variable | None) -> Function | None:
        """Returns the only function of `scope` that names `variable`, if all that it ran has a scope of its own."""
        functions = [
            function
            for function in tuple(scope.functions)
            if variable and function.references and variable[1] in function.references.names
            if variable[0] in function.references.readable
        ]
        is_tracked = len(functions) == 1 and functions[0].cache and self._caches.is_tracked(functions[0].cache)
        return functions[0] if is_tracked else None

    def _report_read(self, scope: Scope, location: Location, variable: Variable | None) -> None:
        """A scope that can fill the cache itself uses the initializer's scope, and not the whole of an earlier test."""
        write = self._writes[location]
        if location in self._reset_locations.get(scope, ()):
            return
        if write.initializer is None or write.initializer is not self._find_initializer(scope, variable):
            self._writer.report(scope, "state-read", write.key)

    def _report_write(self, scope: Scope, location: Location, initializer: Function | None) -> None:
        """A write gets a new key, and reads the previous one. Only the writes of one initializer share a key."""
        write = self._writes.get(location)
        if write is None or initializer is None or write.initializer is not initializer:
            if write is not None:
                self._report_read(scope, location, None)
            self._key_count += 1
            write = self._writes[location] = Write(self._key_count, None if write else initializer)
        self._writer.report(scope, "state-write", write.key)
