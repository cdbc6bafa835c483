"""The pytest side of the recorder: opens a unit for each test, shared fixture and collected file.

PYTEST_DONT_REWRITE: it has no asserts, and rewriting it would slow every start.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tests_diet_run.ids import item_id

from . import start
from .journal import Unit


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if recorder := start.recorder():
        early_config.pluginmanager.register(Units(recorder))
        if sys.version_info < (3, 12):
            _probe_rewritten_modules(recorder, early_config)


class Units:
    def __init__(self, recorder: start.Recorder) -> None:
        self._recorder = recorder
        self._journal = recorder.journal
        self._fixtures: dict[object, Unit] = {}
        self._journal.write("pytest")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        if isinstance(collector, pytest.Session):
            return (yield)
        unit = self._journal.enter(Unit("collection", str(collector.path)))
        try:
            if isinstance(collector, pytest.File):
                self._journal.note("collects")
            return (yield)
        finally:
            self._journal.leave(unit)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._journal.write("planned", len(session.items))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._journal.begin_tests()
        unit = self._journal.enter(Unit("test", item_id(self._recorder.project_root, item)))
        try:
            self._journal.number(unit)
            return (yield)
        finally:
            self._recorder.children.settle()
            self._journal.leave(unit)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> None:
        requested = getattr(getattr(item, "_request", None), "_fixture_defs", {})
        # An overriding fixture may use the one that it overrides, which only this table holds.
        declared = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        self._journal.note("fixtures", (*requested, *getattr(item, "fixturenames", ())))
        for definition in (*requested.values(), *(d for ds in declared.values() for d in ds)):
            if definition.cached_result is not None and definition in self._fixtures:
                self._journal.note("uses", self._journal.number(self._fixtures[definition]))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, Any]:
        if fixturedef.scope == "function":
            return (yield)
        unit = self._fixtures[fixturedef] = Unit("fixture", fixturedef.argname)
        self._journal.note("uses", self._journal.number(unit))
        self._journal.enter(unit)
        try:
            return (yield)
        finally:
            self._journal.leave(unit)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # xdist may end a worker before its exit handlers have run.
        if hasattr(session.config, "workerinput"):
            self._recorder.finish()


def _probe_rewritten_modules(recorder: Any, config: pytest.Config) -> None:
    """pytest compiles test modules itself, unless its cache already has them: so answer for it."""
    from _pytest.assertion import rewrite

    read_cached = rewrite._read_pyc

    def read_probed(source: Path, *arguments: Any) -> Any:
        flavour = f"pytest {pytest.__version__} {config.getini('enable_assertion_pass_hook')}"
        return recorder.prober.code_of(
            str(source),
            flavour,
            lambda tree, text: rewrite.rewrite_asserts(tree, text, str(source), config),
        ) or read_cached(source, *arguments)

    rewrite._read_pyc = read_probed  # type: ignore[assignment]
