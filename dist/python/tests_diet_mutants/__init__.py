"""A pytest plugin that collects once, then runs the trials that tests-diet sends it."""

import os
from collections.abc import Generator, Sequence
from contextlib import suppress

import pytest

from .channel import Channel
from .server import serve
from .trial import Laboratory

# Taken at import, before any code of the project can print or read.
_channel = Channel()
_deselected: list[pytest.Item] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    # pytest-cov starts tracing in this hook.
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    """Undoes the options in `addopts` that would move, repeat or hold up a trial, or write a report."""
    vars(config.option).update(
        numprocesses=0,
        dist="no",
        tx=[],
        looponfail=False,
        forked=False,
        reruns=None,
        usepdb=False,
        trace=False,
        lf=False,
        stepwise=False,
        maxfail=0,
        basetemp=None,
        xmlpath=None,
        htmlpath=None,
        report_log=None,
    )
    yield


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    _deselected.extend(items)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    with suppress(KeyboardInterrupt):
        laboratory = Laboratory(session, os.environ["TESTS_DIET_SCRATCH"])
        serve(_channel, laboratory, [laboratory.id_of(item) for item in _deselected])
    # At the end of a session, the project's plugins would act on a run that never took place.
    os._exit(0)
