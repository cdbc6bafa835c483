"""What a failure says and where it happened."""

import linecache
import re
import traceback
from typing import Any

import pytest

from .ids import is_foreign, project_path

MESSAGE_CHARACTERS = 2000
TRACE_CHARACTERS = 4000
# Python's own format, unlike pytest's, starts with the frames of the machinery.
OWN_FRAME = re.compile(r'  File ".*[/\\](_pytest|pluggy|tests_diet_\w+)[/\\].*\n(    .*\n)*')
PHASES = ("collect", "setup", "call", "teardown")


def describe_report(report: pytest.TestReport | pytest.CollectReport) -> dict[str, Any]:
    text = OWN_FRAME.sub("", report.longreprtext)
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    message = crash.message if crash else "\n".join(marked) or text
    return {
        # Plugins that report a crashed child process make up a phase.
        "phase": report.when if report.when in PHASES else "call",
        "message": message[:MESSAGE_CHARACTERS],
        "trace": text[-TRACE_CHARACTERS:],
    }


def describe_import_error(root: str, error: BaseException) -> dict[str, Any]:
    """pytest wraps what an import raised in an exception of its own."""
    cause = error.__cause__ or error
    detail = cause.msg if isinstance(cause, SyntaxError) else cause
    message = f"{type(cause).__name__}: {detail}"
    return {"message": message[:MESSAGE_CHARACTERS], "location": locate(root, cause)}


def locate(root: str, error: BaseException) -> dict[str, Any] | None:
    """The innermost line of the project's own code on the way to the error."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_locals.get("__tracebackhide__")
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    for filename, line in reversed(places):
        if not filename.endswith(".py") or is_foreign(path := project_path(root, filename)):
            continue
        if code := linecache.getline(filename, line or 0).strip():
            return {"path": path, "line": line, "code": code[:MESSAGE_CHARACTERS]}
    return None
