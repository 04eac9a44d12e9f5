"""Copying a moment of the terrarium out for its viewers."""

import secrets
from collections.abc import Hashable, Set
from typing import Any

import numpy as np

from ...native.arrays import Array, Records
from ...sim.anatomy import GRAZER_BELOW, HUNTER_ABOVE, Cause
from ...sim.queries import Genes, Presets
from ...sim.rules import capacity_of, usual_rules
from ...sim.state import standing
from ...sim.tables.senses import sense_names
from ...sim.tables.statistics import CHARTED
from ...sim.timeline import Timeline
from .inspector import Inspector
from .view import DIET, ENERGY, HEADING, HUE, ID_MASK, RADIUS, View

_FLASH = 3  # ticks for which a bite shows
_LATEST_DEATHS = 1024


class ViewMaker:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.sim = timeline.sim
        self._world = secrets.token_hex(4)  # lets a page tell a new world from a reconnection
        self._seeks = 0
        self._ghosts: list[dict[str, Any]] = []
        self._futures: tuple[object, object] = None, None
        self._start_afresh()

    def after_seek(self) -> None:
        self._seeks += 1
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._about: dict[str, Any] = {}
        self._inspector = Inspector(self.sim)
        self._viewed = int(self.sim.tally["obituary_count"])

    def view(self, interests: Set[Hashable]) -> View:
        sim, tally = self.sim, self.sim.tally
        creatures, plants = sim.creatures(), sim.state.plants[: tally["food"]]
        diet = creatures["diet"].copy()
        guilds = np.count_nonzero(diet < GRAZER_BELOW), np.count_nonzero(diet > HUNTER_ABOVE)
        return View(
            about=self._describe(),
            counts=[
                int(n)
                for n in (sim.tick, sim.pop, standing(sim.state), *guilds, self.timeline.earliest, self.timeline.latest)
            ],
            places=np.stack([creatures["x"], creatures["y"]]),
            ids=(creatures["id"] & ID_MASK).astype(np.uint32),
            looks=self._looks(creatures, diet),
            creatures=creatures,
            species_hues=[(each.id, each.hue) for each in sim.taxonomy.living()],
            plants=np.stack([plants["x"], plants["y"]]),
            kills=self._latest_kills(),
            history=sim.state.statistics.history[: tally["history_rows"]].copy(),
            history_every=int(tally["history_every"]),
            events=tuple(sim.event_log.events),
            ghosts=self._other_futures(),
            portraits=self._inspector.portraits({wanted for wanted in interests if isinstance(wanted, int)}, creatures),
        )

    def _looks(self, creatures: Records, diet: Array) -> Array:
        rules, radius, last_bite = self.sim.rules, creatures["radius"].copy(), creatures["last_bite"]
        looks = np.empty((5, len(creatures)), np.uint8)
        looks[HEADING] = creatures["heading"] * (255.99 / (2 * np.pi))
        looks[RADIUS] = radius * (255 / rules["creature.maxRadius"])
        looks[RADIUS] &= 254
        looks[HUE] = creatures["hue"] * (255.99 / 360)
        looks[DIET] = diet * 255 + 0.5
        looks[ENERGY] = np.minimum(creatures["energy"] / capacity_of(rules, creatures), 1) * 127
        looks[ENERGY] |= (last_bite > max(self.sim.tick - _FLASH, 0)).view(np.uint8) << 7
        return looks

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
                "senses": sense_names(sim.rules),
                "genes": Genes().answer(sim),
                "presets": Presets().answer(sim),
            }
        return self._about


def _charted(history: dict[str, Array]) -> dict[str, Any]:
    return {name: history[name].tolist() for name in CHARTED if name in history}
