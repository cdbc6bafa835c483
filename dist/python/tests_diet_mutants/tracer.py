"""The lines that a test runs when it runs alone, with every cache cold."""

import os
import sys
import threading
from types import FrameType
from typing import Any

from .patch import project_path


class Tracer:
    def __init__(self, root: str, *, enabled: bool) -> None:
        self._root = root
        self._enabled = enabled
        self._seen: dict[str, set[int] | None] = {}
        self._lines: dict[str, list[int]] = {}

    def __enter__(self) -> dict[str, list[int]]:
        """The lines by path, filled in on exit."""
        if self._enabled:
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)
        return self._lines

    def __exit__(self, *_: object) -> None:
        if not self._enabled:
            return
        sys.settrace(None)
        for filename, lines in self._seen.items():
            path = project_path(self._root, filename)
            if path and lines:
                self._lines[path.replace(os.sep, "/")] = sorted(filter(None, lines))

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        filename = frame.f_code.co_filename
        if filename not in self._seen:
            self._seen[filename] = set() if project_path(self._root, filename) else None
        lines = self._seen[filename]
        if lines is None:
            return None

        def on_event(frame: FrameType, event: str, _argument: object) -> Any:
            if event == "line":
                lines.add(frame.f_lineno)
            return on_event

        return on_event
