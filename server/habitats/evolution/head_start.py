"""A first start's other cores: more processes compile parts of the tick while this one compiles what makes a world."""

import contextlib
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable

from ...common.cores import usable_cores
from ...common.progress import COMPILING
from ...sim.core.precompiling import compile_kernel, uncompiled

_MOST_HELPERS = 3  # more would only wait for the largest part

_waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
_helpers: list[threading.Thread] = []
_finishing = threading.Lock()


def start_compiling() -> None:
    names = uncompiled()
    COMPILING.total = len(names) + bool(names)  # and those that make a world
    for name in names:
        _waiting.put(name)
    for _ in range(min(usable_cores() - 1, len(names), _MOST_HELPERS)):
        _helpers.append(threading.Thread(target=_lead_a_helper, name="head start", daemon=True))
        _helpers[-1].start()


def finish_compiling() -> None:
    """For when a world has been made."""
    with _finishing:
        if COMPILING.done < COMPILING.total:
            COMPILING.advance()
            _take_all(compile_kernel)
            for helper in _helpers:
                helper.join()


def _take_all(compile_one: Callable[[str], object]) -> None:
    with contextlib.suppress(queue.Empty):
        while True:
            compile_one(_waiting.get_nowait())
            COMPILING.advance()


def _lead_a_helper() -> None:
    """If it fails, this process compiles the part when it is needed, and meets the error where it can be reported."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        contextlib.suppress(OSError),
        subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as helper,
    ):

        def ask(name: str) -> None:
            assert helper.stdin
            assert helper.stdout
            helper.stdin.write(f"{name}\n".encode())
            if not helper.stdout.readline():
                raise BrokenPipeError

        _take_all(ask)


def _help() -> None:
    def listen() -> None:
        for line in sys.stdin:
            _waiting.put(line.strip())
        os._exit(0)  # at once, when the parent has no more for it or has ended

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            compile_kernel(_waiting.get())
            print(flush=True)
    finally:
        os._exit(1)


if __name__ == "__main__":
    _help()
