"""The terrarium as its runner sees it."""

import secrets
from collections.abc import Hashable, Set
from typing import Any

import numpy as np

from ...saves import Save
from ...sim.anatomy import GRAZER_BELOW, HUNTER_ABOVE, Cause
from ...sim.census import snapshot
from ...sim.engine import Simulation
from ...sim.mind import Minds
from ...sim.rules import PRESETS, capacity_of
from ...sim.senses import sense_names
from ...sim.state import Array, Records, living
from ...worldfile import to_save
from .builders import label_of
from .portraits import Studio
from .view import ID_MASK, View

OPENING_SPEED = 5
OPENING_TICKS = 6000  # by then hunters are overdue, and hurrying would only hide the grazers
_FLASH = 3  # ticks for which a bite shows
_LATEST_DEATHS = 1024


class Evolution:
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self._world = secrets.token_hex(4)  # lets a page tell a new world from a reconnection
        self._about: dict[str, Any] = {}
        self._studio = Studio(sim)
        self._viewed = int(sim.tally["obituary_count"])
        self._young = sim.preset == "wild" and not any(event.kind == "hunters" for event in sim.chronicle.events)

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def label(self) -> str:
        return label_of(self.sim.preset, int(self.sim.tally["seed"]))

    def warm_up(self) -> None:
        self.sim.warm_up()
        for slot in living(self.sim.state)[:1]:
            Minds(self.sim).next_thought(slot)

    def step(self, ticks: int) -> None:
        self.sim.step(ticks)

    def opening_speed(self) -> float | None:
        self._young &= self.tick < OPENING_TICKS and not self.sim.tally["hunters_established"]
        return OPENING_SPEED if self._young else None

    def status(self) -> dict[str, Any]:
        return snapshot(self.sim)

    def dump(self) -> Save:
        return to_save(self.sim.parts())

    def view(self, interests: Set[Hashable]) -> View:
        sim, tally = self.sim, self.sim.tally
        creatures, plants = sim.creatures(), sim.state.plants[: tally["food"]]
        diet = creatures["diet"].copy()
        guilds = np.count_nonzero(diet < GRAZER_BELOW), np.count_nonzero(diet > HUNTER_ABOVE)
        return View(
            about=self._describe(),
            counts=[int(n) for n in (sim.tick, sim.pop, len(plants), *guilds, creatures["generation"].max(initial=0))],
            places=np.stack([creatures["x"], creatures["y"]]),
            ids=(creatures["id"] & ID_MASK).astype(np.uint32),
            looks=self._looks(creatures, diet),
            plants=np.stack([plants["x"], plants["y"]]),
            kills=self._latest_kills(),
            history=sim.state.annals.history[: tally["history_rows"]].copy(),
            history_every=int(tally["history_every"]),
            events=tuple(sim.chronicle.events),
            portraits=self._studio.portraits({wanted for wanted in interests if isinstance(wanted, int)}, creatures),
        )

    def _looks(self, creatures: Records, diet: Array) -> Array:
        rules, radius, last_bite = self.sim.rules, creatures["radius"].copy(), creatures["last_bite"]
        looks = np.empty((5, len(creatures)), np.uint8)
        looks[0] = creatures["heading"] * (255.99 / (2 * np.pi))
        looks[1] = radius * (255.49 / rules["creature.maxRadius"]) + 0.5
        looks[2] = creatures["hue"] * (255.99 / 360)
        looks[3] = diet * 255 + 0.5
        looks[4] = np.minimum(creatures["energy"] / capacity_of(rules, radius), 1) * 127
        looks[4] |= (last_bite > max(self.tick - _FLASH, 0)).view(np.uint8) << 7
        return looks

    def _latest_kills(self) -> Records:
        count, obituaries = int(self.sim.tally["obituary_count"]), self.sim.state.annals.obituaries
        latest = obituaries.take(np.arange(max(self._viewed, count - _LATEST_DEATHS), count), mode="wrap")
        self._viewed = count
        return latest[latest["cause"] == Cause.PREYED]

    def _describe(self) -> dict[str, Any]:
        sim = self.sim
        if self._about.get("rules") is not sim.rules:
            width, height = sim.rules["world.width"], sim.rules["world.height"]
            usual = PRESETS[sim.preset]
            area = width * height / (usual["world.width"] * usual["world.height"])
            self._about = {
                "world": self._world,
                "preset": sim.preset,
                "seed": int(sim.tally["seed"]),
                "width": width,
                "height": height,
                "rules": sim.rules,
                "usualGrowth": usual["food.spawnPerTick"] * area,
                "usualFloor": max(round(usual["pop.injectFloor"] * area), 1),
                "senses": sense_names(sim.rules),
            }
        return self._about
