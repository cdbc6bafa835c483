"""One process's facts, as lines of JSON, each credited to the unit that was running."""

from __future__ import annotations

from _json import encode_basestring_ascii
from os import O_APPEND, O_CREAT, O_WRONLY, close, write
from os import open as open_descriptor
from sys import _getframe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import FrameType

    Field = str | int | Sequence["Field"]

# A place in the code is one number: the file's index times this, plus the line.
FILE_STRIDE = 1 << 20
_BUFFERED_LINES = 2000


class Hits(dict[int, None]):
    """The places run since the last switch. Probed code holds this among its constants."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    note_call: Callable[[int, FrameType | None], None]

    def __missing__(self, entry: int) -> None:
        """A function's first probe reads its place, and so comes here once in each unit."""
        self[entry] = None
        self.note_call(entry, _getframe(1).f_back)

    def __reduce__(self) -> tuple[object, ...]:
        """Code that is pickled by value gets a stand-in, which needs nothing of ours to load."""
        from collections import defaultdict

        return defaultdict, (bool,)


class Unit:
    """Gets its number only when it first has something to record."""

    __slots__ = ("kind", "name", "notes", "number")

    def __init__(self, kind: str, name: str | int) -> None:
        self.kind = kind
        self.name = name
        self.number = -1
        self.notes: set[tuple[Field, ...]] = set()


class Journal:
    def __init__(self, path: str) -> None:
        self.hits = Hits()
        self.hits.note_call = self.note_call
        self.session = Unit("session", "")
        self.rearm: Callable[[], None] = lambda: None
        # The place of line 0 of each file whose lines are recorded, by its code objects' name for it.
        self.first_places: dict[str, int] = {}
        self._calls: set[tuple[int, int]] = set()
        self._path: str | None = path
        self._stack = [self.session]
        self._lines: list[str] = []
        self._files: dict[str, int] = {}
        self._numbers = iter(range(1 << 62))

    @property
    def current(self) -> Unit:
        return self._stack[-1]

    def first_place(self, path: str) -> int:
        """The place of line 0 of a file."""
        if path not in self._files:
            self._files[path] = next(self._numbers)
            self.write("file", self._files[path], path)
        return self._files[path] * FILE_STRIDE

    def knows(self, path: str) -> bool:
        return path in self._files

    def note_call(self, entry: int, frame: FrameType | None) -> None:
        """A function starts at the place `entry`. Libraries between it and its caller are skipped."""
        first_places = self.first_places
        while frame is not None:
            if (filename := frame.f_code.co_filename) in first_places:
                self._calls.add((entry, first_places[filename] + (frame.f_lineno or 0)))
                return
            frame = frame.f_back

    def enter(self, unit: Unit) -> Unit:
        self._settle()
        self._stack.append(unit)
        return unit

    def leave(self, unit: Unit) -> None:
        self._settle()
        # Threads may finish their imports in any order.
        self._stack.remove(unit)

    def begin_tests(self) -> None:
        """From here on, what runs outside a test cannot have prepared it."""
        if self._stack[0] is self.session:
            self._settle()
            self._stack[0] = Unit("retired", "")

    def number(self, unit: Unit) -> int:
        if unit.number < 0:
            unit.number = next(self._numbers)
            self.write("unit", unit.number, unit.kind, unit.name)
        return unit.number

    def note(self, kind: str, *fields: Field, unit: Unit | None = None) -> None:
        unit = unit or self.current
        if (kind, *fields) not in unit.notes:
            unit.notes.add((kind, *fields))
            self.write(kind, self.number(unit), *fields)

    def write(self, *fields: Field) -> None:
        self._lines.append(_encode(fields))

    def finish(self) -> None:
        self._settle()
        self._lines.append(f'["calls",{[place for call in list(self._calls) for place in call]}]')
        self.write("end")
        self._flush()

    def abandon(self) -> None:
        """A forked child shares the parent's file, and must not write to it."""
        self._path = None

    def restart(self, path: str) -> None:
        """A forked child goes on in a file of its own, as one unit."""
        self._path = path
        self._lines = []
        self._calls.clear()
        self.session = Unit("session", "")
        self._stack = [self.session]
        self.hits.clear()
        self.rearm()
        for source, number in self._files.items():
            self.write("file", number, source)

    def _settle(self) -> None:
        if self.hits:
            places = list(self.hits)
            self.hits.clear()
            self.rearm()
            self._lines.append(f'["ran",{self.number(self.current)},{places}]')
            if len(self._lines) > _BUFFERED_LINES:
                self._flush()

    def _flush(self) -> None:
        lines, self._lines = self._lines, []
        if self._path is None:
            return
        data = memoryview("\n".join([*lines, ""]).encode())
        try:
            # Opened anew each time: tests may close descriptors that they do not own.
            descriptor = open_descriptor(self._path, O_WRONLY | O_CREAT | O_APPEND)
            try:
                while data:
                    data = data[write(descriptor, data) :]
            finally:
                close(descriptor)
        except OSError:
            # A full disk must not fail a test. A journal with no end is discarded.
            self.abandon()


def _encode(field: Field) -> str:
    if isinstance(field, str):
        return encode_basestring_ascii(field)
    if isinstance(field, int):
        return str(int(field))
    return f"[{','.join(map(_encode, field))}]"
