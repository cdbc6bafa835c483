"""Writes what happens as JSON lines, at once, so that a crash loses nothing.

Each process has its own file. One that ends on a `begin` names what its process died in.
"""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .failures import describe_import_error, describe_report, locate
from .ids import item_id, project_path

# Past this many, failures lose their traces, which keeps the results small.
DETAILED_FAILURES = 1000
# pytest parses a file for each frame that it shows. Past this many failures, Python's format will do.
STYLED_FAILURES = 20


@dataclass
class Attempt:
    outcome: str = "passed"
    seconds: float = 0
    failure: dict[str, Any] | None = None
    location: dict[str, Any] | None = None


class Results:
    def __init__(self, root: str, folder: Path, resources: ExitStack) -> None:
        self.root = root
        # Taken now, before a test can replace `open` or `json` with a mock.
        self.file = resources.enter_context((folder / f"{os.getpid()}.jsonl").open("ab", 0))
        self.encode = json.JSONEncoder().encode
        # Empty in xdist's controller, which only hears again what its workers have written.
        self.items: dict[str, pytest.Item] = {}
        self.collectors: dict[str, str] = {}
        self.attempts: dict[str, Attempt] = {}
        self.import_errors: dict[str, dict[str, Any]] = {}
        self.failures = 0

    def write(self, kind: str, **facts: object) -> None:
        self.file.write(f"{self.encode({'kind': kind, **facts})}\n".encode())

    def note_start_up_error(self, error: Exception) -> None:
        if isinstance(conftest := getattr(error, "path", None), Path):
            failure = {"phase": "collect", "trace": "", **describe_import_error(self.root, error)}
            self.write("uncollectable", path=project_path(self.root, conftest), failure=failure)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        path = self.collectors[collector.nodeid] = project_path(self.root, collector.path)
        if isinstance(collector, pytest.File):
            self.write("begin", id=path, phase="collect")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and report.nodeid in self.collectors:
            failure = describe_report(report) | self.import_errors.pop(report.nodeid, {})
            self.write("uncollectable", path=self.collectors[report.nodeid], failure=failure)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        item_id(self.root, item)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.items = {item.nodeid: item for item in session.items}
        self.write("collected", tests=len(session.items))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if item := self.items.get(nodeid):
            self.write("begin", id=item_id(self.root, item), phase="call")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.nodeid not in self.items:
            return
        attempt = self.attempts.setdefault(report.nodeid, Attempt())
        is_subtest = hasattr(report, "context")
        if not is_subtest:
            attempt.seconds += report.duration
        if str(report.outcome) == "rerun":
            attempt.outcome = "rerun"
        elif report.failed and not hasattr(report, "wasxfail"):
            attempt.outcome = "failed"
            attempt.failure = attempt.failure or describe_report(report)
        elif not report.passed and not is_subtest and not attempt.failure:
            attempt.outcome = "skipped"
        elif report.when == "setup" and attempt.outcome == "rerun":
            attempt.outcome = "passed"

    def pytest_exception_interact(
        self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]
    ) -> None:
        if call.excinfo is None:
            return
        error = call.excinfo.value
        if isinstance(node, pytest.Collector):
            self.import_errors[node.nodeid] = describe_import_error(self.root, error)
        else:
            attempt = self.attempts.setdefault(node.nodeid, Attempt())
            attempt.location = attempt.location or locate(self.root, error)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        attempt = self.attempts.pop(nodeid, None)
        if attempt is None or attempt.outcome == "rerun":
            return
        item = self.items[nodeid]
        if attempt.failure:
            attempt.failure["location"] = attempt.location or self.definition_of(item)
            self.failures += 1
            if self.failures == STYLED_FAILURES and item.config.option.tbstyle == "short":
                item.config.option.tbstyle = "native"
            if self.failures > DETAILED_FAILURES:
                attempt.failure["trace"] = ""
        self.write(
            "result",
            id=item_id(self.root, item),
            outcome=attempt.outcome,
            seconds=round(attempt.seconds, 6),
            **({"failure": attempt.failure} if attempt.failure else {}),
        )

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.write("stopped", message=excinfo.exconly(), location=locate(self.root, excinfo.value))

    def pytest_internalerror(self) -> None:
        self.write("broke")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not hasattr(session.config, "workerinput"):
            self.write("finished")

    def definition_of(self, item: pytest.Item) -> dict[str, Any]:
        path, line, _ = item.reportinfo()
        return {"path": project_path(self.root, str(path)), "line": max(line or 0, 0) + 1}
