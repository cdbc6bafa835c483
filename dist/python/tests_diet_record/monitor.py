"""Sees the lines that run, on Python 3.12 and later, through sys.monitoring."""

from __future__ import annotations

import sys
from sys import _getframe

from .journal import Journal
from .module_run import ModuleRuns
from .places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# The ids that no debugger, coverage tool, profiler or optimizer has a claim on.
_TOOL_IDS = (4, 3)
_FUNCTION = 0x1  # inspect.CO_OPTIMIZED


def watch_lines(journal: Journal, places: Places, modules: ModuleRuns) -> None:
    assert sys.version_info >= (3, 12)
    monitoring = sys.monitoring
    events, disable = monitoring.events, monitoring.DISABLE
    set_local_events, line_event = monitoring.set_local_events, events.LINE
    tool = next(number for number in _TOOL_IDS if monitoring.get_tool(number) is None)
    hits, first_places, note_call = journal.hits, journal.first_places, journal.note_call
    entries: set[int] = set()
    spent: list[CodeType] = []
    spend = spent.append

    def on_start(code: CodeType, offset: int) -> object:
        filename = code.co_filename
        if filename not in first_places:
            path = places.source(filename)
            if path is None or not path.endswith(".py"):
                return disable
            first_places[filename] = journal.first_place(path)
        if code.co_name == "<module>":
            set_local_events(tool, code, line_event | events.PY_RETURN)
            modules.begin(first_places[filename], 2)
            return None
        # Lambdas, comprehensions and class bodies count as the statement that holds them.
        if code.co_name.startswith("<") or not code.co_flags & _FUNCTION:
            return disable
        set_local_events(tool, code, line_event)
        line = _entry_line(code, offset)
        entry = first_places[filename] + line
        if line != code.co_firstlineno:
            entries.add(entry)
            return disable
        # A body such as that of `def f(): return 1` raises no line event.
        if entry not in hits:
            hits[entry] = None
            note_call(entry, _getframe(1).f_back)
        return None

    def on_line(code: CodeType, line: int) -> object:
        if code.co_name == "<module>":
            modules.step(first_places[code.co_filename], line)
        else:
            place = first_places[code.co_filename] + line
            hits[place] = None
            spend(code)
            if place in entries:
                note_call(place, _getframe(1).f_back)
        return disable

    def on_return(code: CodeType, _offset: int, _value: object) -> None:
        modules.succeed(first_places[code.co_filename])
        on_unwind(code, _offset, _value)

    def on_unwind(code: CodeType, _offset: int, _error: object) -> None:
        if code.co_name == "<module>" and code.co_filename in first_places:
            set_local_events(tool, code, 0)
            modules.end(first_places[code.co_filename])

    def rearm() -> None:
        # restart_events() would also wake every library function, and other tools' events.
        codes = spent[:]
        del spent[: len(codes)]
        # By address: hashing a code object walks all of it, and id() raises an audit event.
        for code in dict(zip(map(object.__hash__, codes), codes, strict=True)).values():
            set_local_events(tool, code, 0)
            set_local_events(tool, code, line_event)

    journal.rearm = rearm
    monitoring.use_tool_id(tool, "tests-diet")
    monitoring.register_callback(tool, events.PY_START, on_start)
    monitoring.register_callback(tool, line_event, on_line)
    monitoring.register_callback(tool, events.PY_RETURN, on_return)
    monitoring.register_callback(tool, events.PY_UNWIND, on_unwind)
    monitoring.set_events(tool, events.PY_START | events.PY_UNWIND)


def stop_watching() -> None:
    """Callbacks must not run while the interpreter takes itself apart."""
    assert sys.version_info >= (3, 12)
    monitoring, events = sys.monitoring, sys.monitoring.events
    for tool in _TOOL_IDS:
        if monitoring.get_tool(tool) == "tests-diet":
            for event in (events.PY_START, events.LINE, events.PY_RETURN, events.PY_UNWIND):
                monitoring.register_callback(tool, event, None)


def _entry_line(code: CodeType, offset: int) -> int:
    """The line of the first instruction after the one at which the function starts."""
    lines = (line for _, end, line in code.co_lines() if line and end > offset + 2)
    return next(lines, code.co_firstlineno)
