"""Lines of JSON to and from tests-diet, over the standard streams."""

import json
import os
from typing import Any

MARK = "tests-diet:"
"""Tells a reply from whatever a wrapper around pytest prints."""


class Channel:
    def __init__(self) -> None:
        self.requests = os.dup(0)
        self._replies = os.fdopen(os.dup(1), "wb")
        self._unread = b""
        self.closed = False
        redirect_to_nothing(0)
        os.dup2(2, 1)

    def receive(self) -> list[Any]:
        """Blocks for one read, which may hold any number of whole requests."""
        chunk = os.read(self.requests, 1 << 20)
        self.closed = not chunk
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [json.loads(line) for line in lines]

    def send(self, reply: object) -> None:
        self._replies.write(f"\n{MARK}{json.dumps(reply)}\n".encode())
        self._replies.flush()


def redirect_to_nothing(*descriptors: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nothing, descriptor)
    os.close(nothing)
