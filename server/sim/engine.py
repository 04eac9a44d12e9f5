"""A simulation: the arrays, their rules, and the few ways in which they may change."""

import weakref
from bisect import bisect_left
from collections.abc import Callable, Mapping
from typing import Self

import numpy as np

from ..common.errors import InputError
from ..native.arrays import Array, Record, Records
from .archive import Parts, pack, unpack
from .brain.layout import brain_of
from .core.breeding import develop_all, found, settle_from
from .core.constants import Cause
from .core.ground import lay
from .core.plants import sow, sprout_at
from .core.state import allocate, living, with_room, write_rules
from .core.thread_pool import ThreadPool
from .core.upkeep import bury
from .founders import Founders
from .genes import GENES
from .laws import rock, zones
from .recipe import Recipe
from .records.census import take_census, write_row
from .records.pedigree import make_room, prune
from .records.speciation import collect_flows, survey
from .records.statistics import HISTORY
from .records.taxonomy import SURVEY_EVERY
from .rules import changed

_BATCH = 60_000  # creature-ticks a kernel call: some 15 ms, so that Ctrl-C is felt


class Simulation:
    def __init__(self, parts: Parts, threads: int | None = 1) -> None:
        self.adopt(parts)
        self.on_deaths: Callable[[], object] | None = None  # called before and after whatever can kill
        self._pool = ThreadPool(threads)
        weakref.finalize(self, self._pool.dismiss)

    @classmethod
    def create(cls, recipe: Recipe, threads: int | None = 1) -> Self:
        rules = recipe.rules
        plants = int(min(rules["food.startCount"], rules["food.max"]))
        creatures = int(rules["creature.startCount"])
        sim = cls(Parts(recipe.preset, rules, allocate(rules, creatures, plants)), threads)
        sim.tally["seed"] = recipe.seed
        lay(sim.state.ground, _draw_maps(rules, recipe.seed, sim.state.ground.zones.shape))
        sow(sim.state.rules[0], sim.tally, sim.state.plants, sim.state.ground, plants, 0.0)
        for group in (Founders(creatures), *recipe.founders):
            sim.add_founders(group)
        take_census(sim.state.rules[0], sim.tally, sim.state.life, sim.state.plants, sim.state.statistics)
        survey(sim.state, sim.taxonomy, sim.event_log)
        return sim

    def adopt(self, parts: Parts) -> None:
        """Become this world."""
        self.preset = parts.preset
        self.rules = parts.rules
        self.brain = brain_of(parts.rules)
        self.state = parts.state
        self.event_log = parts.event_log
        self.taxonomy = parts.taxonomy
        self.refresh()

    def copy(self, threads: int | None = 1) -> Self:
        return type(self)(unpack(pack(self.parts())), threads)

    def parts(self) -> Parts:
        prune(self.tally, self.state.life)
        collect_flows(self.state, self.taxonomy)
        return Parts(self.preset, self.rules, self.state, self.event_log, self.taxonomy)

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

    def present(self) -> Records:
        """This moment, as one row of the history."""
        state, row = self.state, np.zeros(1, HISTORY.dtype)
        write_row(state.rules[0], self.tally, state.life, state.plants, state.statistics.bins, row[0])
        return row

    def history(self) -> Records:
        """A copy of the history. It ends with the present, so a tick that was edited since its row is there twice."""
        rows, now = self.state.statistics.history[: self.tally["history_rows"]], self.present()
        return rows.copy() if len(rows) and rows[-1] == now[0] else np.concatenate([rows, now], dtype=HISTORY.dtype)

    def warm_up(self) -> None:
        """Compile the tick, or fetch it from the cache, without running it."""
        self._pool.warm_up(self.state)

    def slot_of(self, creature: int) -> int:
        slots = living(self.state)
        place = bisect_left(slots, creature, key=self.state.life.creatures["id"].__getitem__)
        if place == len(slots) or self.state.life.creatures["id"][slots[place]] != creature:
            raise InputError(f"Creature #{creature} is not alive.")
        return int(slots[place])

    def refresh(self, first: int = 0) -> None:
        """Work out again what follows from genes and weights, which are new from the `first` eldest creature on."""
        develop_all(self.state.rules[0], self.tally, self.state.life)
        settle_from(self.state.rules[0], self.tally, self.state.life, first)

    def step(self, ticks: int, until: Callable[[], bool] = lambda: False) -> None:
        tally = self.tally
        while ticks > 0 and not until():
            pop, reseedings, hunters = self.pop, tally["genesis_events"], tally["hunters_established"]
            load = pop + (int(tally["food"]) + len(self.state.sight.plants.start)) // 30 + 1
            batch = min(ticks, _BATCH // load + 1, SURVEY_EVERY - self.tick % SURVEY_EVERY)
            self._tell_of_deaths()
            ticks -= self._pool.advance(self.state, batch)
            self._tell_of_deaths()
            if self.tick % SURVEY_EVERY == 0:
                survey(self.state, self.taxonomy, self.event_log)

            if tally["hunters_established"] > hunters:
                self.event_log.record(self.tick, "hunters", "Hunters have evolved: they live on other creatures.")
            elif tally["hunters_established"] < hunters:
                self.event_log.record(self.tick, "no-hunters", "The last hunter has died.")
            if tally["genesis_events"] > reseedings:
                self.event_log.record(self.tick, "genesis", "Life fell below the floor, and random founders appeared.")
            self._note_extinction(pop)

    def set_rules(self, changes: Mapping[str, float], source: str = "", gesture: int = 0) -> None:
        rules = changed(self.rules, changes)
        self.state = with_room(self.state, rules)
        write_rules(self.state, rules)
        develop_all(self.state.rules[0], self.tally, self.state.life)
        for name in changes:
            if rules[name] != self.rules[name]:
                self.event_log.record_rule(self.tick, name, (self.rules[name], rules[name]), source, gesture)
        self.rules = rules

    def add_founders(self, group: Founders) -> None:
        group.check(self.rules, self.pop)
        self.state = state = with_room(self.state, self.rules, group.count)
        genes = np.array([group.genes.get(name, np.nan) for name in GENES], float)
        found(state.rules[0], self.tally, state.life, state.ground.rock, group.count, group.clan, genes)
        make_room(self.tally, state.life)

    def sow(self, places: Array) -> None:
        """Plants at rows of x and y."""
        self.state = state = with_room(self.state, self.rules, more_plants=places.shape[1])
        sprout_at(state.rules[0], self.tally, state.plants, state.ground, np.ascontiguousarray(places))

    def cull(self, chosen: Array) -> None:
        """Kill the creatures at these places of `creatures()`."""
        self.state.life.creatures["cause"][living(self.state)[chosen]] = Cause.CULLED
        pop = self.pop
        self._tell_of_deaths()
        bury(self.tally, self.state.life, self.state.statistics)
        self._tell_of_deaths()
        self._note_extinction(pop)

    def _tell_of_deaths(self) -> None:
        if self.on_deaths:
            self.on_deaths()

    def _note_extinction(self, pop_before: int) -> None:
        if pop_before and not self.pop:
            self.event_log.record(self.tick, "extinction", "Extinction: the last creature has died.")


def _draw_maps(rules: Mapping[str, float], seed: int, shape: tuple[int, ...]) -> dict[str, Array]:
    """The zones and the rock of a new world."""
    generator, maps = np.random.PCG64([seed, 1]), {}
    if rules["zones.width"]:
        maps["zones"] = zones.draw(generator, shape, rules)
    if rules["rock.basin"]:
        maps["rock"] = rock.draw(generator, shape, rules)
    return maps
