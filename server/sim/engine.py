"""A simulation: the arrays, their rules, and the few ways in which they may change."""

import contextlib
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..native.arrays import Array, Records, zeros
from .archive import Parts, pack, unpack
from .brain.layout import MUSCLES
from .brain.perception import Minds, Thought
from .core.breeding import develop_all, found, settle_from
from .core.constants import Cause
from .core.ground import lay
from .core.orders import Order
from .core.plants import sow, sprout_at
from .core.state import allocate, living, with_room, write_rules
from .core.thread_pool import ThreadPool
from .core.upkeep import bury
from .custom.errors import LawError
from .custom.running import Laws
from .founders import Founders
from .genes import GENES
from .laws import rock, zones
from .recipe import Recipe
from .records.census import take_census, write_row
from .records.minds import survey_minds
from .records.pedigree import make_room, prune
from .records.readings import Readings, widened
from .records.speciation import collect_flows, survey
from .records.statistics import HISTORY
from .records.taxonomy import SURVEY_EVERY, Taxonomy
from .rules import changed

_BATCH = 60_000  # creature-ticks a kernel call: some 15 ms, so that Ctrl-C is felt


class Steering(NamedTuple):
    """Raw outputs that stand in for those of some brains."""

    slots: Array
    outputs: Array  # a row for each slot


class Simulation(Readings):
    def __init__(self, parts: Parts, threads: int | None = 1) -> None:
        self.adopt(parts)
        self.on_deaths: Callable[[], object] | None = None  # called after whatever can kill, while all are remembered
        self.reads_minds = True  # at surveys; a copy that is only counted can save the time
        self._pool = ThreadPool(threads)
        weakref.finalize(self, self._pool.dismiss)

    @classmethod
    def create(cls, recipe: Recipe, threads: int | None = 1) -> Self:
        rules, declared = recipe.rules, recipe.declared
        plants = int(min(rules["food.startCount"], rules["food.max"]))
        creatures = int(rules["creature.startCount"])
        state, taxonomy = (
            allocate(rules, creatures, plants, 0, declared),
            Taxonomy(law_causes=len(declared.parts["cause"])),
        )
        sim = cls(Parts(recipe.preset, rules, state, taxonomy=taxonomy, declared=declared, laws=recipe.laws), threads)
        sim.tally["seed"] = recipe.seed
        lay(state.ground, _draw_maps(rules, recipe.seed, state.ground.zones.shape))
        sow(state.rules[0], sim.tally, state.plants, state.ground, plants, 0.0)
        for group in (Founders(creatures), *recipe.founders):
            sim.add_founders(group)
        sim.edit_log.since = 0 if recipe.founders else None
        take_census(sim.state.rules[0], sim.tally, sim.state.life, sim.state.plants, sim.state.statistics)
        sim._survey()
        sim.state.statistics.law_history[0] = sim._measures()
        return sim

    def adopt(self, parts: Parts) -> None:
        """Become this world."""
        assert len(parts.laws) == len(parts.declared.manifests)
        self.preset = parts.preset
        self.rules = parts.rules
        self.declared = parts.declared
        self.laws = parts.laws
        self.brain = parts.declared.brain(parts.rules)
        self.state = parts.state
        self.tally = parts.state.tally[0]
        self._watched = parts.state.tally[["tick", "pop", "hunters_established", "genesis_events", "history_every"]]
        self.event_log = parts.event_log
        self.edit_log = parts.edit_log
        self.taxonomy = parts.taxonomy
        self._running = Laws(parts.laws, parts.declared, parts.state)
        self.refresh()

    def copy(self, threads: int | None = 1) -> Self:
        return type(self)(unpack(pack(self.parts()), self.laws), threads)

    def parts(self, tidy: bool = True) -> Parts:
        """Only tidy ones can be packed."""
        if tidy:
            prune(self.tally, self.state.life)
            collect_flows(self.state, self.taxonomy)
        records = self.event_log, self.taxonomy, self.edit_log
        return Parts(self.preset, self.rules, self.state, *records, self.declared, self.laws)

    def pedigree(self) -> Records:
        """The living and those of their ancestors that are remembered, in order of birth."""
        prune(self.tally, self.state.life)
        return self.state.life.pedigree[: self.tally["pedigree_rows"]].copy()

    def present(self) -> Records:
        """This moment, as one row of the history."""
        state, row = self.state, np.zeros(1, HISTORY.dtype)
        write_row(state.rules[0], self.tally, state.life, state.plants, state.statistics.bins, row[0])
        return widened(row, self.declared.measures, self._measures()[None])

    def history(self) -> Records:
        """It ends with the present, so a tick that was edited since its row is there twice."""
        rows, now = self.past_rows(), self.present()
        names = list(HISTORY.columns)
        if len(rows) and rows[names][-1] == now[names][0]:
            rows = rows[:-1]
        return np.concatenate([rows, now], dtype=rows.dtype)

    def thoughts(self, creatures: Sequence[int]) -> list[Thought]:
        """What each will sense and think in the coming tick."""
        slots = [self.slot_of(creature) for creature in creatures]
        if not slots:
            return []
        with self.about_to_tick():
            return list(map(Minds(self.state).next_thought, slots))

    @contextlib.contextmanager
    def about_to_tick(self) -> Iterator[None]:
        """Within it, the senses of users' laws read as they will in the coming tick."""
        try:
            if self.laws:
                with contextlib.suppress(LawError):  # the step will tell of it
                    self._running.give_orders(self.state, self.rules)
            yield
        finally:
            self._running.withdraw(self.state, self.rules)

    def warm_up(self) -> None:
        """Compile the tick, or fetch it from the cache, without running it."""
        self._pool.warm_up(self.state)
        self.thoughts(self.state.life.creatures["id"][living(self.state)[:1]])

    def refresh(self, first: int = 0) -> None:
        """Work out again what follows from genes and weights, which are new from the `first` eldest creature on."""
        settle_from(self.state.rules[0], self.tally, self.state.life, first)
        develop_all(self.state.rules[0], self.tally, self.state.life)

    def step(self, ticks: int, until: Callable[[], bool] = lambda: False, steering: Steering | None = None) -> None:
        """After a `LawError` the world is whole, at the last tick that it reached."""
        while ticks > 0 and not until():
            _, pop, hunters, reseedings, _ = self._watched.item()
            self._make_room_for_deaths()
            ticks -= self._advance_under_orders(steering) if self.laws or steering else self._advance_freely(ticks)
            if self.on_deaths:
                self.on_deaths()
            tick, pop_now, hunters_now, reseedings_now, history_every = self._watched.item()
            if tick % SURVEY_EVERY == 0:
                self._survey()

            if hunters_now > hunters:
                self.event_log.record(tick, "hunters", "Hunters have evolved: they live on other creatures.")
            elif hunters_now < hunters:
                self.event_log.record(tick, "no-hunters", "The last hunter has died.")
            if reseedings_now > reseedings:
                self.event_log.record(tick, "genesis", "Life fell below the floor, and random founders appeared.")
            if not pop_now:
                self._note_extinction(pop)
            if self.laws and tick % history_every == 0:
                self._finish_row()

    def _survey(self) -> None:
        survey(self.state, self.taxonomy, self.event_log, self.declared)
        if self.brain.wired and self.reads_minds:
            survey_minds(self, self.taxonomy, self.event_log)

    def _advance_freely(self, ticks: int) -> int:
        load = self.pop + (int(self.tally["food"]) + len(self.state.sight.plants.start)) // 30 + 1
        return self._pool.advance(self.state, min(ticks, _BATCH // load + 1, SURVEY_EVERY - self.tick % SURVEY_EVERY))

    def _advance_under_orders(self, steering: Steering | None) -> int:
        try:
            if self.laws:
                self._running.give_orders(self.state, self.rules)
            if steering:
                self._steer(steering)
            return self._pool.advance(self.state, 1)
        finally:
            self._running.withdraw(self.state, self.rules)

    def _steer(self, steering: Steering) -> None:
        orders, ranks, seats = self.state.life.orders, self.state.life.ranks, len(steering.slots)
        if not self.laws:  # everyone else can share one empty column, which saves a pass over the world
            ranks.fill(min(seats, len(ranks) - 1))
            ranks[steering.slots] = np.arange(seats)
        columns = ranks[steering.slots]
        orders[Order.STEERED] = 0
        orders[Order.STEERED, columns] = 1
        orders[Order.TURN : Order.BITE + 1, columns] = steering.outputs[:, :MUSCLES].T
        self.state.rules["ordered"] |= 1 << Order.STEERED

    def _measures(self, forgiving: bool = True) -> Array:
        return self._running.measure(self.state, self.rules, forgiving) if self.laws else np.zeros(0)

    def _finish_row(self) -> None:
        row = self.state.statistics.law_history[self.tally["history_rows"] - 1]
        try:
            row[:] = self._measures(forgiving=False)
        except LawError:
            row[:] = self._measures()
            raise

    def set_rules(self, changes: Mapping[str, float], source: str = "", gesture: int = 0) -> None:
        rules = changed(self.rules, changes, self.declared)
        self.state = with_room(self.state, rules, self.declared)
        write_rules(self.state, rules, self.declared)
        develop_all(self.state.rules[0], self.tally, self.state.life)
        for name in changes:
            if rules[name] != self.rules[name]:
                self.event_log.record_rule(self.tick, name, (self.rules[name], rules[name]), source, gesture)
                self.edit_log.first_rules.setdefault(name, float(self.rules[name]))
        self.rules = rules

    def reseed(self, seed: int) -> None:
        if self.edit_log.first_seed is None:
            self.edit_log.first_seed = self.seed
        self.tally["seed"] = seed

    def add_founders(self, group: Founders) -> None:
        group.check(self.rules, self.pop, self.declared)
        self.state = state = with_room(self.state, self.rules, self.declared, group.count)
        genes = np.array([group.genes.get(name, np.nan) for name in GENES], float)
        genes.flags.writeable = False  # as the tick passes them, so that one compiled `found` serves both
        found(state.rules[0], self.tally, state.life, state.ground.rock, group.count, group.clan, genes)
        make_room(self.tally, state.life)
        for name in group.genes.keys() - GENES.keys():
            self.column(name)[living(state)[self.pop - group.count :]] = group.genes[name]

    def column(self, name: str) -> Array:
        """The world's own values of one of the creatures' columns, by slot."""
        life, traits = self.state.life, [part.name for part in self.declared.traits]
        return life.traits[:, traits.index(name)] if name in traits else life.creatures[name]

    def enlist(self, chosen: Array, clan: int) -> None:
        """Put the creatures at these places of `creatures()` in a clan, which their descendants keep."""
        self.column("clan")[living(self.state)[chosen]] = clan

    def sow(self, places: Array) -> None:
        """Plants at rows of x and y."""
        self.state = state = with_room(self.state, self.rules, self.declared, more_plants=places.shape[1])
        sprout_at(state.rules[0], self.tally, state.plants, state.ground, np.ascontiguousarray(places))

    def cull(self, chosen: Array) -> None:
        """Kill the creatures at these places of `creatures()`."""
        self.column("cause")[living(self.state)[chosen]] = Cause.CULLED
        pop = self.pop
        self._make_room_for_deaths()
        bury(self.tally, self.state.life, self.state.statistics)
        if self.on_deaths:
            self.on_deaths()
        self._note_extinction(pop)

    def _make_room_for_deaths(self) -> None:
        """Whoever is told of deaths must miss none, and everyone could die at once."""
        statistics = self.state.statistics
        if self.on_deaths and len(statistics.obituaries) < self.pop:
            ring = zeros(2 * self.pop, statistics.obituaries.dtype)
            traits = zeros((len(ring), len(self.declared.traits)), np.float32)
            self.state = self.state._replace(statistics=statistics._replace(obituaries=ring, last_traits=traits))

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
