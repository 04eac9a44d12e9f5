"""The viewers of one world: the newest frame out, commands in. No viewer can hold up another."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from starlette.websockets import WebSocket, WebSocketDisconnect

from .common.commands import Command, Query, parse_command
from .common.errors import InputError
from .live.dispatcher import PERSON
from .live.feed import Encodings, Feed, packed
from .live.habitat import ViewCommand, parse_message
from .live.publisher import Scene
from .live.runner import Runner

MAX_VIEWERS = 256
_UNACKNOWLEDGED = 2  # frames in flight to one viewer
_WAITING_COMMANDS = 64
_MOST_FRAMES = 3800  # a second, to all viewers together
_WOKEN_AT_ONCE = 12
VISITORS_ONLY_WATCH = "Visitors may watch and inspect; changing anything takes the token in the server's link."

log = logging.getLogger("terrarium")


class Sender(NamedTuple):
    """Who is at the other end of a socket."""

    in_control: bool
    source: str = PERSON
    permit: Callable[[Command], None] | None = None  # refuses what they may not send just now


class Hub:
    def __init__(self, runner: Runner, most_viewers: int = MAX_VIEWERS) -> None:
        self.runner = runner
        self._most_viewers = most_viewers
        self.encodings = Encodings()
        self._viewers: set[_Viewer] = set()
        self._shown_at = 0.0
        self._asking = False
        self._empty = asyncio.Event()
        self._empty.set()

    @property
    def watched(self) -> bool:
        return bool(self._viewers)

    async def serve(self, socket: WebSocket, sender: Sender) -> None:
        self.runner.publisher.on_scene = partial(self._on_scene, asyncio.get_running_loop())
        await socket.accept()
        if len(self._viewers) >= self._most_viewers:
            await socket.close(1013, f"This world has its limit of {self._most_viewers} viewers.")
            return
        viewer = _Viewer(self, socket, sender)
        self._viewers.add(viewer)
        self._empty.clear()
        self.gather_wishes()
        try:
            await viewer.attend()
        finally:
            self._viewers.remove(viewer)
            if not self._viewers:
                self._empty.set()
            self.gather_wishes()

    def dismiss(self, reason: str) -> None:
        """Close every viewer's socket."""
        for viewer in self._viewers:
            if not viewer.dismissal.done():
                viewer.dismissal.set_result(reason)

    async def dismiss_and_wait(self, reason: str) -> None:
        """Until they have been told, or for a second."""
        self.dismiss(reason)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._empty.wait(), 1)

    def gather_wishes(self) -> None:
        interests = frozenset(viewer.feed.encoder.interest for viewer in self._viewers)
        lingering = any(viewer.feed.encoder.lingering and viewer.in_control for viewer in self._viewers)
        self.runner.attend(interests, self.watched, lingering)

    def _on_scene(self, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(self._wake_all)

    def ask(self) -> None:
        """For a newer scene. A crowd gets fewer, so that the event loop has time left for commands."""
        if not self._asking:
            if (wait := self._shown_at + len(self._viewers) / _MOST_FRAMES - time.monotonic()) < 0.002:
                self.runner.ask()
            else:
                self._asking = True
                asyncio.get_running_loop().call_later(wait, self._ask_now)

    def _ask_now(self) -> None:
        self._asking = False
        self.runner.ask()

    def _wake_all(self) -> None:
        self._shown_at = time.monotonic()
        self._wake(list(self._viewers))

    def _wake(self, viewers: list["_Viewer"]) -> None:
        """A few at each turn of the event loop, so that an answer need not wait behind everyone's frame."""
        for viewer in viewers[:_WOKEN_AT_ONCE]:
            viewer.wake.set()
        if rest := viewers[_WOKEN_AT_ONCE:]:
            asyncio.get_running_loop().call_soon(self._wake, rest)


class _Viewer:
    def __init__(self, hub: Hub, socket: WebSocket, sender: Sender) -> None:
        self.feed = Feed(hub.runner.kind.encoder(), sender.in_control, hub.encodings)
        self.in_control = sender.in_control
        self.dismissal: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._sender = sender
        self.wake = asyncio.Event()
        self._hub, self._runner, self._socket = hub, hub.runner, socket
        self._commands: asyncio.Queue[tuple[object, Command | InputError]] = asyncio.Queue(_WAITING_COMMANDS)
        self._unacknowledged = 0
        # A scene made before this viewer came may be hours old, so it waits for the next.
        self._shown: Scene | None = hub.runner.scene if hub.runner.scene.view else None
        self._starved = False  # whether a frame is waiting for an acknowledgement

    async def attend(self) -> None:
        tasks = [asyncio.create_task(loop()) for loop in (self._send_frames, self._receive, self._answer, self._leave)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()

    async def _leave(self) -> None:
        reason = await self.dismissal
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(1008, reason)

    async def _send(self, data: bytes) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # it has closed, which `_receive` will find
            await self._socket.send_bytes(data)

    async def _send_frames(self) -> None:
        while True:
            scene = self._runner.scene
            if self._unacknowledged < _UNACKNOWLEDGED:
                if scene is not self._shown:
                    self._shown = scene
                    self._unacknowledged += 1
                    await self._send(self.feed.frame(scene))
                    continue
                self._hub.ask()
            self._starved = self._unacknowledged >= _UNACKNOWLEDGED
            await self.wake.wait()
            self.wake.clear()

    async def _receive(self) -> None:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            ref = None
            acknowledged = False
            started = time.thread_time()
            try:
                message = parse_message(received.get("text"))
                ref = message.pop("ref", None)
                ref = ref if type(ref) is int and 0 <= ref < 2**53 else None
                if message.get("type") == "ack":
                    acknowledged = self._unacknowledged > 0
                    self._unacknowledged = max(self._unacknowledged - 1, 0)
                    if self._starved:
                        self.wake.set()
                elif message.get("type") == "echo":  # shows that the line is alive, however busy the world is
                    await self._send(packed({"type": "echo"}))
                elif isinstance(command := parse_command(message, self._runner.commands), ViewCommand):
                    self._adjust_view(command)
                elif self.in_control or isinstance(command, Query):
                    await self._commands.put((ref, command))
                else:
                    raise InputError(VISITORS_ONLY_WATCH)
            except InputError as error:
                await self._commands.put((ref, error))
            # A flood from one socket must not starve the others, and a pupil's must not even slow them.
            spent = min(time.thread_time() - started, 0.05) if self._sender.permit else 0
            if not acknowledged:
                await asyncio.sleep(0.004 + 20 * spent if spent else 0)

    def _adjust_view(self, command: ViewCommand) -> None:
        encoder = self.feed.encoder
        wishes = encoder.interest, encoder.lingering
        self.feed.adjust(command)
        if wishes != (encoder.interest, encoder.lingering):
            self._hub.gather_wishes()
        elif self.feed.begun and (self._runner.pace.wanted_rate < 30 or not self._runner.ready):
            self._shown = None  # no newer scene is on its way, so show this one again
            self.wake.set()

    async def _answer(self) -> None:
        while True:
            ref, command = await self._commands.get()
            started = time.monotonic()
            try:
                if isinstance(command, InputError):
                    raise command
                if self._sender.permit:
                    await asyncio.sleep(self._runner.command_delay())
                    self._sender.permit(command)
                outcome = {"result": await asyncio.wrap_future(self._runner.submit(command, self._sender.source))}
            except InputError as error:
                outcome = {"error": str(error)}
            except Exception as error:
                log.exception("A command failed.")
                outcome = {"error": f"The command failed on an internal error ({error!r:.200})."}
            await self._send(packed({"type": "reply", "ref": ref} | outcome))
            if not self.in_control:
                await asyncio.sleep(4 * (time.monotonic() - started))  # a visitor's questions must not hog the world
