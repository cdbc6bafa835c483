"""Notes the processes that a unit starts. A Python child keeps a journal of its own."""

from __future__ import annotations

import sys
from os import fsdecode, getcwd
from sys import _getframe

from .journal import Journal, Unit
from .places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UNNAMED_STARTS = ("os.system", "os.exec", "os.spawn", "os.startfile", "os.forkpty")


class Children:
    def __init__(self, journal: Journal, places: Places) -> None:
        self._journal = journal
        self._places = places
        self._started: list[tuple[Unit, Any, tuple[str, ...], str, str]] = []
        self._left_by_tests: list[Any] = []
        self.is_forking_worker = False

    def handlers(self) -> dict[str, Callable[..., None]]:
        return {
            "subprocess.Popen": self._on_popen,
            "os.posix_spawn": self._on_spawn,
            "os.fork": self._on_fork,
            "import": self._on_import,
            **dict.fromkeys(_UNNAMED_STARTS, self._on_unnamed_start),
        }

    def settle(self) -> None:
        """Called as each test ends, and at exit: by then a child has its process id."""
        current = self._journal.current
        if self._left_by_tests:
            # A process that an earlier test left running may have served this one.
            self._journal.note("blind", "a process that an earlier test left running")
        for unit, process, command, folder, library in self._started:
            if pid := vars(process).get("pid"):
                self._journal.note("starts", pid, command, folder, library, unit=unit)
            if unit.kind == "test" and unit is current:
                self._left_by_tests.append(process)
        self._started.clear()
        self._left_by_tests = [process for process in self._left_by_tests if _is_alive(process)]

    def settle_at_exit(self) -> None:
        """A worker gets a new set of children, so only its counter shows that it made any."""
        self.settle()
        process: Any = sys.modules.get("multiprocessing.process")
        if process and process.parent_process() and next(process._process_counter) > 1:
            self._on_unnamed_start()

    def forget(self) -> None:
        """In a fork, the parent's children are none of its own."""
        self._started.clear()
        self._left_by_tests.clear()
        self.is_forking_worker = False

    def _on_popen(self, _program: object, command: Any, folder: Any, _environment: object) -> None:
        frame = _getframe(2)
        caller = self._places.caller(frame)
        # xdist's workers report for themselves.
        if caller.library != "execnet":
            words = [command] if isinstance(command, (str, bytes)) else command
            where = fsdecode(folder) if folder else getcwd()
            started = (frame.f_locals["self"], tuple(map(fsdecode, words)), where, caller.library)
            self._started.append((self._journal.current, *started))

    def _on_spawn(self, *_arguments: object) -> None:
        if _getframe(2).f_globals.get("__name__") != "subprocess":
            self._on_unnamed_start()

    def _on_fork(self) -> None:
        # Only multiprocessing tells which process it started, and how long that lives.
        forker = _getframe(2).f_globals.get("__name__")
        started = getattr(sys.modules.get("multiprocessing.process"), "_children", None)
        is_noted = isinstance(started, _NotingSet)
        self.is_forking_worker = is_noted and forker == "multiprocessing.popen_fork"
        if not self.is_forking_worker:
            self._on_unnamed_start()

    def _on_unnamed_start(self, *_arguments: object) -> None:
        self._journal.note("blind", "a child process")

    def _on_import(self, name: str, *_search: object) -> None:
        # Its spawn and forkserver methods raise no audit event, but every start lands in one set.
        process: Any = sys.modules.get("multiprocessing.process")
        if name.startswith("multiprocessing.popen_") and type(process._children) is set:
            process._children = _NotingSet(process._children, self._on_process)

    def _on_process(self, process: Any) -> None:
        self._journal.note("starts", process.pid or 0, ("multiprocessing",), "", "")
        self._started.append((self._journal.current, process, (), "", ""))


class _NotingSet(set[object]):
    def __init__(self, members: set[object], note: Callable[[object], None]) -> None:
        super().__init__(members)
        self._note = note

    def add(self, member: object) -> None:
        self._note(member)
        super().add(member)


def _is_alive(process: Any) -> bool:
    try:
        if hasattr(process, "poll"):
            return bool(process.pid) and process.poll() is None
        return bool(process.is_alive())
    except Exception:  # noqa: BLE001
        return False
