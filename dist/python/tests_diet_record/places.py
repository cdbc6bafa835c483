"""Says whether a path, or the code that asked for it, belongs to the project."""

from __future__ import annotations

import os
import sys

# Bound now, because tests replace the originals with mocks.
from os import getcwd, sep
from os.path import isabs, normpath, realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + sep
_RECORDER = os.path.dirname(__file__) + sep
_INSTALLED = (f"{sep}site-packages{sep}", f"{sep}dist-packages{sep}")
_OBSERVER = "tests_diet_record.accesses"
# What they read serves their own ends. hypothesis, for one, scans every module for constants.
_TEST_TOOLS = (
    "hypothesis",
    "_pytest",
    "pytest",
    "iniconfig",
    "pluggy",
    "xdist",
    "execnet",
    "coverage",
    "pytest_cov",
)
# These parts of pytest read files for whoever calls them, as the standard library does.
_FILE_HELPERS = ("_pytest._py.", "_pytest.legacypath", "_pytest.pytester", "py._")


class Caller:
    """Who asked: the nearest code outside the standard library."""

    __slots__ = ("frame", "function", "library", "via")

    def __init__(self) -> None:
        self.frame: FrameType | None = None
        self.library = ""
        self.function = ""
        self.via: list[str] = []

    @property
    def is_test_tool(self) -> bool:
        return self.library in _TEST_TOOLS or self.library.startswith("tests_diet_")

    def how_it_holds(self, path: str) -> str | None:
        """What to note of a module that this caller imported by a computed name."""
        # A patch names its target in a string, which says more than the import does.
        is_patch = "unittest.mock" in self.via or self.library == "mock"
        # Django takes only the folder of an installed app's package, none of its names.
        is_package = path.endswith("__init__.py") and not path.endswith(
            f"{sep}apps{sep}__init__.py"
        )
        is_app = is_package and self.function == "django.apps.config.create"
        # An import hook only passes the module on.
        is_hook = self.function.endswith(".exec_module")
        if self.is_test_tool or is_patch or is_app or is_hook:
            return None
        return "lends" if self.library else "holds"


class Places:
    def __init__(self, root: str, installed_copies: tuple[str, ...]) -> None:
        self._root = os.path.join(root, "")
        self._installed_copies = installed_copies
        self._sources: dict[str, str | None] = {}
        prefixes = {os.path.join(p, "") for p in (sys.prefix, sys.base_prefix)}
        self._foreign = (_RECORDER, *(p for p in prefixes if not self._root.startswith(p)))

    def inside(self, path: str) -> str | None:
        """The absolute path, if it is the project's."""
        if not isabs(path):
            path = getcwd() + sep + path
        path = normpath(path)
        if path.startswith(self._installed_copies):
            return path
        if not (path + sep).startswith(self._root) or path.startswith(self._foreign):
            return None
        below = path[len(self._root) - 1 :]
        return None if _INSTALLED[0] in below or _INSTALLED[1] in below else path

    def source(self, filename: str) -> str | None:
        """The project's file that a code object's name stands for."""
        try:
            return self._sources[filename]
        except KeyError:
            generated = filename.startswith("<") or _is_standard(filename)
            # Set first, because resolving links probes the disk, which asks here again.
            self._sources[filename] = None
            if not generated:
                self._sources[filename] = self.inside(realpath(filename))
            return self._sources[filename]

    def caller(self, frame: FrameType | None) -> Caller:
        caller = Caller()
        while frame is not None:
            filename = frame.f_code.co_filename
            if self.source(filename):
                caller.frame = frame
                break
            module = str(frame.f_globals.get("__name__"))
            if (
                filename.startswith("<")
                or _is_standard(filename)
                or module.startswith(_FILE_HELPERS)
            ):
                caller.via.append(module)
            elif module != _OBSERVER:
                caller.library = module.partition(".")[0]
                caller.function = f"{module}.{frame.f_code.co_name}"
                break
            frame = frame.f_back
        return caller


def _is_standard(filename: str) -> bool:
    return filename.startswith(_STANDARD_LIBRARY) and _INSTALLED[0] not in filename


def filename_of(module: object) -> str | None:
    try:
        # Not getattr: lazy modules would load, and proxies would run code.
        filename = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return None
    return filename if isinstance(filename, str) else None
