"""Running a world's own laws. They only prepare orders, which the compiled tick carries out, so one that fails
has changed nothing."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from ...common.errors import InputError, brief
from ...native.arrays import Array
from ..core.breeding import develop_all
from ..core.columns import MOST_ENERGY
from ..core.orders import Order, first_trait_row
from ..core.rule_record import RULES, field_name
from ..core.state import State, write_rules
from ..presets import Rules
from ..rules import changed
from . import kernels
from .errors import LawError, Place, described, in_words, line_that_spoils, place_of
from .law import Binder, Law, declarations
from .manifest import LARGEST, Declared
from .present import GROWTH, Present, Stage

_DOUBT_EVERY = 250  # ticks, at which the laws are run twice to see that they agree with themselves
_ORDERED: dict[int, tuple[str, float, float]] = {
    Order.COST: ("the energy spent", 0, MOST_ENERGY),
    Order.GIFT: ("the energy given", 0, MOST_ENERGY),
    Order.SLOWING: ("the share of speed lost", 0, 1),
}


class Laws:
    def __init__(self, laws: Sequence[Law], declared: Declared, state: State) -> None:
        self._laws, self._declared = laws, declared
        self._rules: Rules = {}  # which the binders were made for
        self._binders: list[Binder] = []
        senses, self._first_trait = declared.parts["sense"], first_trait_row(len(declared.parts["sense"]))
        parts = dict(enumerate(senses, len(Order))) | dict(enumerate(declared.traits, self._first_trait))
        self._rows = {part.name: row for row, part in parts.items()}
        self._limits = {int(row): limit for row, limit in _ORDERED.items()}
        self._limits |= {row: (part.name, part.low, part.high) for row, part in parts.items()}
        unlimited = "", -np.inf, np.inf
        self._limits |= {
            row: (name, -LARGEST, LARGEST) for row, name in enumerate(declared.names("field"), len(state.life.orders))
        }
        rows = range(len(state.life.orders) + len(state.field_shares))
        self._bounds = np.array([self._limits.get(row, unlimited)[1:] for row in rows], "f4")
        self._cells = state.fields[1].reshape(len(state.field_shares), state.ground.zones.size)
        self._stage = Stage(state, declared, self._rows)
        self._ordered = state.rules["ordered"]
        self._varied: dict[str, Any] = {}
        self._trusted = False

    def give_orders(self, state: State, rules: Rules) -> None:
        """Until `withdraw`, the state holds their orders for the coming tick, and the knobs as they vary them."""
        if not self._trusted or self._stage.tick.item() % _DOUBT_EVERY == 0:
            self._doubt(state, rules)
        world = self._run(state, rules, len(self._laws))
        self._varied = world._varied
        if self._varied:
            if self._reshapes():
                self._rewrite(state, rules | {name: x for name, x in self._varied.items() if np.ndim(x) == 0})
            _write_variations(state, self._varied, self._first_trait)
        self._ordered[0] = world._ordered

    def withdraw(self, state: State, rules: Rules) -> None:
        self._ordered[0] = 0
        if not self._varied:
            return
        if self._reshapes():
            self._rewrite(state, rules)
        record = state.rules[0]
        record["personal_knobs"] = record["fertility_varies"] = 0
        for name in self._varied:
            record[field_name(name)] = rules[name]
        self._varied = {}

    def _reshapes(self) -> bool:
        """Whether a knob is varied that other values may follow from."""
        return any(name != GROWTH and not self._declared.knobs[name].personal for name in self._varied)

    def measure(self, state: State, rules: Rules, forgiving: bool) -> Array:
        """The present, for the history: the dead of each cause so far, each gene's mean, and each statistic."""
        world = self._present(state, rules)
        world._orders.flags.writeable = False
        values: list[Any] = state.statistics.law_deaths[: len(self._declared.parts["cause"])].tolist()
        for gene in self._declared.names("gene"):
            values.append(np.add.reduce(world._row(gene), dtype=float) / world.count if world.count else np.nan)
        for binder, manifest in zip(self._binders, self._declared.manifests, strict=True):
            for name in (part.name for part in manifest.parts if part.kind == "statistic"):
                try:
                    values.append(_statistic(binder.within(world), name, world))
                except LawError:
                    if not forgiving:
                        raise
                    values.append(np.nan)
        return np.array(values, float)

    def _present(self, state: State, rules: Rules) -> Present:
        if state is not self._stage.state:  # it has been given more room
            self._stage = Stage(state, self._declared, self._rows)
        if rules is not self._rules:
            self._rules, self._binders = rules, [Binder(law, rules, self._rows) for law in self._laws]
        return Present(self._stage, rules)

    def _run(self, state: State, rules: Rules, laws: int) -> Present:
        """The first so many laws."""
        world = self._present(state, rules)
        for number in range(laws):
            _tick(self._binders[number].within(world), world)
            if fault := self._take_and_check(world):
                raise _failure(self._laws[number], world, self._line_at_take_and_check(state, rules, number), fault)
        return world

    def _line_at_take_and_check(self, state: State, rules: Rules, number: int) -> Place | None:
        world = self._run(state, rules, number)
        law = self._binders[number].within(world)
        file = type(law).tick.__code__.co_filename
        return line_that_spoils(file, lambda: _tick(law, world), lambda: bool(self._take_and_check(world)))

    def _take_and_check(self, world: Present) -> str:
        """Takes up what the last law has assigned, and tells what is wrong with all that has been written."""
        for target, values in world._assigned.values():
            target[...] = values
        orders = world._state.life.orders
        if (row := kernels.first_outside(orders, world._ordered, world.count, self._cells, self._bounds)) >= 0:
            values = orders[row, : world.count] if row < len(orders) else self._cells[row - len(orders)]
            return _outside(values, *self._limits[row])
        if world._varied and world._varied.keys() & {"creature.maxAge", "creature.ageVariance"}:
            try:
                changed(world._rules, {name: x for name, x in world._varied.items() if np.ndim(x) == 0}, self._declared)
            except InputError as error:
                return described(error)
        return ""

    def _doubt(self, state: State, rules: Rules) -> None:
        for count, law in enumerate(self._laws, 1):
            outcomes = []
            for _ in range(2):
                world = self._run(state, rules, count)
                arrays = world._orders, self._cells, *map(np.asarray, world._varied.values())
                outcomes.append([world._ordered, *(array.tobytes() for array in arrays)])
            if outcomes[0] != outcomes[1]:
                code = type(law).tick.__code__
                problem = (
                    "it is not repeatable, since two runs from the same state differ. Take random numbers from"
                    " world.random, and keep whatever changes in a Column or a Field"
                )
                raise _failure(law, world, (code.co_filename, code.co_firstlineno), problem)
        self._trusted = True

    def _rewrite(self, state: State, rules: Rules) -> None:
        write_rules(state, rules, self._declared)
        develop_all(state.rules[0], state.tally[0], state.life)


@np.errstate(all="ignore")  # what it writes is checked instead
def _tick(law: Law, world: Present) -> None:
    try:
        law.tick(world)
    except (Exception, SystemExit) as error:
        raise _failure(law, world, place_of(error), described(error)) from error


@np.errstate(all="ignore")
def _statistic(law: Law, name: str, world: Present) -> float:
    try:
        value = getattr(law, name)
    except (Exception, SystemExit) as error:
        raise _failure(law, world, place_of(error), described(error)) from error
    if not isinstance(value, Real | np.bool_) or abs(float(value)) > LARGEST:
        code = declarations(type(law))[name].method.__code__  # type: ignore[attr-defined]
        problem = f"the statistic {name} must return one finite number, not {brief(value)}"
        raise _failure(law, world, (code.co_filename, code.co_firstlineno), problem)
    return float(value)


def _failure(law: Law, world: Present, place: Place | None, problem: str) -> LawError:
    end = "" if problem.endswith("?") else "."
    return LawError(f"The law {law.name} stopped the world at tick {world.tick:,}{in_words(place)}: {problem}{end}")


def _outside(values: Array, name: str, low: float, high: float) -> str:
    worst = values[~((values >= np.float32(low)) & (values <= np.float32(high)))][0]
    if np.isnan(worst):
        return f"{name} became NaN"
    return f"{name} became {worst:g}, and must be from {low:g} to {high:g}"


def _write_variations(state: State, varied: dict[str, Any], first_trait: int) -> None:
    record, personal = state.rules[0], 0
    for name, value in varied.items():
        if np.ndim(value) == 0:
            record[field_name(name)] = value
        elif np.ndim(value) == 2:
            record[field_name(name)], record["fertility_varies"] = value.max(), 1
            state.ground.fertility[:] = value / (value.max() or 1)
        else:
            state.life.orders[first_trait - 1 - personal, : len(value)] = value
            state.personal.places[personal] = RULES.fields[field_name(name)][1] // 8  # type: ignore[index]
            personal += 1
    if personal:
        record["personal_knobs"] = personal
        state.personal.floats[:] = state.rules.view(np.float64)
