"""One viewer's stream of frames. Viewers who look the same way, and have been sent the same, share one encoding."""

import copy
from collections.abc import Hashable
from typing import Any, NamedTuple

import msgpack

from .habitat import FrameEncoder, ViewCommand
from .publisher import Scene


def packed(message: dict[str, Any]) -> bytes:
    return bytes(msgpack.packb(message, unicode_errors="replace"))


class _Encoding(NamedTuple):
    data: bytes
    encoder: FrameEncoder  # as it was afterwards
    run: dict[str, Any]
    after: Scene  # held, so that its id is not reused while it is in a key


class Encodings:
    """Of the newest scene."""

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._made: dict[Hashable, _Encoding] = {}

    def of(self, scene: Scene) -> dict[Hashable, _Encoding]:
        if scene is not self._scene:
            self._scene = scene
            self._made = {}
        return self._made


class Feed:
    def __init__(self, encoder: FrameEncoder, in_control: bool, encodings: Encodings) -> None:
        self.encoder = encoder
        self._in_control = in_control
        self._encodings = encodings
        self._wishes: dict[str, str] = {}  # the last view command of each name
        self._run: dict[str, Any] = {}
        self._sent: Scene | None = None  # the last, unless the view has been changed since

    @property
    def begun(self) -> bool:
        return bool(self._run)

    def adjust(self, command: ViewCommand) -> None:
        command.adjust(self.encoder)
        self._wishes[command.name] = command.model_dump_json()
        self._sent = None

    def frame(self, scene: Scene) -> bytes:
        before, self._sent = self._sent, scene
        if before is None or self.encoder.interest is not None:  # then it may be owed what no other is
            return self._encode(scene)
        shared = self._encodings.of(scene)
        key = id(before), self._in_control, self.encoder.detail, frozenset(self._wishes.items())
        if found := shared.get(key):
            self.encoder = copy.copy(found.encoder)
            self._run = found.run
            return found.data
        data = self._encode(scene)
        shared[key] = _Encoding(data, copy.copy(self.encoder), self._run, before)
        return data

    def _encode(self, scene: Scene) -> bytes:
        run = scene.run | {"inControl": self._in_control}
        news = {key: value for key, value in run.items() if key not in self._run or self._run[key] != value}
        self._run = run
        return packed({"type": "frame", "run": news} | dict(self.encoder.frame(scene.view) if scene.view else {}))
