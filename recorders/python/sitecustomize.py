"""Python imports this at start-up from PYTHONPATH. It starts the recorder, then imports the user's sitecustomize."""

import _imp
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


def hide_file_name(code: "CodeType") -> None:
    """Coverage tools and debuggers ignore code whose file name starts with an angle bracket."""
    vars(_imp)["_fix_co_filename"](code, "<whichtests>/" + os.path.basename(code.co_filename))


class RecorderLoader:
    def __init__(self, name: str, path: str) -> None:
        self._source_loader = machinery.SourceFileLoader(name, path)

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        # The bytecode is outside the work tree, and saves each child process the compilation.
        original_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, False
        code = self._source_loader.get_code(self._source_loader.name)
        sys.dont_write_bytecode = original_setting
        hide_file_name(code)
        exec(code, vars(module))


if sys.version_info >= (3, 9) and os.environ.get("WHICHTESTS_EVENTS"):  # noqa: UP036 (any Python may get here)
    hide_file_name(sys._getframe().f_code)
    machinery = sys.modules["_frozen_importlib_external"]
    for directory in (os.path.dirname(__file__), os.path.join(os.path.dirname(__file__), "whichtests_recorder")):
        sys.path_importer_cache[directory] = machinery.FileFinder(directory, (RecorderLoader, [".py"]))
    import whichtests_recorder

    whichtests_recorder.start()

sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this_module)
