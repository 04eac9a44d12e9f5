"""One viewer's frames: only what is in its window, and only what it has not been sent."""

import itertools
import operator
from collections.abc import Hashable
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array, Records
from ...sim.records.events import Event
from .colourings import Tint, tinted
from .messages import About, Frame, Ghost, Map
from .plant_changes import plant_changes
from .scenery import ID_MASK, Scenery
from .view import View

_STEPS = 2**16  # a coordinate is 16 bits across the window
_MOST_PLANTS = 60_000  # in one frame; beyond it an even sample shows the same meadows
_MOST_KILLS = 48
_LATEST_BIRTHS = 256
_PIXELS_EACH = 48  # for a creature; any more crowded, and they only hide each other
_ALWAYS_SHOWN = 8000  # creatures, on however small a screen
_LEEWAY = 1.25


class Window(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    pixels: float | None = None


class Span(NamedTuple):
    """A window's extent along one axis of the torus."""

    start: float
    length: float
    side: float

    @classmethod
    def over(cls, start: float, length: float, side: float) -> "Span":
        # On a lattice that panning does not shift, so that a plant's rounded place stays put.
        step = side / _STEPS
        while step * _STEPS > 2.01 * length:
            step /= 2
        return cls(0, side, side) if length >= 0.9 * side else cls(start // step * step % side, step * _STEPS, side)

    def offsets(self, coordinates: Array) -> Array:
        offsets = coordinates - self.start
        return np.where(offsets < 0, offsets + self.side, offsets)


class EvolutionEncoder:
    def __init__(self) -> None:
        self.window: Window | None = None  # None is the whole world
        self.interest: Hashable = None  # the selected creature's id
        self.lingering = False
        self.tint: Tint = "lineage"
        self.highlight: tuple[int, ...] = ()  # species
        self.detail = 1  # it is sent one creature and plant in this many
        self._packed: Frame | None = None  # the scenery that it holds
        self._ghosts: list[Ghost] | None = None
        self._about: About | None = None
        self._ground: Map | None = None
        self._fields: list[Map] = []
        self._names: dict[int, str] | None = None
        self._tick = 0
        self._history = 0, 0  # its sampling interval, and the rows sent
        self._events: tuple[Event, ...] = ()
        self._has_weights = False

    def select(self, creature: int | None, slow: bool) -> None:
        self.interest, self.lingering, self._has_weights = creature, slow and creature is not None, False

    def frame(self, view: View) -> Frame:
        frame: Frame = {"counts": view.counts, "now": view.now}
        if view.about is not self._about:
            if self._about is None or view.about["epoch"] != self._about["epoch"]:
                self._tick, self._history, self._events = view.counts[0], (0, 0), ()
                self._has_weights = False
                self._packed = None
            frame["about"] = self._about = view.about
        frame |= (
            self._new_scenery(view)
            | self._new_births(view)
            | self._new_kills(view)
            | self._new_history(view)
            | self._new_events(view)
        )
        if view.ghosts is not self._ghosts:
            frame["ghosts"] = self._ghosts = view.ghosts
        if view.ground is not self._ground:
            frame["ground"] = self._ground = view.ground
        if view.fields is not self._fields and (view.fields or self._fields):
            frame["fields"] = self._fields = view.fields
        if view.names is not self._names:
            self._names = view.names
            frame["names"] = [(number & ID_MASK, name) for number, name in view.names.items()]
        if isinstance(self.interest, int) and (portrait := view.portraits.get(self.interest)):
            frame["selected"] = portrait.facts
            if not self._has_weights:
                frame["weights"], self._has_weights = portrait.weights, True
        return frame

    def _new_scenery(self, view: View) -> Frame:
        sent = self._packed
        self._packed = self._scenery(view)
        if sent is None:
            return self._packed
        return self._packed | plant_changes(sent, self._packed)

    def _scenery(self, view: View) -> Frame:
        width, height = view.about["width"], view.about["height"]
        window = self.window or Window(0, 0, width, height)
        across, down = Span.over(window.left, window.width, width), Span.over(window.top, window.height, height)
        self.detail = _thinning(view, window, self.detail)
        scenery = view.scenery.one_in(self.detail)
        looks = tinted(view, scenery, self.tint, self.highlight)
        sampled: Frame = {"oneIn": self.detail} if self.detail > 1 else {}
        if window.width < 0.9 * width or window.height < 0.9 * height or looks is not scenery.looks:
            return _pack(scenery, looks, across, down, window) | sampled
        if not scenery.whole:
            scenery.whole.update(_pack(scenery, looks, across, down, window) | sampled)
        return scenery.whole

    def _new_births(self, view: View) -> Frame:
        """Of children with two parents, and only for a viewer who is close enough to see them."""
        if not self.window or not self.window.pixels or self.window.width * self.window.height > 2 * self.window.pixels:
            return {}
        young = view.scenery.creatures[-_LATEST_BIRTHS:]
        young = young[(young["age"] < view.counts[0] - self._tick) & (young["sire"] > 0)]
        young = self._in_window(view, young)
        ids = np.stack([young[name] & ID_MASK for name in ("id", "parent", "sire")]).astype(np.uint32)
        return {"births": ids.tobytes()} if len(young) else {}

    def _in_window(self, view: View, things: Records) -> Records:
        if not self.window or not len(things):
            return things
        left, top, width, height, _ = self.window
        across, down = (things["x"] - left) % view.about["width"], (things["y"] - top) % view.about["height"]
        return things[(across < width) & (down < height)]

    def _new_kills(self, view: View) -> Frame:
        kills = view.kills[view.kills["died"] > self._tick]
        self._tick = view.counts[0]
        kills = self._in_window(view, kills)[-_MOST_KILLS:]
        return {"kills": np.stack([kills["x"], kills["y"]]).tobytes()} if len(kills) else {}

    def _new_history(self, view: View) -> Frame:
        every, sent = self._history
        first = sent if every == view.history_every else 0
        self._history = view.history_every, len(view.history)
        if first and first == len(view.history):
            return {}
        rows = view.history[first:]
        return {"history": {"first": first, "columns": {name: rows[name].tolist() for name in view.about["charted"]}}}

    def _new_events(self, view: View) -> Frame:
        """From the first that is new or has grown, as a drag does."""
        sent, self._events = self._events, view.events
        if len(sent) == len(view.events) and all(map(operator.is_, sent, view.events)):
            return {}
        known = set(map(id, sent))
        return {"events": [asdict(event) for event in itertools.dropwhile(lambda e: id(e) in known, view.events)]}


def _thinning(view: View, window: Window, every: int) -> int:
    """The power of two at which what is in view fits the pixels. It leans to the last, so that it does not flicker."""
    if window.pixels is None:
        return 1
    share = min(window.width / view.about["width"], 1) * min(window.height / view.about["height"], 1)
    crowding = len(view.scenery.creatures) * share / max(window.pixels / _PIXELS_EACH, _ALWAYS_SHOWN)
    while crowding > every:
        every *= 2
    while every > 1 and _LEEWAY * crowding < every / 2:
        every //= 2
    return every


def _pack(scenery: Scenery, looks: Array, across: Span, down: Span, window: Window) -> Frame:
    seen, places = _place(scenery.places, across, down, window)
    standing, plants = _place(scenery.plants, across, down, window)
    stride = plants.shape[1] // _MOST_PLANTS + 1
    marks: Frame = {} if scenery.marks is None else {"marks": scenery.marks[seen].tobytes()}
    return marks | {
        "window": [across.start, down.start, across.length, down.length],
        "ids": scenery.ids[seen].tobytes(),
        "places": places.tobytes(),
        "looks": looks[:, seen].tobytes(),
        "plants": plants[:, ::stride].tobytes(),
        "sorts": b"" if scenery.sorts is None else scenery.sorts[standing][::stride].tobytes(),
    }


def _place(points: Array, across: Span, down: Span, window: Window) -> tuple[Array | slice, Array]:
    """Which points lie in the window, and where in it, in 16 bits."""
    x, y = (span.offsets(row) if span.start else row for span, row in zip((across, down), points, strict=True))
    seen: Array | slice = slice(None)
    wide, tall = window.width >= 0.9 * across.side, window.height >= 0.9 * down.side
    if not (wide and tall):
        seen = np.flatnonzero(((x < window.width) | wide) & ((y < window.height) | tall))
    scaled = np.stack([x[seen] * (_STEPS / across.length), y[seen] * (_STEPS / down.length)])
    return seen, np.minimum(scaled, _STEPS - 1).astype(np.uint16)
