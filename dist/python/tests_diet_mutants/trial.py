"""Runs some tests against one mutant, in a process that is thrown away afterwards."""

import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any, TypedDict

import pytest

from .channel import redirect_to_nothing
from .guard import Guard
from .patch import LiveCode, Patch, declared_encoding
from .tracer import Tracer


class Trial(TypedDict):
    id: int
    tests: list[tuple[str, float]]
    """Each test with the processor time that it may take."""
    wallSeconds: float
    patch: Patch | None
    placebo: Patch | None
    """If the first test fails, it runs once more as it is, and then once with this patch."""
    trace: bool


class _Unhooked:
    """Stands in for a plugin that others may look up, and has none of its hooks."""

    def __init__(self, plugin: object) -> None:
        self._plugin = plugin

    def __getattr__(self, name: str) -> Any:
        return getattr(self._plugin, name)


class Laboratory:
    def __init__(self, session: pytest.Session, scratch: str) -> None:
        self._session = session
        self._scratch = os.path.realpath(scratch)
        self._root = str(session.config.invocation_params.dir)
        self.items = {self.id_of(item): item for item in session.items}
        self._code = LiveCode(self._root)
        self._outcomes: set[str] = set()
        plugins = session.config.pluginmanager
        plugins.register(self)
        # Nobody reads a trial's progress.
        if reporter := plugins.unregister(name="terminalreporter"):
            plugins.register(_Unhooked(reporter), "terminalreporter")

    def id_of(self, item: pytest.Item) -> str:
        path = os.path.relpath(item.path, self._root).replace(os.sep, "/")
        return "".join((path, *item.nodeid.partition("::")[1:]))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._outcomes.add(report.outcome)

    def prepare(self, trial: Trial) -> None:
        """Fills caches before the fork, or else every trial would fill them for itself."""
        for node, _ in trial["tests"]:
            self.items[node].location  # noqa: B018
        if trial["patch"]:
            declared_encoding(self._root, trial["patch"]["path"])

    def run(self, trial: Trial) -> Iterator[dict[str, object]]:
        """One result for each test, up to and including the first that does not pass."""
        guard = self._isolate(trial)
        is_applied = self._code.apply(trial["patch"]) if trial["patch"] else lambda: True

        def attempt(node: str, limit: float, following: str | None) -> dict[str, object]:
            started = time.process_time()
            if hasattr(signal, "setitimer"):
                signal.setitimer(signal.ITIMER_PROF, limit)
            with Tracer(self._root, enabled=trial["trace"]) as lines:
                outcome = self._run_item(self.items[node], self.items.get(following or ""))
            if guard.refused:
                outcome = "refused"
            elif not is_applied():
                outcome = "unapplied"
            return {"outcome": outcome, "seconds": time.process_time() - started, "lines": lines}

        followers = [*(node for node, _ in trial["tests"][1:]), None]
        for position, (test, following) in enumerate(zip(trial["tests"], followers)):
            yield (result := attempt(*test, following))
            if position == 0 and result["outcome"] == "failed" and trial["placebo"]:
                yield attempt(*test, None)
                is_applied = self._code.apply(trial["placebo"])
                yield attempt(*test, None)
            if result["outcome"] not in ("passed", "skipped"):
                return

    def clean_up(self, trial: Trial) -> None:
        shutil.rmtree(self._folder_of(trial), ignore_errors=True)

    def _folder_of(self, trial: Trial) -> str:
        return os.path.join(self._scratch, str(trial["id"]))

    def _isolate(self, trial: Trial) -> Guard:
        tempfile.tempdir = self._folder_of(trial)
        os.mkdir(tempfile.tempdir)
        redirect_to_nothing(1, 2)
        sys.dont_write_bytecode = True
        return Guard(self._scratch)

    def _run_item(self, item: pytest.Item, following: pytest.Item | None) -> str:
        self._outcomes.clear()
        # Formatting a traceback takes far longer than most tests.
        vars(item).update(repr_failure=self._note_failure, _repr_failure_py=self._note_failure)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        outcome = next(
            (worst for worst in ("starved", "failed", "skipped") if worst in self._outcomes),
            "passed",
        )
        if outcome in ("starved", "failed") and following:
            self._session._setupstate.teardown_exact(None)
        return outcome

    def _note_failure(self, failure: pytest.ExceptionInfo[BaseException], **_: Any) -> str:
        error = failure.value
        by_pytest_timeout = isinstance(error, pytest.fail.Exception) and "Timeout" in str(error)
        if by_pytest_timeout or isinstance(error, MemoryError):
            self._outcomes.add("starved")
        return failure.typename
