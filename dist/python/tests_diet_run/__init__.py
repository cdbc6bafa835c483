"""Obeys a plan of what to run, and reports the results as data.

The plan is named on the command line. xdist's workers inherit that; a pytest that a test starts
does not, so it neither obeys the plan nor adds to the results.

PYTEST_DONT_REWRITE: without this mark pytest warns if another plugin has imported this one first.
"""

import json
import sys
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

import pytest

from . import versions  # noqa: F401
from .narrowing import Narrowing
from .output import OutputLimit
from .results import Results
from .scope import wait_for_scope


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--tests-diet-plan", help="set by tests-diet: the file that says what to run")


# The innermost wrapper, so that pytest's capture has begun and no conftest has loaded yet.
@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, object, object]:
    options = early_config.known_args_namespace
    if not options.tests_diet_plan:
        return (yield)
    plan_path = Path(options.tests_diet_plan)
    try:
        plan = json.loads(plan_path.read_bytes())
    except FileNotFoundError:
        sys.exit()
    hide_arguments(plan["ownArgs"])
    args.extend(plan["targets"])
    options.file_or_dir.extend(plan["targets"])

    resources = ExitStack()
    early_config.add_cleanup(resources.close)
    plugins = early_config.pluginmanager
    results = Results(plan["root"], plan_path.parent, resources)
    plugins.register(results, "tests-diet-results")
    if getattr(options, "capture", None) == "fd":
        plugins.register(OutputLimit(resources), "tests-diet-output")

    try:
        outcome = yield
    except Exception as error:
        results.note_start_up_error(error)
        raise

    scope = wait_for_scope(plan_path)
    if scope["files"] is not None:
        narrowing = Narrowing(plan["root"], scope["files"], scope["unlisted"])
        plugins.register(narrowing, "tests-diet-narrowing")
    if scope["files"] is not None or plan["targets"]:
        plugins.register(NoCoverageThreshold(), "tests-diet-partial")
    return outcome


def hide_arguments(own: list[str]) -> None:
    """Code under test that parses `sys.argv` must find what a plain run would give it."""
    for start in range(len(sys.argv)):
        if sys.argv[start : start + len(own)] == own:
            del sys.argv[start : start + len(own)]
            return


class NoCoverageThreshold:
    """A part of the suite cannot be held to the coverage of the whole."""

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if coverage := session.config.pluginmanager.get_plugin("_cov"):
            coverage.options.cov_fail_under = 0
