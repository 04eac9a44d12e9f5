"""`terrarium mcp`."""

import asyncio
import contextlib
import subprocess
import sys
import threading
import time
from typing import TYPE_CHECKING, Annotated

import typer

from ..agents.toolsets import chosen_toolsets
from ..common.errors import InputError
from .listening import USUAL_PORT, listen_freely
from .options import say

if TYPE_CHECKING:
    from ..live.discovery import Whereabouts

_PATIENCE = 60  # seconds for a new server to answer
_FAREWELL = 1.5  # for it to save, if nobody else is using it; clients allow about two


def mcp(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the running server's, or else 8000.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Play only the game, on the server at this address.")] = None,
    tools: Annotated[
        str | None, typer.Option(metavar="SETS", help="Only some of terrarium, game, life and library, with commas.")
    ] = None,
) -> None:
    """Speak MCP on stdin and stdout. It uses the running server, or starts one for as long as it is used."""
    from ..agents import stdio
    from ..agents.game_client import RemoteGameClient

    if url is not None and port:
        raise InputError("--url names a server elsewhere, so it cannot go with --port.")
    toolsets = chosen_toolsets(tools)
    if url is not None and "game" not in toolsets:
        raise InputError("With --url there are only the game's tools.")
    with contextlib.closing(_Finder(port)) as finder, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(stdio.relay(finder.find, toolsets) if url is None else stdio.play_remotely(RemoteGameClient(url)))


class _Finder:
    def __init__(self, port: int | None) -> None:
        self._port = port
        self._found: Whereabouts | None = None
        self._own: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def find(self) -> "Whereabouts":
        from ..live.discovery import Whereabouts, noted
        from ..saves.store import data_folder

        with self._lock:
            note, port = noted(data_folder()), self._port or USUAL_PORT
            if note and self._port and not note.url.endswith(f":{port}"):
                note = None
            known = [self._found] if self._found and not (note and note.url == self._found.url) else []
            for candidate in (*known, note, Whereabouts(f"http://127.0.0.1:{port}")):
                if candidate and candidate.answers():
                    self._found = candidate
                    return candidate
            self._found = self._start()
            return self._found

    def close(self) -> None:
        """A server of its own saves and ends by itself, once nobody is using it."""
        if self._own:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._own.wait(_FAREWELL)

    def _start(self) -> "Whereabouts":
        from ..live.discovery import Whereabouts

        self.close()
        with listen_freely("127.0.0.1", self._port) as free:
            port = free.getsockname()[1]
        say(f"No server is running, so one is starting on port {port}.")
        command = [sys.executable, "-P", "-m", "terrarium", "serve", f"--port={port}", "--while-used"]
        self._own = _detached(command)
        there, deadline = Whereabouts(f"http://127.0.0.1:{port}"), time.monotonic() + _PATIENCE
        while not there.answers():
            if self._own.poll() is not None or time.monotonic() > deadline:
                self._own.kill()
                self._own = None
                raise InputError("The server did not start; run `terrarium` in a terminal to see why.")
            time.sleep(0.05)
        return there


def _detached(command: list[str]) -> "subprocess.Popen[bytes]":
    """It shares no pipe and no process group with this process, since a client that leaves closes and kills those."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=flags
    )
