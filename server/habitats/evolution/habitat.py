"""The terrarium as its runner sees it."""

import secrets
from collections.abc import Hashable, Set
from typing import Any

import numpy as np

from ...live.habitat import Habitat
from ...native.arrays import Array, Records
from ...saves import Save
from ...saves.worldfile import save_of, to_save
from ...sim.anatomy import GRAZER_BELOW, HUNTER_ABOVE, Cause
from ...sim.engine import Simulation
from ...sim.knobs import KNOBS
from ...sim.perception import Minds
from ...sim.rules import PRESETS, Rules, capacity_of
from ...sim.senses import sense_names
from ...sim.snapshot import snapshot
from ...sim.state import living
from ...sim.timeline import Timeline
from .inspector import Studio
from .saving import label_of
from .view import CHARTED, DIET, ENERGY, HEADING, HUE, ID_MASK, RADIUS, View

OPENING_SPEED = 3
OPENING_TICKS = 6000  # by then hunters are overdue, and hurrying would only hide the grazers
_FLASH = 3  # ticks for which a bite shows
_LATEST_DEATHS = 1024


class Evolution(Habitat):
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self._world = secrets.token_hex(4)  # lets a page tell a new world from a reconnection
        self.timeline = Timeline(sim)
        self._seeks = 0
        self._about: dict[str, Any] = {}
        self._ghosts: list[dict[str, Any]] = []
        self._haunting: tuple[object, object] = None, None
        self._studio = Studio(sim)
        self._viewed = int(sim.tally["obituary_count"])
        self._young = sim.preset == "wild" and not any(event.kind == "hunters" for event in sim.event_log.events)

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def horizon(self) -> int:
        return self.timeline.latest

    @property
    def label(self) -> str:
        return label_of(self.sim.preset, int(self.sim.tally["seed"]))

    def warm_up(self) -> None:
        self.sim.warm_up()
        for slot in living(self.sim.state)[:1]:
            Minds(self.sim.state).next_thought(slot)

    def step(self, ticks: int) -> None:
        self.timeline.step(ticks)

    def seek(self, tick: int) -> None:
        self.timeline.seek(tick)
        self._seeks += 1
        self._about, self._studio, self._young = {}, Studio(self.sim), False
        self._viewed = int(self.sim.tally["obituary_count"])

    def usual_rules(self) -> Rules:
        """The preset's, for a world of this size."""
        rules, usual = self.sim.rules, PRESETS[self.sim.preset]
        area = rules["world.width"] * rules["world.height"] / (usual["world.width"] * usual["world.height"])
        scaled = {name: usual[name] * (area if knob.scaling == 2 else 1) for name, knob in KNOBS.items()}
        return {
            name: rules[name] if knob.fixed else round(scaled[name], 0 if knob.whole else 6)
            for name, knob in KNOBS.items()
        }

    def opening_speed(self) -> float | None:
        self._young &= self.tick < OPENING_TICKS and not self.sim.tally["hunters_established"]
        return OPENING_SPEED if self._young else None

    def status(self) -> dict[str, Any]:
        return snapshot(self.sim)

    def dump(self, at_horizon: bool = False) -> Save:
        if at_horizon and self.timeline.end:
            return save_of(self.timeline.end.body)
        return to_save(self.sim.parts())

    def view(self, interests: Set[Hashable]) -> View:
        sim, tally = self.sim, self.sim.tally
        creatures, plants = sim.creatures(), sim.state.plants[: tally["food"]]
        diet = creatures["diet"].copy()
        guilds = np.count_nonzero(diet < GRAZER_BELOW), np.count_nonzero(diet > HUNTER_ABOVE)
        return View(
            about=self._describe(),
            counts=[int(n) for n in (sim.tick, sim.pop, len(plants), *guilds, self.timeline.earliest, self.horizon)],
            places=np.stack([creatures["x"], creatures["y"]]),
            ids=(creatures["id"] & ID_MASK).astype(np.uint32),
            looks=self._looks(creatures, diet),
            species=creatures["species"].copy(),
            species_hues=[(each.id, each.hue) for each in sim.taxonomy.living()],
            ages=creatures["age"].copy(),
            plants=np.stack([plants["x"], plants["y"]]),
            kills=self._latest_kills(),
            history=sim.state.statistics.history[: tally["history_rows"]].copy(),
            history_every=int(tally["history_every"]),
            events=tuple(sim.event_log.events),
            ghosts=self._other_futures(),
            portraits=self._studio.portraits({wanted for wanted in interests if isinstance(wanted, int)}, creatures),
        )

    def _looks(self, creatures: Records, diet: Array) -> Array:
        rules, radius, last_bite = self.sim.rules, creatures["radius"].copy(), creatures["last_bite"]
        looks = np.empty((5, len(creatures)), np.uint8)
        looks[HEADING] = creatures["heading"] * (255.99 / (2 * np.pi))
        looks[RADIUS] = radius * (255 / rules["creature.maxRadius"])
        looks[RADIUS] &= 254
        looks[HUE] = creatures["hue"] * (255.99 / 360)
        looks[DIET] = diet * 255 + 0.5
        looks[ENERGY] = np.minimum(creatures["energy"] / capacity_of(rules, radius), 1) * 127
        looks[ENERGY] |= (last_bite > max(self.tick - _FLASH, 0)).view(np.uint8) << 7
        return looks

    def _latest_kills(self) -> Records:
        count, obituaries = int(self.sim.tally["obituary_count"]), self.sim.state.statistics.obituaries
        latest = obituaries.take(np.arange(max(self._viewed, count - _LATEST_DEATHS), count), mode="wrap")
        self._viewed = count
        return latest[latest["cause"] == Cause.PREYED]

    def _other_futures(self) -> list[dict[str, Any]]:
        ghost, end = self.timeline.ghost, self.timeline.end
        if ghost is not self._haunting[0] or end is not self._haunting[1]:
            self._haunting, self._ghosts = (ghost, end), []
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
            usual = self.usual_rules()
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
            }
        return self._about


def _charted(history: dict[str, Array]) -> dict[str, Any]:
    return {name: history[name].tolist() for name in CHARTED}
