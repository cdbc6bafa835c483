"""Bounds the captured output that pytest reads into memory after each phase of a test."""

import os
from collections.abc import Generator
from contextlib import ExitStack
from io import FileIO

import pytest

KEPT_BYTES = 1024 * 1024


class OutputLimit:
    """Create it while pytest captures: descriptors 1 and 2 are then its temporary files."""

    def __init__(self, resources: ExitStack) -> None:
        streams = [resources.enter_context(FileIO(os.dup(fd), "r+")) for fd in (1, 2)]
        self.files = [stream for stream in streams if stream.seekable()]

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            self.keep_only_the_end()

    pytest_runtest_setup = pytest_runtest_call
    pytest_runtest_teardown = pytest_runtest_call
    pytest_make_collect_report = pytest_runtest_call

    def keep_only_the_end(self) -> None:
        for file in self.files:
            if file.tell() > KEPT_BYTES:
                file.seek(-KEPT_BYTES, os.SEEK_END)
                end = file.read()
                file.seek(0)
                file.truncate()
                file.write(b"[earlier output was dropped]\n" + end)
