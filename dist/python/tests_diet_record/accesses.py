"""Notes the files, modules and programs that the running unit reaches for."""

from __future__ import annotations

import os
import sys
from importlib import _bootstrap
from os import O_CREAT, O_TRUNC, O_WRONLY, fsdecode
from sys import _getframe

from .journal import Journal
from .places import Places, filename_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .children import Children

_IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata", "zipimport")
_GENERATE_METHODS = frozenset(("dataclasses", "collections"))
_PROBING = [(os, "stat"), (os, "lstat"), (os, "access")]
if sys.platform == "win32":
    _PROBING += [(os.path, name) for name in ("exists", "lexists", "isfile", "isdir")]


class Accesses:
    def __init__(self, journal: Journal, places: Places, children: Children) -> None:
        self._journal = journal
        self._places = places
        self._written: set[str] = set()
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "os.listdir": lambda path: self._touch("lists", path or "."),
            "os.scandir": lambda path: self._touch("lists", path or "."),
            "sqlite3.connect": lambda path: self._touch("reads", path),
            "ctypes.dlopen": lambda path: self._touch("reads", path),
            "exec": self._on_exec,
            "pickle.find_class": self._on_unpickle,
            **children.handlers(),
        }

    def install(self) -> None:
        handlers = self._handlers

        def on_audit(event: str, arguments: tuple[object, ...]) -> None:
            if event in handlers:
                try:
                    handlers[event](*arguments)
                except Exception:  # noqa: BLE001, S110
                    # Whatever a test has mocked or broken, its own call must go on.
                    pass

        sys.addaudithook(on_audit)
        for owner, name in _PROBING:
            setattr(owner, name, _Probing(getattr(owner, name), self._on_probe))
        sys.meta_path.append(self)
        self._watch_computed_imports()

    def stop(self) -> None:
        self._handlers.clear()

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> None:
        """As the last finder, it is asked only for what no other could find."""
        self._journal.note("misses", name)

    def _on_open(self, path: object, mode: str | None, flags: int) -> None:
        if not flags & (O_WRONLY | O_TRUNC):
            self._touch("reads", path)
        elif flags & O_CREAT and flags & O_TRUNC and (inside := self._inside(path)):
            self._written.add(inside)

    def _on_probe(self, path: object) -> None:
        if self._handlers:
            self._touch("probes", path)

    def _on_exec(self, code: Any) -> None:
        path = self._places.source(code.co_filename)
        # Code that the line recorder will not see counts as one read of its whole file.
        monitored = sys.version_info >= (3, 12) and code.co_filename.endswith(".py")
        if path and not monitored and not self._journal.knows(path):
            self._journal.note("runs", path)
        if code.co_filename.endswith(".py") or code.co_filename.startswith("<frozen"):
            return
        # Code that is made of text, as a doctest is, shows in no line which names it uses.
        caller = self._places.caller(_getframe(1))
        is_wanted = caller.frame or self._journal.current.kind in ("test", "fixture")
        if is_wanted and _GENERATE_METHODS.isdisjoint(caller.via):
            self._journal.note("names", tuple(_names_in(code)))

    def _on_unpickle(self, module: str, _name: str) -> None:
        filename = filename_of(sys.modules.get(module))
        if filename and (path := self._places.source(filename)):
            self._journal.note("holds", path)

    def _inside(self, path: Any) -> str | None:
        return None if path is None or type(path) is int else self._places.inside(fsdecode(path))

    def _touch(self, kind: str, given: object) -> None:
        path = self._inside(given)
        if path is None or path in self._written or "__pycache__" in path:
            return
        caller = self._places.caller(_getframe(1))
        importing = any(module.startswith(_IMPORT_SYSTEM) for module in caller.via)
        if caller.is_test_tool or (importing and (kind != "reads" or path.endswith(".py"))):
            return
        # Once linecache holds a file's text, it only checks that the file is still the same.
        if kind == "probes" and "linecache" in caller.via:
            kind = "reads"
        if kind != "reads":
            self._journal.note(kind, path)
            return
        if "linecache" in caller.via and ("traceback" in caller.via or "warnings" in caller.via):
            self._journal.note(kind, path, "", "", "traceback")
            return
        code = caller.frame.f_code if caller.frame else None
        source, function = (
            (self._places.source(code.co_filename), code.co_name) if code else ("", "")
        )
        self._journal.note(kind, path, source or "", function, caller.library)

    def _watch_computed_imports(self) -> None:
        bootstrap: Any = _bootstrap
        import_by_name = bootstrap._gcd_import

        def noting_import(name: str, package: str | None = None, level: int = 0) -> object:
            module = import_by_name(name, package, level)
            if (filename := filename_of(module)) and (path := self._places.source(filename)):
                kind = self._places.caller(_getframe(1)).how_it_holds(path)
                if kind:
                    self._journal.note(kind, path)
            return module

        # Under this name, tracebacks and warnings skip the frame as they do its neighbours.
        noting_import.__code__ = noting_import.__code__.replace(
            co_filename=import_by_name.__code__.co_filename
        )
        bootstrap._gcd_import = noting_import


def _names_in(code: Any) -> set[str]:
    names = {part for name in code.co_names for part in name.split(".")}
    for constant in code.co_consts:
        if type(constant) is type(code):
            names |= _names_in(constant)
    return names


class _Probing:
    """Stands in for a built-in. Unlike a function, it does not bind when a class stores it."""

    def __init__(self, original: Any, note: Callable[[object], None]) -> None:
        self.__wrapped__ = original
        self.__name__ = self.__qualname__ = original.__name__
        self.__doc__ = original.__doc__
        self._note = note
        for name in ("dir_fd", "fd", "follow_symlinks", "effective_ids"):
            if original in (supported := getattr(os, f"supports_{name}")):
                supported.add(self)

    def __call__(self, /, *arguments: object, **options: object) -> object:
        try:
            self._note(arguments[0] if arguments else options.get("path"))
        except Exception:  # noqa: BLE001, S110
            pass
        return self.__wrapped__(*arguments, **options)

    def __reduce__(self) -> Any:
        return getattr, (self.__wrapped__, "__call__")
