"""Gives each trial a process of its own, and stops those that overstay."""

import faulthandler
import gc
import json
import os
import select
import signal
import time
from dataclasses import dataclass

from .channel import Channel
from .trial import Laboratory, Trial


def serve(channel: Channel, laboratory: Laboratory, deselected: list[str]) -> None:
    forks = hasattr(os, "fork")
    channel.send({"tests": list(laboratory.items), "deselected": deselected, "forks": forks})
    if forks:
        _serve_by_forking(channel, laboratory)
    else:
        _serve_once(channel, laboratory)


def _serve_once(channel: Channel, laboratory: Laboratory) -> None:
    trials: list[Trial] = []
    while not trials and not channel.closed:
        trials = channel.receive()
    for trial in trials[:1]:
        faulthandler.dump_traceback_later(trial["wallSeconds"], exit=True, file=2)
        channel.send({"id": trial["id"], "results": list(laboratory.run(trial))})


@dataclass
class _Child:
    trial: Trial
    pid: int
    deadline: float
    output: bytes = b""


def _serve_by_forking(channel: Channel, laboratory: Laboratory) -> None:
    # A collection in a child would touch, and so copy, every page of the parent.
    gc.freeze()
    children: dict[int, _Child] = {}
    dying: list[_Child] = []
    try:
        while not channel.closed:
            soonest = min((child.deadline for child in children.values()), default=None)
            wait = None if soonest is None else max(0.0, soonest - time.monotonic())
            ready = select.select([channel.requests, *children], [], [], wait)[0]
            for pipe, child in list(children.items()):
                chunk = os.read(pipe, 1 << 16) if pipe in ready else None
                child.output += chunk or b""
                if chunk == b"" or time.monotonic() > child.deadline:
                    os.close(pipe)
                    dying.append(children.pop(pipe))
                    _finish(child, channel)
            for trial in channel.receive() if channel.requests in ready else ():
                pipe, child = _start(trial, laboratory)
                children[pipe] = child
            # A process takes as long to end as a quick test takes to run, so none is waited for.
            for child in [each for each in dying if os.waitpid(each.pid, os.WNOHANG)[0]]:
                dying.remove(child)
                laboratory.clean_up(child.trial)
    finally:
        for child in children.values():
            os.kill(child.pid, signal.SIGKILL)


def _start(trial: Trial, laboratory: Laboratory) -> tuple[int, _Child]:
    laboratory.prepare(trial)
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            with open(writing, "wb") as output:
                for result in laboratory.run(trial):
                    output.write(f"{json.dumps(result)}\n".encode())
                    output.flush()
        finally:
            os._exit(0)
    os.close(writing)
    return reading, _Child(trial, pid, time.monotonic() + trial["wallSeconds"])


def _finish(child: _Child, channel: Channel) -> None:
    os.kill(child.pid, signal.SIGKILL)
    whole_lines = child.output.split(b"\n")[:-1]
    channel.send({"id": child.trial["id"], "results": [json.loads(line) for line in whole_lines]})
