"""An agent's file, run in a process of its own, so that it can crash, hang or print without harm.

A request is a line of JSON on that process's stdin. It reports on stdout, in lines that begin with a record
separator: `["started", player]`, and then `["answered", player, value]` or `["failed", player, clause]`.
An async method is `["queued", player]` at first, and started again when its turn comes.
`["holding", player]` says whose code is now running in the event loop, or null.
"""

import contextlib
import json
import queue
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from ..common.errors import InputError
from ..common.text import decoded
from ..habitats.survival.match import EXAMPLES, Calls

LOADING = 20  # further seconds for starting up and for imports
_LONGEST_LINE = 2**20  # the hosts refuse an answer long before this
_FAREWELL = 5  # seconds for its exit handlers
_HERE = Path(__file__).parent


class AwayTeam:
    def __init__(self, file: str, timeout: float) -> None:
        self.name, self._timeout = file, timeout
        path = Path(file).expanduser()
        self._factory = "create_agent" if path.suffix.lower() == ".py" else "createAgent"
        command = _command(path)
        self._loading = {} if path.suffix.lower() == ".py" else {"source": decoded(path.read_bytes(), str(path))}
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._reports: queue.SimpleQueue[list[Any] | None] = queue.SimpleQueue()
        self._writer = ThreadPoolExecutor(1, "agent")  # a write to a hung process would hang too
        self._hung = False
        self._holder: int | None = None
        threading.Thread(target=self._listen, args=(self._process.stdout,), daemon=True).start()

    def load(self) -> None:
        self._ask("load", {0: self._loading}, "while loading", self._timeout + LOADING)

    def call(self, method: str, calls: Calls, tick: int) -> dict[int, Any]:
        doing = f"in {self._factory}()" if method == "create" else f"in {method}() at tick {tick}"
        return self._ask(method, calls, doing, self._timeout)

    def close(self) -> None:
        """Unless it has hung, it may finish in good order, and save what it has learnt."""
        assert self._process.stdin
        self._writer.submit(self._process.stdin.close)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if self._hung else _FAREWELL)
        finally:
            self._process.kill()
            self._process.wait()
            self._writer.shutdown(wait=False)

    def _ask(self, method: str, calls: Calls, doing: str, timeout: float) -> dict[int, Any]:
        self._writer.submit(self._write, json.dumps([method, list(calls.items())]))
        answers: dict[int, Any] = {}
        thinking: list[int] = []

        def failure(players: list[int], what: str, why: str) -> InputError:
            seats = f", as player{'s' * (len(players) > 1)} {', '.join(map(str, players))},"
            return InputError(f"{self.name}{seats if players and method != 'load' else ''} {what} {doing}: {why}.")

        deadline = time.monotonic() + timeout
        while len(answers) < len(calls):
            try:
                report = self._reports.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                self._hung = True
                blamed = thinking if self._holder is None else [self._holder]
                raise failure(blamed, "hung", f"no answer came in {timeout:g} s (see --timeout)") from None
            match report:
                case ["holding", int() | None as holder]:
                    self._holder = holder
                    continue  # it is no sign of progress
                case ["started", int(player)] if player in calls:
                    thinking.append(player)
                case ["queued", int(player)] if player in thinking:
                    thinking.remove(player)
                case ["answered", int(player), answer] if player in thinking:
                    thinking.remove(player)
                    answers[player] = answer
                case ["failed", int(player), str(why)]:
                    raise failure([player] * (player in calls), "failed", " ".join(why.split())[:500].rstrip("."))
                case None:
                    raise failure(thinking, "crashed", f"its process ended{self._exit_code()}")
            deadline = time.monotonic() + timeout
        return answers

    def _exit_code(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = self._process.wait(_FAREWELL)
            return f" on signal {-code}" if code < 0 else f" with exit code {code}"
        return ""

    def _write(self, line: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(f"{line}\n".encode())  # if it has died, the listener says so
        self._process.stdin.flush()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(_LONGEST_LINE):
                stray, separator, report = line.rpartition(b"\x1e")
                try:
                    self._reports.put(list(json.loads(separator and report)))
                except (ValueError, TypeError, RecursionError):
                    stray = line
                sys.stderr.write(stray.decode(errors="replace"))
        self._reports.put(None)


def _command(path: Path) -> list[str]:
    try:
        path.open("rb").close()
    except OSError as error:
        built_in = "" if path.suffix else f" The agents that need no file are {' and '.join(EXAMPLES)}."
        raise InputError(f"Cannot read {path}: {error.strerror}.{built_in}") from error
    if path.suffix.lower() == ".py":
        return [sys.executable, "-P", str(_HERE / "host.py"), str(path.resolve())]
    if path.suffix.lower() != ".mjs":
        raise InputError(f"An agent is a .py or .mjs file, and {path} is neither.")
    if not (node := shutil.which("node")):
        raise InputError(
            f"{path} needs Node 20.6 or newer, from https://nodejs.org/, and there is no node on the PATH."
        )
    return [node, str(_HERE / "host.mjs"), str(path.resolve())]
