"""A simulation: the arrays, their rules, and the few ways in which they may change."""

import weakref
from collections.abc import Callable, Mapping
from typing import Any, Self

from .anatomy import Cause
from .archive import Parts, pack, unpack
from .chronicle import Chronicle
from .crew import Crew
from .founders import CHOOSABLE, Founders
from .kernels.annals import take_census
from .kernels.breeding import digest_all, found
from .kernels.plants import sow
from .kernels.upkeep import bury
from .recipe import Recipe
from .rules import Rules, changed
from .state import Array, Record, Records, State, allocate, living, with_room, write_rules

_BATCH = 60_000  # creature-ticks a kernel call: some 15 ms, so that Ctrl-C is felt


class Simulation:
    def __init__(self, preset: str, rules: Rules, state: State, chronicle: Chronicle, threads: int | None = 1) -> None:
        self.preset = preset
        self.rules = rules
        self.state = state
        self.chronicle = chronicle
        self._crew = Crew(threads)
        weakref.finalize(self, self._crew.dismiss)

    @classmethod
    def create(cls, recipe: Recipe, threads: int | None = 1) -> Self:
        rules = recipe.rules
        plants, creatures = (
            min(int(rules["food.startCount"]), int(rules["food.max"])),
            int(rules["creature.startCount"]),
        )
        sim = cls(recipe.preset, rules, allocate(rules, creatures, plants), Chronicle(), threads)
        sim.tally["seed"] = recipe.seed
        sow(sim.state.rules[0], sim.tally, sim.state.plants, plants, 0.0)
        for group in (Founders(creatures), *recipe.founders):
            sim.add_founders(group)
        take_census(sim.tally, sim.state.life, sim.state.annals)
        return sim

    @classmethod
    def restore(cls, parts: Parts, threads: int | None = 1) -> Self:
        sim = cls(parts.preset, parts.rules, parts.state, parts.chronicle, threads)
        digest_all(sim.state.rules[0], sim.tally, sim.state.life)
        return sim

    def copy(self, threads: int | None = 1) -> Self:
        return self.restore(unpack(pack(self.parts())), threads)

    def parts(self) -> Parts:
        return Parts(self.preset, self.rules, self.state, self.chronicle)

    @property
    def tally(self) -> Record:
        return self.state.tally[0]

    @property
    def tick(self) -> int:
        return int(self.tally["tick"])

    @property
    def pop(self) -> int:
        return int(self.tally["pop"])

    def creatures(self) -> Records:
        """A copy of the living, in order of birth."""
        return self.state.life.creatures.take(living(self.state))

    def warm_up(self) -> None:
        """Compile the tick, or fetch it from the cache, without running it."""
        self._crew.warm_up(self.state)

    def step(self, ticks: int, until: Callable[[], bool] = lambda: False) -> None:
        tally = self.tally
        while ticks > 0 and not until():
            pop, reseedings, hunters = self.pop, tally["genesis_events"], tally["hunters_established"]
            load = pop + (int(tally["food"]) + len(self.state.sight.plants.start)) // 30 + 1
            ticks -= self._crew.advance(self.state, min(ticks, _BATCH // load + 1))

            if tally["hunters_established"] > hunters:
                self.chronicle.record(self.tick, "hunters", "Hunters have evolved: they live on other creatures.")
            elif tally["hunters_established"] < hunters:
                self.chronicle.record(self.tick, "no-hunters", "The last hunter has died.")
            if tally["genesis_events"] > reseedings:
                self.chronicle.record(self.tick, "genesis", "Life fell below the floor, and random founders appeared.")
            elif pop and not self.pop:
                self.chronicle.record(self.tick, "extinction", "Extinction: the last creature has died.")

    def set_rules(self, changes: Mapping[str, float], source: str = "") -> None:
        rules = changed(self.rules, changes)
        self.state = with_room(self.state, rules)
        write_rules(self.state, rules)
        for name in changes:
            if rules[name] != self.rules[name]:
                self.chronicle.record(self.tick, "rule", f"{name} was set to {rules[name]:g}.", name, source)
        self.rules = rules

    def add_founders(self, group: Founders) -> None:
        group.check(self.rules, self.pop)
        self.state = state = with_room(self.state, self.rules, group.count)
        genes: Any = tuple(float(group.chosen().get(name, "nan")) for name in CHOOSABLE)
        found(state.rules[0], self.tally, state.life, group.count, group.clan, genes)

    def cull(self, chosen: Array) -> None:
        """Kill the creatures at these places of `creatures()`."""
        self.state.life.creatures["cause"][living(self.state)[chosen]] = Cause.CULLED
        bury(self.tally, self.state.life, self.state.annals.obituaries)
