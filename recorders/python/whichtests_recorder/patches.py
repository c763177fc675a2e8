"""Helpers for replacing functions of the standard library, and for avoiding their cost."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


# id() raises an audit event, which makes it several times slower.
get_identity: Callable[[Any], int] = object.__hash__


def copy_function_metadata(wrapper: Any, original: Any) -> Any:
    """Copies the name and docstring of `original` to `wrapper`, and returns `wrapper`."""
    for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(wrapper, attribute, getattr(original, attribute))
    wrapper.__wrapped__ = original
    return wrapper


class ModulePatcher:
    def __init__(self) -> None:
        self._pending: dict[str, Callable[[Any], None]] = {}

    def add_patch(self, module_name: str, apply: Callable[[Any], None]) -> None:
        """Calls `apply` with the module once the program has imported it."""
        self._pending[module_name] = apply
        self.apply_patches()

    def apply_patches(self) -> None:
        for name in [name for name in self._pending if name in sys.modules]:
            module = sys.modules[name]
            if module is not None and not getattr(module.__spec__, "_initializing", False):
                self._pending.pop(name, lambda _: None)(module)
