"""Records the installed packages that each scope uses, and the locations in which a module was not found."""

from __future__ import annotations

import posix
import sys

from .patches import copy_function_metadata
from .project import INSTALLED, RECORDER, STANDARD_LIBRARY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .events import EventWriter, Scope
    from .project import Project

read_file = sys.modules["_frozen_importlib_external"].FileLoader.get_data


def find_version_files(path: str) -> list[str]:
    """Returns the RECORD files of the distributions that own the top-level module or package `path`."""
    directory, _, entry = path.rpartition("/")
    try:
        names = [name for name in posix.listdir(directory) if name.endswith(".dist-info")]
        matching = [name for name in names if name.partition("-")[0].lower() == entry.partition(".")[0].lower()]
        records = [f"{directory}/{name}/RECORD" for name in matching or names]
        line_start = f"\n{entry}{',' if '.' in entry else '/'}".encode()
        return records if matching else [path for path in records if line_start in b"\n" + read_file(None, path)]
    except OSError:
        return []


class PackageTracker:
    """Each top-level package has a scope, which uses those of the packages that it imports."""

    def __init__(self, writer: EventWriter, project: Project) -> None:
        self._writer = writer
        self._project = project
        self._package_scopes: dict[str, Scope | None] = {}
        self._lookup_scopes: dict[str, Scope] = {}
        self._unowned_packages: set[str] = set()  # No RECORD lists them, so each module's file is its own version.
        self._patch_file_finder(sys.modules["_frozen_importlib_external"].FileFinder)

    def find_package_scope(self, module_name: object) -> Scope | None:
        """Returns None for the standard library, the project, and a module that is not loaded."""
        name = module_name.partition(".")[0] if isinstance(module_name, str) else ""
        if name not in self._package_scopes and name in sys.modules:
            self._package_scopes[name] = None  # Opening a file can import a codec.
            self._package_scopes[name] = self._create_package_scope(name)
        return self._package_scopes.get(name)

    def find_lookup_scope(self, module_name: str) -> Scope | None:
        return self._lookup_scopes.get(module_name)

    def use_module(self, user: Scope, module_name: str, is_project_module: bool = False) -> None:
        if ("module", module_name) in user.reported:
            return
        top_name = module_name.partition(".")[0]
        package = None if is_project_module else self.find_package_scope(top_name)
        for scope in (package, self._lookup_scopes.get(module_name), self._lookup_scopes.get(top_name)):
            if scope is not None and scope is not user:
                self._writer.use(user, scope)
        if module_name in sys.modules:
            user.reported.add(("module", module_name))
            if package is not None and top_name in self._unowned_packages and (path := get_module_path(module_name)):
                self._writer.report(package, "package", path)

    def record_dependency(self, importer: object, module_name: str) -> None:
        scope = self.find_package_scope(importer)
        if scope is not None:
            self.use_module(scope, module_name)

    def _create_package_scope(self, name: str) -> Scope | None:
        path = get_module_path(name)
        if not path or name == "__main__" or path.startswith(RECORDER) or self._project.resolve_path(path):
            return None
        if path.startswith(STANDARD_LIBRARY) and INSTALLED not in path:
            return None
        scope = self._writer.get_scope(f"the package {name}")
        records = find_version_files(path.removesuffix("/__init__.py"))
        if not records:
            self._unowned_packages.add(name)
        for version_file in records or [path]:
            self._writer.report(scope, "package", version_file)
        return scope

    def _patch_file_finder(self, finder_class: Any) -> None:
        original = finder_class.find_spec

        def find_spec(finder: Any, fullname: str, target: Any = None) -> Any:
            spec = original(finder, fullname, target)
            if spec is None or spec.loader is None:
                self._record_failed_lookup(finder.path, fullname)
            return spec

        finder_class.find_spec = copy_function_metadata(find_spec, original)

    def _record_failed_lookup(self, directory: str, module_name: str) -> None:
        """A module that appears in `directory` later would be imported."""
        project_directory = self._project.resolve_path(directory)
        is_standard = f"{directory}/".startswith(STANDARD_LIBRARY) and INSTALLED not in f"{directory}/"
        if project_directory is None and ("." in module_name or is_standard or RECORDER.startswith(directory)):
            return
        scope = self._lookup_scopes[module_name] = self._writer.get_scope(f"the look-up of the module {module_name}")
        self._writer.use(self._writer.current, scope)
        if project_directory is None:
            self._writer.report(scope, "package", directory)
        else:
            for suffix in (".py", "/__init__.py"):
                self._writer.report(scope, "exists", f"{project_directory}/{module_name.rpartition('.')[2]}{suffix}")


def get_module_path(module_name: str) -> str | None:
    """Returns the file of a loaded module, or the first directory of a namespace package."""
    try:  # Attribute access would run the hooks of a lazy module.
        spec = object.__getattribute__(sys.modules[module_name], "__spec__")
        path = spec.origin or next(iter(spec.submodule_search_locations))
    except (AttributeError, KeyError, StopIteration, TypeError):
        return None
    return path if isinstance(path, str) and path.startswith("/") else None
