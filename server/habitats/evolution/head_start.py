"""A first start's second core: another process compiles the tick while this one compiles what makes a world."""

import os
import subprocess
import sys
import threading

from ...common.cores import usable_cores
from ...sim.core.thread_pool import compile_tick, tick_awaits_compiling

_helpers: list[subprocess.Popen[bytes]] = []


def start_compiling() -> None:
    if usable_cores() > 1 and tick_awaits_compiling():
        # If it fails, this process compiles the tick itself, and meets the same error where it can be reported.
        command = [sys.executable, "-P", "-m", __name__]
        _helpers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL))


def wait_for_compiling() -> None:
    for helper in _helpers:
        helper.wait()


def _end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _compile() -> None:
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_tick()
    os._exit(0)  # freeing what the compiler made would keep the parent waiting


if __name__ == "__main__":
    _compile()
