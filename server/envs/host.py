"""The process in which a Python agent runs; `agent_process.py` describes what it is sent and what it reports.

It is run as a script, and imports nothing of Terrarium's, so that it starts at once.
"""

import asyncio
import contextvars
import inspect
import json
import os
import queue
import reprlib
import signal
import sys
import threading
import time
import traceback
import types
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

LONGEST_ANSWER = 2**19  # characters of JSON
_GLANCE = 0.1  # seconds between looks at who holds the event loop

_seat = contextvars.ContextVar[int | None]("seat", default=None)


class Refusal(Exception):
    """What is wrong with the agent, as a clause."""


class Host:
    def __init__(self, path: Path, reports: TextIO) -> None:
        self._path, self._reports = path, reports
        self._agents: dict[int, Any] = {}
        self._owners = weakref.WeakKeyDictionary[asyncio.Future[Any], int | None]()
        self._reporting = threading.Lock()

    def watch(self, loop: asyncio.AbstractEventLoop) -> None:
        """Report whose task is running, so that one which never yields is not taken for those that wait behind it."""

        def owned_task(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Future[Any]:
            task = asyncio.Task(work, loop=loop, **options)
            self._owners[task] = _seat.get()
            return task

        def look() -> None:
            reported = None
            while True:
                time.sleep(_GLANCE)
                task = asyncio.current_task(loop)
                if (holder := task and self._owners.get(task)) != reported:
                    self._report("holding", reported := holder)

        loop.set_task_factory(owned_task)
        threading.Thread(target=look, daemon=True).start()

    def serve(self, method: str, calls: list[tuple[int, dict[str, Any]]], runner: asyncio.Runner) -> None:
        """Plain methods run outside any event loop, so they may start their own. Async ones wait together."""
        waiting = []
        for player, given in calls:
            self._report("started", player)
            try:
                value = self._function(method, player)(*_arguments(given))
                if inspect.isawaitable(value):
                    self._report("queued", player)
                    waiting.append((player, value))
                else:
                    self._answer(method, player, value)
            except BaseException as error:
                self._report("failed", player, self._describe(error))

        async def together() -> None:
            tasks = []
            for player, value in waiting:
                _seat.set(player)  # a task, and every task that it starts, keeps the value that it began with
                tasks.append(asyncio.create_task(self._await(method, player, value)))
            await asyncio.gather(*tasks)

        if waiting:
            runner.run(together())

    async def _await(self, method: str, player: int, value: Any) -> None:
        self._report("started", player)
        try:
            self._answer(method, player, await value)
        except BaseException as error:
            self._report("failed", player, self._describe(error))

    def _function(self, method: str, player: int) -> Callable[..., Any]:
        if method == "load":
            return self._load
        function = self._create if method == "create" else getattr(self._agents[player], method, None)
        if not callable(function):
            raise Refusal(f"the {type(self._agents[player]).__name__} from create_agent() has no {method}() method")
        return function  # type: ignore[no-any-return]

    def _load(self) -> None:
        path, source = self._path, self._path.read_bytes()
        module = types.ModuleType("__agent__" if path.stem in sys.modules else path.stem)
        module.__file__, sys.modules[module.__name__] = str(path), module
        sys.argv, sys.path = [str(path)], [str(path.parent), *sys.path]
        encoding = json.detect_encoding(source)  # Python reads a coding line by itself, but not PowerShell's UTF-16
        exec(compile(source if encoding == "utf-8" else source.decode(encoding), path, "exec"), vars(module))
        self._create = getattr(module, "create_agent", None)
        if not callable(self._create):
            raise Refusal("it must define create_agent(id, seed, observation_shape)")

    def _answer(self, method: str, player: int, value: Any) -> None:
        if method == "create":
            self._agents[player] = value
            self._function("act", player)
            value = callable(getattr(value, "learn", None))
        elif method == "learn":
            value = None
        try:
            text = json.dumps(value, default=lambda array: array.tolist())
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise Refusal(f"it returned {reprlib.repr(value)}, which is not a number, list or dict") from None
        if len(text) > LONGEST_ANSWER:
            raise Refusal(f"it returned {len(text):,} characters, and the limit is {LONGEST_ANSWER:,}")
        self._report("answered", player, json.loads(text))

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, Refusal):
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == self._path.parent]
        place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        return f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ") + place

    def _report(self, *report: object) -> None:
        with self._reporting:
            self._reports.write(f"\x1e{json.dumps(report)}\n")
            self._reports.flush()


def _arguments(given: dict[str, Any]) -> list[Any]:
    return [tuple(value) if name == "observationShape" and value else value for name, value in given.items()]


def _read(stream: TextIO, requests: "queue.SimpleQueue[str]") -> None:
    for line in stream:
        requests.put(line)
    requests.put("")
    time.sleep(6)
    os._exit(1)  # its parent has gone, and the agent is stuck


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this process
    stream, reports = (os.fdopen(os.dup(number), mode, encoding="utf-8") for number, mode in enumerate("rw"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(stream, requests), daemon=True).start()
    host = Host(Path(sys.argv[1]), reports)  # type: ignore[arg-type]
    with asyncio.Runner() as runner:
        host.watch(runner.get_loop())
        for line in iter(requests.get, ""):
            method, calls = json.loads(line)
            host.serve(method, calls, runner)


if __name__ == "__main__":
    main()
