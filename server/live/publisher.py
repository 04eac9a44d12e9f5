"""Making scenes of a live world: only when a viewer is ready for one, and never so often that the world slows."""

import math
import time
from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass
from typing import Any

_VIEWING_SHARE = 0.05  # of the runner's time, at most


@dataclass(frozen=True)
class Scene:
    view: Any  # None until the world is built
    run: dict[str, Any]


class Publisher:
    def __init__(self, frames: float, leeway: float, run: dict[str, Any]) -> None:
        """`frames` are those of a second. A scene may come `leeway` seconds early, to share a turn with ticks."""
        self.scene = Scene(None, run)
        self.on_scene: Callable[[], object] = lambda: None
        self.interests: Set[Hashable] = frozenset()
        self.asked = False
        self.stale = True
        self._frames, self._leeway = frames, leeway
        self._next = 0.0

    def until_due(self, now: float) -> float:
        return self._next - now if self.asked and self.stale else math.inf

    def tend(self, make: Callable[[Set[Hashable]], Scene]) -> None:
        started = time.monotonic()
        if self.until_due(started) > self._leeway:
            return
        self.asked = self.stale = False
        self.scene = make(self.interests)
        cost = min(time.monotonic() - started, 0.02)
        self._next = started + max(1 / self._frames, cost / _VIEWING_SHARE)
        self.on_scene()

    def publish_state(self, run: dict[str, Any]) -> None:
        """With the last view, for a world that can make no other."""
        self.asked = False
        self.scene = Scene(self.scene.view, run)
        self.on_scene()
