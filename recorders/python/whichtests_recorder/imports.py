"""An import runs once, and counts for every scope that imports the module then or later."""

from __future__ import annotations

import builtins
import sys

from .patches import copy_function_metadata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import ModuleType
    from typing import Any

    from .classes import ClassTracker
    from .events import EventWriter, Scope
    from .libraries import LibraryCacheTracker
    from .packages import PackageTracker
    from .patches import ModulePatcher
    from .project import Project


class ImportTracker:
    def __init__(
        self,
        writer: EventWriter,
        project: Project,
        patcher: ModulePatcher,
        packages: PackageTracker,
        libraries: LibraryCacheTracker,
        classes: ClassTracker,
    ) -> None:
        self._writer = writer
        self._project = project
        self._patcher = patcher
        self._packages = packages
        self._libraries = libraries
        self._classes = classes
        self._scopes: dict[str, Scope] = {}  # Of project modules, by name.
        self._star_imports: dict[object, list[str]] = {}  # The modules of `from MODULE import *`, by importer.
        bootstrap: Any = sys.modules["_frozen_importlib"]
        builtins.__import__ = self._wrap_import(builtins.__import__)
        bootstrap._gcd_import = self._wrap_import(bootstrap._gcd_import)  # importlib.import_module() calls it.
        if hasattr(sys, "set_lazy_imports_filter"):
            self._watch_lazy_imports(vars(sys))

    def begin_import(self, module_name: str, path: str) -> Scope:
        """Enters the scope of a project module whose code is about to run."""
        writer, relative_path = self._writer, self._project.get_relative_path(path)
        scope = self._scopes[module_name] = writer.get_scope(f"the import of {relative_path}")
        scope.type_scope = writer.get_scope(f"the types of {relative_path}")
        scope.type_scope.is_type_scope = True
        self._classes.begin_module(scope, path)
        writer.use(writer.current, scope)
        writer.enter(scope)
        writer.report(scope, "load", path)
        self.use_module(scope, module_name.rpartition(".")[0])
        return scope

    def find_scope(self, module_name: object) -> Scope | None:
        return self._scopes.get(module_name) if isinstance(module_name, str) else None

    def use_module(self, user: Scope, module_name: str, members: Sequence[str] | None = None) -> None:
        scope = self._scopes.get(module_name)
        self._packages.use_module(user, module_name, is_project_module=scope is not None)
        if scope is not None:
            self._writer.use(user, scope)
        # A namespace package has no code, and so no scope.
        if scope is not None or (members and not getattr(sys.modules.get(module_name), "__file__", None)):
            for member in members or ():
                if f"{module_name}.{member}" in sys.modules:
                    self.use_module(user, f"{module_name}.{member}")

    def _record_statement(self, name: str, namespace: Any, local_namespace: Any, members: Any) -> None:
        """Records an import statement, or the resolution of a lazy import, in the module of `namespace`."""
        importer = namespace.get("__name__")
        self.use_module(self._writer.current, name, members)
        importer_scope = self.find_scope(importer)
        if importer_scope is None:
            self._packages.record_dependency(importer, name)
        elif namespace is local_namespace:  # A lazy import is resolved once, by its first user.
            self.use_module(importer_scope, name, members)
            if members == ("*",) and name in self._scopes:
                self._star_imports.setdefault(importer, []).append(name)

    def _record_dynamic_import(self, name: str, members: Any) -> None:
        """Records an import by a computed name. A library that imports a project module inspects and caches it."""
        self.use_module(self._writer.current, name, members)
        frame = self._project.find_library_caller(sys._getframe(1))
        if frame is None:
            return
        self._packages.record_dependency(frame.f_globals.get("__name__"), name)
        scope = self._scopes.get(name)
        if scope is not None:
            self._report_inspected(name)
        if dependency := scope or self._packages.find_lookup_scope(name):
            self._libraries.record_import(dependency, frame)

    def _report_inspected(self, name: str) -> None:
        self._classes.report_inspected_module(self._scopes[name])
        for exporter in self._star_imports.pop(name, ()):
            self._report_inspected(exporter)

    def _record_import(self, name: str, module: ModuleType | None, arguments: Any, keywords: Any) -> None:
        """`module` is None if the import failed."""
        is_statement = len(arguments) == 4 and type(arguments[0]) is dict and "__name__" in arguments[0]
        if is_statement and arguments[3]:
            package = str(arguments[0].get("__package__")).rsplit(".", arguments[3] - 1)[0]
            name = f"{package}.{name}" if name else package
        elif not is_statement and name not in sys.modules:
            name = getattr(module, "__name__", name)
        if is_statement:
            self._record_statement(name, *arguments[:3])
        else:
            self._record_dynamic_import(name, keywords.get("fromlist") or (arguments[2:] or [None])[0])

    def _watch_lazy_imports(self, sys_members: dict[str, Any]) -> None:
        """A lazy import of a loaded module never calls __import__, so only the filter observes it."""
        set_filter, get_filter = sys_members["set_lazy_imports_filter"], sys_members["get_lazy_imports_filter"]
        user_filters = [get_filter()]

        def filter_import(importer: str, name: str, members: Sequence[str] | None) -> Any:
            if importer in self._scopes:
                self.use_module(self._scopes[importer], name, members)
            else:
                self._packages.record_dependency(importer, name)
            return user_filters[0] is None or user_filters[0](importer, name, members)

        def set_user_filter(filter: Any) -> None:
            set_filter(filter)  # Validates it.
            set_filter(filter_import)
            user_filters[0] = filter

        set_filter(filter_import)
        sys_members["set_lazy_imports_filter"] = copy_function_metadata(set_user_filter, set_filter)
        sys_members["get_lazy_imports_filter"] = copy_function_metadata(lambda: user_filters[0], get_filter)

    def _wrap_import(self, original: Callable[..., ModuleType]) -> Any:
        def import_module(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
            module_count = len(sys.modules)
            try:
                module = original(name, *arguments, **keywords)
            except BaseException as error:
                error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                if isinstance(error, ImportError):
                    self._record_import(name, None, arguments, keywords)
                raise
            if len(sys.modules) != module_count:
                self._patcher.apply_patches()
            self._record_import(name, module, arguments, keywords)
            return module

        # Warnings skip the frames of this file name when they look for the importer.
        import_module.__code__ = import_module.__code__.replace(co_filename="<frozen importlib._bootstrap>")
        return copy_function_metadata(import_module, original)
