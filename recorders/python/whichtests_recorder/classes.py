"""Records the project classes whose declarations library code reads.

A library reads a class when it is defined or registered, and works from derived data afterwards. So such a class
counts for every test that reaches its module, through the module's type scope (see EventWriter.use).
"""

from __future__ import annotations

import sys

from .packages import get_module_path
from .project import INSTALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    from .events import EventWriter, Scope
    from .libraries import LibraryCacheTracker
    from .project import Project

# Bases and metaclasses from these modules call no hooks other than special methods.
PASSIVE_MODULES = ("builtins", "abc", "typing", "collections.abc")


class Module:
    def __init__(self, path: str) -> None:
        self.path = path
        self.classes: dict[str, list[int]] = {}  # The code numbers of a top-level class and its nested ones, by name.
        self.last_class = ""


class ClassTracker:
    def __init__(self, writer: EventWriter, project: Project, libraries: LibraryCacheTracker) -> None:
        self._writer = writer
        self._project = project
        self._libraries = libraries
        self._modules: dict[Scope, Module] = {}  # By import scope.

    def begin_module(self, scope: Scope, path: str) -> None:
        self._modules[scope] = Module(path)

    def add_class_body(self, code: CodeType, path: str, frame: FrameType) -> None:
        module, parent = self._modules.get(self._writer.current), frame.f_back
        if module is None or module.path != path or parent is None:
            return
        if parent.f_code.co_name.startswith("<generic parameters"):
            parent = parent.f_back or parent
        if parent.f_code.co_name == "<module>":
            module.last_class = code.co_name
        number = self._writer.define_code(path, code.co_firstlineno, code.co_name)
        module.classes.setdefault(module.last_class, []).append(number)

    def end_module(self, scope: Scope, namespace: dict[str, Any]) -> None:
        module, type_scope = self._modules[scope], scope.type_scope or scope
        for name in list(module.classes):
            value = namespace.get(name)
            if not issubclass(type(value), type):  # A decorator has replaced it.
                self._report_types(type_scope, module.classes.pop(name))
                continue
            foreign_modules = self._find_foreign_modules(value)
            if "unittest.case" in foreign_modules:
                del module.classes[name]
            elif foreign_modules or any(map(is_generated_member, vars(value))):
                self._report_types(type_scope, module.classes.pop(name))
                # A test may reach a class from start-up through the library's registry alone.
                for path in filter(None, map(get_module_path, foreign_modules if self._writer.is_starting() else ())):
                    if INSTALLED in path:
                        self._libraries.watch_location(path.rpartition("/")[0], type_scope)

    def report_inspected_module(self, scope: Scope) -> None:
        """Library code has imported the module of `scope` by name, and may read any of its variables and classes."""
        module = self._modules[scope]
        if "inspected" not in scope.reported:
            scope.reported.add("inspected")
            self._report_types(scope, [self._writer.define_code(module.path, 0, "<module>")])
            for numbers in module.classes.values():
                self._report_types(scope.type_scope or scope, numbers)

    def _report_types(self, scope: Scope, numbers: list[int]) -> None:
        self._writer.emit("type", scope.label, *map(str, numbers))

    def _find_foreign_modules(self, project_class: Any) -> set[str]:
        """Returns the modules outside the project that define a base or the metaclass of `project_class`."""
        names = {str(vars(base).get("__module__", "builtins")) for base in project_class.__mro__}
        names.update(str(vars(base).get("__module__", "builtins")) for base in type(project_class).__mro__)
        return {
            name
            for name in names.difference(PASSIVE_MODULES)
            if name in sys.modules and not self._project.resolve_path(get_module_path(name) or "/")
        }


def is_generated_member(name: object) -> bool:
    """Whether `name` shows that a decorator or metaclass, such as that of a dataclass, has collected the fields."""
    return name in ("__match_args__", "__dataclass_fields__", "__attrs_attrs__", "_fields")
