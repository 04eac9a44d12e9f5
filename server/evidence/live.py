"""A real server in its own process, and a client for its socket: what the benchmark and the tests drive."""

import contextlib
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgpack
from websockets.sync.client import ClientConnection, connect

T = TypeVar("T")

TERRARIUM = (sys.executable, "-m", "terrarium")
CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def find_chromium() -> str | None:
    names = (
        "chromium-headless-shell",  # it opens a page in half the time, since it has no window of its own to draw
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    )
    return next(filter(None, map(shutil.which, names)), None)


def wait_for(probe: Callable[[], T], seconds: float = 120) -> T:
    """The first true thing that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        time.sleep(0.02)
    return found


class Viewer:
    """Speaks as the page does, acknowledging each frame that it reads."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.run: dict[str, Any] = {}
        self.latest: dict[str, Any] = {}  # the last value seen for each key of a frame
        self.size = 0  # of the last frame, in bytes
        self._refs = itertools.count(1)

    def tell(self, kind: str, **details: object) -> None:
        self.socket.send(json.dumps({"type": kind, **details}))

    def receive(self) -> dict[str, Any]:
        data = self.socket.recv(timeout=120)
        message: dict[str, Any] = msgpack.unpackb(data)
        if message["type"] == "frame":
            self.run |= message["run"]
            self.latest |= message
            self.size = len(data)
            self.tell("ack")
        return message

    def until(self, wanted: Callable[[dict[str, Any]], object], kind: str = "frame") -> dict[str, Any]:
        while (message := self.receive())["type"] != kind or not wanted(message):
            pass
        return message

    def command(self, kind: str, **details: object) -> dict[str, Any]:
        ref = next(self._refs)
        self.tell(kind, ref=ref, **details)
        return self.until(lambda reply: reply["ref"] == ref, "reply")


class Server:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        self.process = process
        link = re.search(r"http://[^:]+:(\d+)/(?:teacher)?(?:\?token=(\S+))?", process.stdout.readline())
        if not link:
            raise RuntimeError(f"The server did not start (exit code {process.wait()}).")
        self.port, self.token = int(link[1]), link[2]
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}/ws"

    def status(self, world: str = "") -> dict[str, Any]:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.url}/api/{world and world + '/'}status", timeout=120) as response:
            return dict(json.load(response))

    def ready(self, world: str = "") -> "Server":
        wait_for(lambda: self.status(world)["ready"])
        return self

    @contextlib.contextmanager
    def viewer(self, suffix: str = "", **options: Any) -> Iterator[Viewer]:
        """`suffix` is another world's `/NAME`, or a query."""
        with connect(self.socket_url + suffix, max_size=None, proxy=None, close_timeout=1, **options) as socket:
            yield Viewer(socket)


@contextlib.contextmanager
def serving(
    data: Path,
    *arguments: object,
    environment: Mapping[str, str] | None = None,
    game: bool = False,
    teaching: bool = False,
) -> Iterator[Server]:
    """On a free loopback port, unless `arguments` name another."""
    verb = ["class", "--host", "127.0.0.1"] if teaching else ["game", "serve"] if game else ["serve"]
    command = [*TERRARIUM, *verb, "--port", "0", *map(str, arguments)]
    variables = os.environ | {"TERRARIUM_DATA_DIR": str(data)} | dict(environment or {})
    with subprocess.Popen(
        command, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
