"""Starts the recorder before any project code, then gives way to the real sitecustomize."""

import os
import sys


def _boot() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    # A process that cannot be recorded leaves no journal, and so counts as unobserved.
    if sys.version_info >= (3, 10):  # noqa: UP036
        from tests_diet_record import start

        start.recorder()


try:
    _boot()
finally:
    _ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        sys.modules[__name__] = _ours
