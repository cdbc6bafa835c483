"""Starts this process's one recorder, if the environment asks for a recording."""

from __future__ import annotations

import atexit
import os
import sys

# Bound now, because tests replace the originals with mocks.
from os import getpid, sep, urandom

from .accesses import Accesses
from .children import Children
from .journal import Journal
from .module_run import ModuleRuns
from .places import Places, filename_of

_recorder: Recorder | None = None


class Recorder:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "settings"), encoding="utf-8", newline="") as settings:
            self.project_root, root, bytecode_cache, *installed_copies = settings.read().split("\0")
        self._folder = folder
        self.journal = Journal(self._journal_path())
        self.places = Places(root, tuple(installed_copies))
        self.children = Children(self.journal, self.places)
        self._accesses = Accesses(self.journal, self.places, self.children)
        self._finished = False

        modules = ModuleRuns(self.journal, self.places)
        if sys.version_info >= (3, 12):
            from .monitor import stop_watching, watch_lines

            watch_lines(self.journal, self.places, modules)
            atexit.register(stop_watching)
        else:
            from .probes import Prober

            self.prober = Prober(self.journal, self.places, modules, bytecode_cache)
            self.prober.install()
        self._accesses.install()
        atexit.register(self.finish)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._enter_fork)

    def _journal_path(self) -> str:
        return f"{self._folder}{sep}{getpid()}-{urandom(4).hex()}.jsonl"

    def _enter_fork(self) -> None:
        is_worker = self.children.is_forking_worker and not self._finished
        self.children.forget()
        if not is_worker:
            self.journal.abandon()
            return
        self.journal.restart(self._journal_path())
        pid, exit_at_once = getpid(), os._exit

        # A worker ends without running its exit handlers.
        def finish_and_exit(status: int) -> None:
            try:
                if getpid() == pid:
                    self.children.settle_at_exit()
                    self.journal.finish()
            finally:
                exit_at_once(status)

        os._exit = finish_and_exit  # type: ignore[assignment]

    def finish(self) -> None:
        if self._finished:
            return
        self._finished = True
        self.children.settle_at_exit()
        self._accesses.stop()
        outside = []
        for name, module in list(sys.modules.items()):
            filename = filename_of(module)
            path = filename and self.places.source(filename)
            if not path:
                outside += [str(name)] if filename else []
                continue
            self.journal.write("module", str(name), path)
            if not self.journal.knows(path):
                # Compiled, loaded before the recorder, or by a loader that it does not know.
                self.journal.note("runs", path, unit=self.journal.session)
        self.journal.write("outside", outside)
        self.journal.finish()


def recorder() -> Recorder | None:
    global _recorder
    folder = os.environ.get("TESTS_DIET_RECORDING")
    if _recorder is None and folder and os.path.isdir(folder):
        _recorder = Recorder(folder)
    return _recorder
