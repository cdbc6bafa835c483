"""Sees the lines that run, on Python 3.10 and 3.11, by compiling the project with probes.

A trace function would be slower and would displace coverage.py's.
"""

from __future__ import annotations

import marshal
import os
import sys
from _ast import PyCF_ONLY_AST
from _imp import source_hash
from importlib.machinery import SourceFileLoader
from io import FileIO

from .journal import Journal
from .module_run import ModuleRuns
from .places import Places
from .probe_tree import add_probes, bind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ast import Module
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    Rewrite = Callable[[Module, bytes], None]

# It compiles functions from their bytecode, and would choke on a probe.
_READS_BYTECODE = b"numba"
_PROBES_VERSION = 2


class Prober:
    def __init__(self, journal: Journal, places: Places, modules: ModuleRuns, cache: str) -> None:
        self._journal = journal
        self._places = places
        self._modules = modules
        self._cache = cache

    def install(self) -> None:
        get_code, source_to_code = SourceFileLoader.get_code, SourceFileLoader.source_to_code

        def get_probed_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            # A subclass with a compiler of its own, as type checkers have, keeps it.
            plain = type(loader).source_to_code is source_to_code
            return (plain and self.code_of(loader.get_filename(name))) or get_code(loader, name)

        SourceFileLoader.get_code = get_probed_code  # type: ignore[method-assign, assignment]

    def code_of(
        self, filename: str, flavour: str = "", rewrite: Rewrite | None = None
    ) -> CodeType | None:
        """None if the file is left as it is. `flavour` tells one rewrite from another."""
        path = self._places.source(filename)
        if path is None or not path.endswith(".py"):
            return None
        try:
            with FileIO(path) as file:
                source = file.readall()
            if _READS_BYTECODE in source:
                return None
            code = self._compile(filename, source, flavour, rewrite)
        except (OSError, SyntaxError, ValueError, RecursionError):
            # The usual loader then raises it, with the usual traceback.
            return None
        first_place = self._journal.first_places[filename] = self._journal.first_place(path)
        return bind(code, first_place, self._journal.hits, self._modules)

    def _compile(
        self, filename: str, source: bytes, flavour: str, rewrite: Rewrite | None
    ) -> CodeType:
        """Probed bytecode has a cache of its own, where a plain run never looks."""
        name = ascii((_PROBES_VERSION, filename, flavour, sys.version, sys.flags.optimize)).encode()
        cached = os.path.join(self._cache, source_hash(0, name).hex())
        stamp = source_hash(0, source)
        try:
            with FileIO(cached) as file:
                if file.read(len(stamp)) == stamp:
                    stored: CodeType = marshal.loads(file.readall())
                    return stored
        except (OSError, EOFError, ValueError):
            pass

        tree: Any = compile(source, filename, "exec", PyCF_ONLY_AST, dont_inherit=True)
        if rewrite:
            rewrite(tree, source)
        add_probes(tree)
        code: CodeType = compile(tree, filename, "exec", dont_inherit=True)
        try:
            with FileIO(draft := f"{cached}.{os.getpid()}", "w") as file:
                file.write(stamp + marshal.dumps(code))
            os.replace(draft, cached)
        except OSError:
            pass
        return code
