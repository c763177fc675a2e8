"""Which files and which callers belong to the repository under test."""

from __future__ import annotations

import posix
import posixpath
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

INSTALLED = "/site-packages/"
STANDARD_LIBRARY = posixpath.dirname(posixpath.__file__) + "/"
RECORDER = posixpath.dirname(__file__) + "/"
# File reads and child processes of these modules are not dependencies of a test.
TOOLS = (
    "_pytest.",
    "coverage.",
    "execnet.",
    "hypothesis.",
    "importlib_metadata.",
    "pkg_resources.",
    "pluggy.",
    "pytest_cov.",
    "xdist.",
)
STANDARD_TOOLS = (
    "ctypes.util.",
    "importlib.metadata.",
    "platform.",
    "traceback.",
    "unittest.loader.",
    "uuid.",
    "warnings.",
    "zipimport.",
)


class Project:
    def __init__(self, root: str, packages: list[str]) -> None:
        self._root = root + "/"
        self._roots: tuple[str, ...] = (self._root,)
        # An environment or a whole interpreter may be installed inside the repository.
        prefixes = (f"{sys.prefix}/", f"{sys.base_prefix}/")
        self._environments = tuple(prefix for prefix in prefixes if not self._root.startswith(prefix))
        self._packages = set(packages)
        self._code_paths: dict[str, str | None] = {}
        self._normalize = posixpath.normpath

    def resolve_path(self, name: str) -> str | None:
        """The absolute path of a file in the repository, or of an installed copy of one of its packages."""
        path = self._normalize(name if name.startswith("/") else f"{posix.getcwd()}/{name}")
        if INSTALLED in path:
            package = path.rpartition(INSTALLED)[2].partition("/")[0].removesuffix(".py")
            return path if package in self._packages else None
        return path if (path + "/").startswith(self._roots) and not path.startswith(self._environments) else None

    def resolve_code_path(self, name: str, frame: FrameType) -> str | None:
        if name not in self._code_paths:
            self._code_paths[name] = self._find_code(name, frame.f_globals.get("__file__"))
        return self._code_paths[name]

    def _find_code(self, name: str, module_file: object) -> str | None:
        if name.startswith(("<", RECORDER)):
            return None
        # pytest's cached bytecode keeps the old path after the repository has moved.
        if isinstance(module_file, str) and module_file.rpartition("/")[2] == name.rpartition("/")[2]:
            name = module_file
        path = self.resolve_path(name)
        if path or name.startswith((STANDARD_LIBRARY, *self._environments)) or INSTALLED in name:
            return path
        real = posixpath.realpath(name)
        if not real.startswith(self._root):
            return None
        self._roots += (name.removesuffix(real.removeprefix(self._root)),)
        return real

    def find_library_caller(self, frame: FrameType | None) -> FrameType | None:
        """Returns the nearest frame outside the standard library, unless it belongs to the project or a tool."""
        while frame is not None and is_standard_file(frame.f_code.co_filename):
            frame = frame.f_back
        return frame if frame is not None and self._is_library_frame(frame) else None

    def list_library_frames(self, frame: FrameType | None) -> list[FrameType]:
        """Returns the library frames from `frame` up to the test runner, innermost first."""
        frames = []
        while frame is not None and not is_tool_frame(frame):
            if not is_standard_file(frame.f_code.co_filename) and self._is_library_frame(frame):
                frames.append(frame)
            frame = frame.f_back
        return frames

    def _is_library_frame(self, frame: FrameType) -> bool:
        name = frame.f_code.co_filename
        return name.startswith("/") and not is_tool_frame(frame) and self.resolve_code_path(name, frame) is None

    def get_relative_path(self, path: str) -> str:
        inside = path if path.startswith(self._root) else posixpath.realpath(path)
        return inside.removeprefix(self._root).rpartition(INSTALLED)[2]

    def get_absolute_path(self, path: str) -> str:
        return posixpath.join(self._root, path)


def is_standard_file(file_name: str) -> bool:
    return file_name.startswith((STANDARD_LIBRARY, "<whichtests>", "<frozen ")) and INSTALLED not in file_name


def is_tool_frame(frame: FrameType) -> bool:
    module = f"{frame.f_globals.get('__name__')}."
    return module.startswith(TOOLS) and module != "_pytest.pytester."


def is_called_by_tool(frame: FrameType | None) -> bool:
    """Whether the nearest caller outside the standard library is the test runner or another tool."""
    while frame is not None:
        if not is_standard_file(frame.f_code.co_filename):
            return is_tool_frame(frame)
        if f"{frame.f_globals.get('__name__')}.".startswith(STANDARD_TOOLS):
            return True
        frame = frame.f_back
    return True
