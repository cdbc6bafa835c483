"""Waits for the list of what to run, which may be decided while pytest starts up."""

import sys

# Bound now, before a conftest can replace them with mocks.
from io import FileIO
from json import loads
from os import F_OK, access
from pathlib import Path
from time import sleep
from typing import Any

_PAUSE_SECONDS = 0.003


def wait_for_scope(plan: Path) -> dict[str, Any]:
    """Ends the process if the plan is withdrawn."""
    path = plan.with_name("scope.json")
    while not access(path, F_OK):
        if not access(plan, F_OK):
            sys.exit()
        sleep(_PAUSE_SECONDS)
    with FileIO(path) as file:
        scope: dict[str, Any] = loads(file.readall())
    return scope
