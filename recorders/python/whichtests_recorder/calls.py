"""Records which project functions each scope runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .caches import CacheTracker
    from .classes import ClassTracker
    from .events import EventWriter, Scope
    from .imports import ImportTracker
    from .monitoring import MonitoringBackend
    from .profiling import ProfileBackend
    from .project import Project
    from .state import StateTracker

FUNCTION_FLAG = 0x01  # CO_OPTIMIZED, which the code of a module or a class body lacks.
NESTED_FLAG = 0x10
COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")


class Function:
    def __init__(self, code: CodeType, frame: FrameType, number: int, module: Scope | None) -> None:
        self.code = code
        self.name = code.co_name
        self.globals = frame.f_globals
        self.number = number
        self.module = module
        self.cache: Scope | None = None  # The scope of what it computes, if it may cache that.
        self.receiver_class: type | None = None  # Of `self` or `cls` in its first call.
        self.references: Any = None  # Computed by the StateTracker.
        if code.co_argcount and code.co_varnames[0] in ("self", "cls"):
            receiver = frame.f_locals.get(code.co_varnames[0])
            self.receiver_class = receiver if issubclass(type(receiver), type) else type(receiver)
            if "<locals>" in type.__dict__["__qualname__"].__get__(self.receiver_class):
                self.receiver_class = None  # A reference would keep a local class alive.


class CallTracker:
    """A function reports its first call in a scope. Its events are then disabled until the scope changes."""

    def __init__(
        self,
        writer: EventWriter,
        project: Project,
        backend: MonitoringBackend | ProfileBackend,
        imports: ImportTracker,
        caches: CacheTracker,
        classes: ClassTracker,
    ) -> None:
        self.importing: dict[str, tuple[Scope, dict[str, Any]]] = {}  # Running modules and their globals, by file name.
        self.state: StateTracker | None = None  # Only in the test runner.
        self._writer = writer
        self._project = project
        self._backend = backend
        self._imports = imports
        self._caches = caches
        self._classes = classes
        writer.after_switch.append(backend.enable_events)

    def is_project_code(self, code: CodeType, frame: FrameType) -> bool:
        return self._project.resolve_code_path(code.co_filename, frame) is not None

    def register_code(self, code: CodeType, frame: FrameType) -> Callable[[CodeType], bool] | None:
        """Returns the handler for calls of `code`, which returns whether its events can be disabled."""
        path = self._project.resolve_code_path(code.co_filename, frame)
        if path is None or code.co_name in COMPREHENSIONS:
            return None
        if code.co_name == "<module>":
            self._begin_module(code, path, frame.f_globals)
            return None
        if not code.co_flags & FUNCTION_FLAG:
            self._classes.add_class_body(code, path, frame)
            return None
        is_local = code.co_flags & NESTED_FLAG or code.co_name.startswith("<")
        number = self._writer.define_code(path, code.co_firstlineno, "" if is_local else code.co_name)
        function = Function(code, frame, number, self._imports.find_scope(frame.f_globals.get("__name__")))
        is_initializer = self.state is not None and self.state.may_initialize_state(function)
        function.cache = self._caches.create_scope(code, self._project.get_relative_path(path), is_initializer)
        return lambda _code: self._record_call(function)

    def _begin_module(self, code: CodeType, path: str, namespace: dict[str, Any]) -> None:
        name = namespace.get("__name__")
        if isinstance(name, str) and name != "__main__":
            self.importing[code.co_filename] = (self._imports.begin_import(name, path), namespace)
        else:
            self._writer.report(self._writer.current, "load", path)

    def end_module(self, code: CodeType, *_: object) -> None:
        if code.co_filename in self.importing:
            scope, namespace = self.importing.pop(code.co_filename)
            self._classes.end_module(scope, namespace)
            self._writer.leave(scope)
            if self.state is not None:
                self.state.add_module(code, namespace)

    def _record_call(self, function: Function) -> bool:
        writer, caches = self._writer, self._caches
        scope = writer.current
        if self.state is not None:
            scope.functions.add(function)
            if function.name == self.state.test_function_name:
                self.state.end_setup(scope)
        writer.record_hit(scope, function.number)
        if function.module is not None and function.module not in scope.reported:
            writer.use(scope, function.module)
        if function.cache is None and not caches.active_threads:
            return True
        is_tracked = function.cache is not None and caches.record_call(function.cache)
        for cache in caches.find_active_scopes():
            writer.record_hit(cache, function.number)
            for shared in filter(None, (function.module, function.cache)):
                writer.use(cache, shared)
        if is_tracked:
            self._backend.enable_events()
        return not is_tracked
