"""A pytest plugin that logs what really ran, whichever tool started pytest."""

import json
import os

# Taken out of the environment, so that a pytest which a test starts logs nothing.
LOG = os.environ.pop("BENCH_LOG", None)
seen = {}


def note(report):
    failed, seconds = seen.get(report.nodeid, (False, 0))
    seen[report.nodeid] = (failed or report.failed, seconds + getattr(report, "duration", 0))


def pytest_collectreport(report):
    if report.failed:
        note(report)


def pytest_runtest_logreport(report):
    note(report)


def pytest_sessionfinish():
    if LOG:
        with open(LOG, "a", encoding="utf-8") as log:
            log.write(json.dumps(seen) + "\n")
