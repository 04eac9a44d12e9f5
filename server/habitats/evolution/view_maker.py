"""Copying a moment of the terrarium out for its viewers."""

import secrets
from collections.abc import Hashable, Set
from typing import Any

import numpy as np

from ...native.arrays import Array, Records
from ...sim.brain.layout import sense_names
from ...sim.control.queries import Genes, Presets
from ...sim.control.timeline import Timeline
from ...sim.core.constants import Cause
from ...sim.records.statistics import CHARTED
from ...sim.rules import usual_rules
from .inspector import Inspector
from .scenery import Scenery
from .view import View

_LATEST_DEATHS = 1024


class ViewMaker:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.sim = timeline.sim
        self._world = secrets.token_hex(4)  # lets a page tell a new world from a reconnection
        self._seeks = 0
        self._ghosts: list[dict[str, Any]] = []
        self._futures: tuple[object, object] = None, None
        self._ground: dict[str, Any] = {}
        self._start_afresh()

    def after_seek(self) -> None:
        self._seeks += 1
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._about: dict[str, Any] = {}
        self._ground_after: object = self
        self.inspector = Inspector(self.sim)
        self._viewed = int(self.sim.tally["obituary_count"])

    def view(self, interests: Set[Hashable]) -> View:
        sim, tally = self.sim, self.sim.tally
        creatures, plants = sim.creatures(), sim.state.plants.take(np.arange(tally["food"]))
        [now], timeline = sim.present(), self.timeline
        first_event = timeline.keyframes[0].last_event + 1 if timeline.keyframes else 2**53
        reach = timeline.earliest, timeline.latest, timeline.end is not None, first_event
        return View(
            about=self._describe(),
            counts=[int(n) for n in (*(now[name] for name in ("tick", "pop", "food", "grazers", "hunters")), *reach)],
            now=[now[name].item() for name in CHARTED],
            scenery=Scenery(creatures, plants, sim.rules, sim.tick, bool(sim.state.rules["plants_vary"][0])),
            species_hues=[(each.id, each.hue) for each in sim.taxonomy.living()],
            ground=self._chart_ground(),
            names=sim.taxonomy.names,
            kills=self._latest_kills(),
            history=sim.state.statistics.history[: tally["history_rows"]].copy(),
            history_every=int(tally["history_every"]),
            events=tuple(sim.event_log.events),
            ghosts=self._other_futures(),
            portraits=self.inspector.portraits({wanted for wanted in interests if isinstance(wanted, int)}, creatures),
        )

    def _chart_ground(self) -> dict[str, Any]:
        """A byte a cell: its zone, and 4 for rock. Only an edit by hand can change it."""
        hand = next((event for event in reversed(self.sim.event_log.events) if event.subject == "paint"), None)
        if hand is not self._ground_after:
            self._ground_after, ground = hand, self.sim.state.ground
            cells = ground.zones | ground.rock.astype(np.uint8) << 2
            charted = {"columns": cells.shape[1], "cells": cells.tobytes() if cells.any() else b""}
            self._ground = self._ground if charted == self._ground else charted
        return self._ground

    def _latest_kills(self) -> Records:
        count, obituaries = int(self.sim.tally["obituary_count"]), self.sim.state.statistics.obituaries
        latest = obituaries.take(np.arange(max(self._viewed, count - _LATEST_DEATHS), count), mode="wrap")
        self._viewed = count
        return latest[latest["cause"] == Cause.PREYED]

    def _other_futures(self) -> list[dict[str, Any]]:
        ghost, end = self.timeline.ghost, self.timeline.end
        if ghost is not self._futures[0] or end is not self._futures[1]:
            self._futures, self._ghosts = (ghost, end), []
            if ghost:
                self._ghosts.append({"forked": ghost.forked, "columns": _charted(ghost.history), "events": []})
            if end:
                self._ghosts.append(
                    {"forked": None, "columns": _charted(end.body["history"]), "events": end.body["events"]}
                )
        return self._ghosts

    def _describe(self) -> dict[str, Any]:
        sim = self.sim
        if self._about.get("rules") is not sim.rules:
            usual = usual_rules(sim.preset, sim.rules)
            self._about = {
                "world": self._world,
                "epoch": f"{self._world} {self._seeks}",  # when it changes, what a page was sent no longer holds
                "preset": sim.preset,
                "seed": int(sim.tally["seed"]),
                "width": sim.rules["world.width"],
                "height": sim.rules["world.height"],
                "rules": sim.rules,
                "usualGrowth": usual["food.spawnPerTick"],
                "usualFloor": max(usual["pop.injectFloor"], 1),
                "usualMutation": usual["mutation.weightRate"],
                "charted": CHARTED,
                "senses": sense_names(sim.rules),
                "genes": Genes().answer(sim),
                "presets": Presets().answer(sim),
            }
        return self._about


def _charted(history: dict[str, Array]) -> dict[str, Any]:
    return {name: history[name].tolist() for name in CHARTED if name in history}
