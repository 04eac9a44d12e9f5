"""Copying a moment of the terrarium out for its viewers."""

import math
import secrets
from collections.abc import Hashable, Set

import numpy as np

from ...native.arrays import Array, Records
from ...sim.control.queries import Genes, Laws, Presets
from ...sim.control.timeline import Timeline
from ...sim.core.constants import Cause
from ...sim.core.rule_record import varies
from ...sim.records.statistics import CHARTED
from ...sim.rules import usual_rules
from .inspector import Inspector
from .messages import About, Charted, Ghost, Map
from .scenery import Scenery
from .view import View

_LATEST_DEATHS = 1024
_MOST_FIELD_CELLS = 16_000


class ViewMaker:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.sim = timeline.sim
        self._world = secrets.token_hex(4)  # lets a page tell a new world from a reconnection
        self._seeks = 0
        self._ghosts: list[Ghost] = []
        self._futures: tuple[object, object] = None, None
        self._ground = Map(columns=0, cells=b"")
        self._fields: list[Map] = []
        self._start_afresh()

    def after_seek(self) -> None:
        self._seeks += 1
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._about: About | None = None
        self._ground_after: object = self
        self.inspector = Inspector(self.sim)
        self._viewed = self.sim.totals()["obituary_count"]

    def view(self, interests: Set[Hashable]) -> View:
        sim, about = self.sim, self._describe()
        creatures, totals = sim.creatures(), sim.totals()
        [now], timeline = sim.present(), self.timeline
        first_event = timeline.keyframes[0].last_event + 1 if timeline.keyframes else 2**53
        reach = timeline.earliest, timeline.latest, timeline.end is not None, first_event
        return View(
            about=about,
            counts=[int(n) for n in (*(now[name] for name in ("tick", "pop", "food", "grazers", "hunters")), *reach)],
            now=[now[name].item() for name in about["charted"]],
            scenery=Scenery(creatures, sim.plants(), sim.rules, sim.tick, self._plants_vary, sim.declared),
            species_hues=[(each.id, each.hue) for each in sim.taxonomy.living()],
            ground=self._chart_ground(),
            fields=self._chart_fields(),
            names=sim.taxonomy.names,
            kills=self._latest_kills(totals["obituary_count"]),
            history=sim.past_rows(),
            history_every=totals["history_every"],
            events=tuple(sim.event_log.events),
            ghosts=self._other_futures(),
            portraits=self.inspector.portraits({wanted for wanted in interests if isinstance(wanted, int)}, creatures),
        )

    def _chart_ground(self) -> Map:
        """A byte a cell: its zone, and 4 for rock. Only an edit by hand can change it."""
        hand = next((event for event in reversed(self.sim.event_log.events) if event.subject == "paint"), None)
        if hand is not self._ground_after:
            self._ground_after = hand
            cells = self.sim.ground_map("zones") | self.sim.ground_map("rock") << 2
            charted = Map(columns=cells.shape[1], cells=cells.tobytes() if cells.any() else b"")
            self._ground = self._ground if charted == self._ground else charted
        return self._ground

    def _chart_fields(self) -> list[Map]:
        """A byte a cell, for values from 0 to 1. A large world's cells are sampled."""
        maps = []
        for cells in (self.sim.ground_map(part.name) for part in self.sim.declared.parts["field"] if part.colour):
            stride = math.ceil(math.sqrt(cells.size / _MOST_FIELD_CELLS))
            shades = np.ceil(cells[::stride, ::stride].clip(0, 1) * 255 - 0.5).astype(np.uint8)
            maps.append(Map(columns=shades.shape[1], cells=shades.tobytes()))
        self._fields = self._fields if maps == self._fields else maps
        return self._fields

    def _latest_kills(self, count: int) -> Records:
        latest = self.sim.obituaries(max(self._viewed, count - _LATEST_DEATHS))
        self._viewed = count
        return latest[latest["cause"] == Cause.PREYED]

    def _other_futures(self) -> list[Ghost]:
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

    def _describe(self) -> About:
        sim = self.sim
        if self._about is None or self._about["rules"] is not sim.rules:
            self._plants_vary = varies("plants", sim.rules)
            usual = usual_rules(sim.preset, sim.rules)
            self._about = {
                "world": self._world,
                "epoch": f"{self._world} {self._seeks}",
                "preset": sim.preset,
                "seed": sim.seed,
                "width": sim.rules["world.width"],
                "height": sim.rules["world.height"],
                "rules": sim.rules,
                "usualGrowth": usual["food.spawnPerTick"],
                "usualFloor": max(usual["pop.injectFloor"], 1),
                "usualMutation": usual["mutation.weightRate"],
                "charted": [*CHARTED, *(part.name for part in sim.declared.measures if part.kind != "cause")],
                "senses": sim.sense_names(),
                "muscles": sim.brain.muscle_names,
                "parts": [part for law in Laws().answer(sim) for part in law["parts"]],
                "genes": Genes().answer(sim),
                "presets": Presets().answer(sim),
            }
        return self._about


def _charted(history: dict[str, Array]) -> Charted:
    return {name: history[name].tolist() for name in CHARTED if name in history}
