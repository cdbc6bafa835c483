"""Gives each top-level statement of a running module a unit of its own."""

from __future__ import annotations

from sys import _getframe

from .journal import Journal, Unit
from .places import Places


class ModuleRuns:
    def __init__(self, journal: Journal, places: Places) -> None:
        self._journal = journal
        self._places = places
        self._running: dict[int, list[Unit]] = {}

    def begin(self, first_place: int, depth: int = 1) -> None:
        frame = _getframe(depth)
        imported = getattr(frame.f_globals.get("__spec__"), "_initializing", False)
        caller = self._places.caller(frame.f_back)
        path = self._places.source(frame.f_code.co_filename) or ""
        # runpy, reload and hand-made loaders hand the whole module to their caller.
        self._journal.note("loads" if imported or caller.is_test_tool else "holds", path)
        if caller.how_it_holds(path) == "lends":
            self._journal.note("lends", path)
        self._journal.write("module", str(frame.f_globals.get("__name__")), path)
        unit = self._journal.enter(Unit("statement", first_place))
        self._running.setdefault(first_place, []).append(unit)

    def step(self, first_place: int, line: int) -> None:
        if units := self._running.get(first_place):
            self._journal.leave(units[-1])
            units[-1] = self._journal.enter(Unit("statement", first_place + line))

    def succeed(self, first_place: int) -> None:
        self._journal.write("loaded", first_place)

    def end(self, first_place: int) -> None:
        if units := self._running.get(first_place):
            self._journal.leave(units.pop())
