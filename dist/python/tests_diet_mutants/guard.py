"""Mutated code may write to, delete or start the wrong thing, so a trial is kept to its folder."""

import os
import sys
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_CHANGED_PATHS = {
    "os.chmod": (0,),
    "os.chown": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.copyfile": (1,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
"""For each audit event, the positions of the arguments that name what it changes."""

_OTHER_PROCESSES = {
    "_winapi.CreateProcess",
    "_posixsubprocess.fork_exec",
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.kill",
    "os.killpg",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "os.system",
    "subprocess.Popen",
}

_SENDING = {"socket.connect", "socket.sendto", "socket.sendmsg"}
_LOOPBACK = {"127.0.0.1", "::1", "localhost"}
_WATCHED = {"open", "import", *_CHANGED_PATHS, *_OTHER_PROCESSES, *_SENDING}

_SPAWNERS = {
    "multiprocessing.popen_forkserver",
    "multiprocessing.popen_spawn_posix",
    "multiprocessing.resource_tracker",
}
"""Before Python 3.14 these start processes without an audit event."""


class Guard:
    """It catches accidents in Python code. It is no sandbox: C code passes by it."""

    def __init__(self, scratch: str) -> None:
        """`scratch` is a real path, with no link in it."""
        self.refused = False
        self._scratch = os.path.join(scratch, "")

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _WATCHED and not self._allows(event, arguments):
                self.refused = True
                raise PermissionError(f"tests-diet does not allow {event} while it tries mutants")

        sys.addaudithook(on_event)

    def _allows(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "open":
            return not arguments[2] & _WRITING or self._is_disposable(arguments[0])
        if event == "import":
            return arguments[0] not in _SPAWNERS
        if event in _SENDING:
            address = arguments[1]
            if isinstance(address, tuple):
                return address[0] in _LOOPBACK
            return address is None or self._is_disposable(address)
        if event in _OTHER_PROCESSES:
            return event == "os.kill" and arguments[0] == os.getpid()
        return self._allows_change(event, arguments)

    def _allows_change(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return True
        if event == "sqlite3.connect" and _is_in_memory(os.fsdecode(arguments[0])):
            return True
        if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
            # A name inside an open folder. `rmtree` works so, and its own event came first.
            return sys._getframe(3).f_globals.get("__name__") == "shutil"
        return all(self._is_disposable(arguments[position]) for position in _CHANGED_PATHS[event])

    def _is_disposable(self, path: Any) -> bool:
        if isinstance(path, int):
            return True
        name = os.fsdecode(path)
        return name == os.devnull or os.path.join(os.path.realpath(name), "").startswith(
            self._scratch
        )


def _is_in_memory(database: str) -> bool:
    return not database or ":memory:" in database or "mode=memory" in database
