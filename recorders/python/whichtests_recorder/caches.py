"""A function that caches its result runs once, and counts for every test that gets the result later."""

from __future__ import annotations

import _thread
import sys

from .patches import copy_function_metadata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .events import EventWriter, Scope
    from .patches import ModulePatcher

# Each call of a cache can take another path. Past this many in one test, only functions new to the test are recorded.
MAX_TRACKED_CALLS = 8


class CacheTracker:
    def __init__(self, writer: EventWriter, patcher: ModulePatcher) -> None:
        self.call_counts: dict[Scope, int] = {}  # In the current test.
        self.active_threads: set[int] = set()  # Those that may be inside a caching function.
        self._writer = writer
        self._scopes: dict[tuple[str, int], Scope] = {}
        self._call_filters: dict[tuple[str, int], Callable[[FrameType], bool]] = {}
        self._memoized: dict[tuple[str, int], Any] = {}
        self._hit_counts: dict[tuple[str, int], int] = {}
        patcher.add_patch("functools", self._patch_functools)
        writer.before_switch.append(self._credit_cache_hits)

    def create_scope(self, code: CodeType, path: str, is_initializer: bool) -> Scope | None:
        """Returns the scope of what `code` computes, or None if it is neither memoized nor `is_initializer`."""
        key = (code.co_filename, code.co_firstlineno)
        if key in self._memoized:
            self._hit_counts[key] = 0
        elif not is_initializer:
            return None
        self._scopes[key] = self._writer.get_scope(
            f"the value that {code.co_name} keeps ({path}:{code.co_firstlineno})"
        )
        return self._scopes[key]

    def begin_test(self) -> None:
        self.call_counts.clear()
        self.active_threads.clear()

    def record_call(self, cache: Scope) -> bool:
        """Returns is_tracked(cache) after counting the call."""
        self.call_counts[cache] = self.call_counts.get(cache, 0) + 1
        self.active_threads.add(_thread.get_ident())
        self._writer.use(self._writer.current, cache)
        return self.is_tracked(cache)

    def add_running_cache(self, code: CodeType, cache: Scope, is_same_call: Callable[[FrameType], bool]) -> None:
        """From now on, what runs below a frame of `code` that satisfies `is_same_call` also counts for `cache`."""
        self._scopes[code.co_filename, code.co_firstlineno] = cache
        self._call_filters[code.co_filename, code.co_firstlineno] = is_same_call
        self.active_threads.add(_thread.get_ident())

    def is_tracked(self, cache: Scope) -> bool:
        """Whether the scope `cache` has received all that its function ran in the current test."""
        return self.call_counts.get(cache, 0) <= MAX_TRACKED_CALLS

    def find_active_scopes(self) -> list[Scope]:
        """Returns the scopes of the caching functions that are on the stack."""
        if _thread.get_ident() not in self.active_threads:
            return []
        scopes = []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_globals.get("__package__") != "pluggy":
            code = frame.f_code
            key = (code.co_filename, code.co_firstlineno)
            scope = self._scopes.get(key)
            if scope is not None and (key not in self._call_filters or self._call_filters[key](frame)):
                scopes.append(scope)
            frame = frame.f_back
        if not scopes and all(map(self.is_tracked, tuple(self.call_counts))):
            self.active_threads.discard(_thread.get_ident())
        return scopes

    def _patch_functools(self, functools: Any) -> None:
        original = functools.update_wrapper
        cache_wrapper_type = functools._lru_cache_wrapper

        def update_wrapper(wrapper: Any, wrapped: Any, *arguments: Any, **keywords: Any) -> Any:
            if type(wrapper) is cache_wrapper_type:
                self._add_memoized(wrapper, wrapped)
            return original(wrapper, wrapped, *arguments, **keywords)

        functools.update_wrapper = copy_function_metadata(update_wrapper, original)

    def _add_memoized(self, wrapper: Any, function: Any) -> None:
        while type(function) is type(copy_function_metadata):
            self._memoized[function.__code__.co_filename, function.__code__.co_firstlineno] = wrapper
            function = getattr(function, "__wrapped__", None)

    def _credit_cache_hits(self) -> None:
        """lru_cache runs no Python code on a hit, so only its counter shows the call."""
        for key, previous_hits in list(self._hit_counts.items()):
            hits = self._hit_counts[key] = self._memoized[key].cache_info().hits
            if hits != previous_hits:
                for scope in (self._writer.current, *self.call_counts):
                    self._writer.use(scope, self._scopes[key])
