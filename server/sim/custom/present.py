"""The `world` that a law's `tick` is given: the state as arrays in order of birth, and what the law can order."""

import functools
import zlib
from collections.abc import Iterator, Mapping
from numbers import Real
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...common.errors import InputError, brief, unknown
from ...native.arrays import MAX_LANES, Array, padded, zeros
from ..core.columns import CREATURES
from ..core.constants import Cause
from ..core.ground import under
from ..core.orders import FROM_LAWS, MOST_PERSONAL, Order
from ..core.state import State, living
from ..rules import capacity_of, checked_value, lifespan_of
from . import kernels, neighbours
from .manifest import BUILT_IN, Declared

FURTHEST_NEIGHBOUR = 220  # units: the longest sight, and half the shortest side
GROWTH = "food.spawnPerTick"
_READABLE = (*(column.name for column in CREATURES.saved), "size")
_COMMON = "x", "y", "heading", "radius"  # as `kernels.stage` copies them
_HEADING = _COMMON.index("heading")
_FIRST_PURPOSE = 2**32  # past the built-in ones


class Ground:
    """The cells of the ground, as maps with a row for each band."""

    def __init__(self, state: State, width: float, height: float) -> None:
        self.shape = bands, columns = state.ground.zones.shape
        self.x = np.broadcast_to((np.arange(columns) + 0.5) * (width / columns), self.shape)
        self.y = np.broadcast_to((np.arange(bands)[:, None] + 0.5) * (height / bands), self.shape)
        self.zone = _read_only(state.ground.zones.view())
        self._rock = state.ground.rock

    @property
    def rock(self) -> Array:
        return self._rock > 0


class Stage:
    """The arrays that one world's laws work in, from tick to tick."""

    def __init__(self, state: State, declared: Declared, rows: Mapping[str, int]) -> None:
        self.state, self.declared, self.rows = state, declared, rows
        self.sides = float(state.rules["world_width"][0]), float(state.rules["world_height"][0])
        self.ground = Ground(state, *self.sides)
        room = padded(len(state.life.roster))
        self.common, self.facing = zeros((len(_COMMON), room), np.float32), zeros((2, room), np.float32)
        self.ids, self.under = zeros(room, np.int64), zeros((1, room), np.uint32)
        self.copied = {name: _read_only(row) for name, row in zip(_COMMON, self.common, strict=True)}
        self.copied["id"] = _read_only(self.ids.view())
        life, self.orders = state.life, state.life.orders
        arrays = life.creatures, life.roster, life.traits, life.orders, life.ranks, state.fields
        self.staged = *arrays, self.common, self.ids  # for `kernels.stage`
        self.lasting = {"_state": state, "_declared": declared, "_rows": rows}
        self.grid = self.common, self.sides, zeros(room + 2, np.uint32), zeros((5, room + MAX_LANES), np.float32)
        causes = enumerate(declared.parts["cause"], len(Cause))
        self.dooms = {part.name: number if part.carrion else -number for number, part in causes}
        self.muscles = declared.names("muscle")
        self.tick, self.pop = state.tally["tick"], state.tally["pop"]


class FieldView:
    def __init__(self, world: "Present", name: str, cells: Array) -> None:
        self._world, self._name = world, name
        self._values = self._cells = cells

    @property
    def values(self) -> Array:
        """A map in the shape of `world.ground`, which can be written to."""
        return self._values

    @values.setter
    def values(self, values: ArrayLike) -> None:
        if values is not self._values:  # as it is after +=
            cells = np.empty_like(self._cells)
            cells[:] = values
            self._values = self._world._assign(self._name, self._cells, cells)

    def at(self, ahead: float = 0, right: float = 0) -> Array:
        """What lies under each creature, or this far ahead of it and to its right."""
        world, stage = self._world, self._world._stage
        if not max(abs(ahead), abs(right)) <= FURTHEST_NEIGHBOUR:
            raise InputError(
                f"at reaches {FURTHEST_NEIGHBOUR} units, not {brief(ahead)} ahead and {brief(right)} aside"
            )
        out = np.empty((1, world.count + MAX_LANES), np.float32)
        kernels.read_cells(
            self._values, stage.sides, stage.common, world.count, world._facing, float(ahead), float(right), out
        )
        return out[0, : world.count]

    def add(self, amounts: ArrayLike) -> None:
        """To the cell under each creature."""
        world = self._world
        world._check_writable()
        stage = world._stage
        kernels.add_to_cells(self._values, stage.sides, stage.common, world._floats(amounts, "add"), stage.under)


class Nearest(NamedTuple):
    """For each creature. Where none is `found`, `who` is itself, `distance` is the radius and the offsets are 0."""

    found: Array
    who: Array  # an index into any array of creatures
    distance: Array
    ahead: Array
    right: Array


class Neighbours:
    """For each creature, the others whose centres are within a radius of its own."""

    def __init__(self, world: "Present", radius: float) -> None:
        self._world, self._radius, self._grid = world, radius, world._stage.grid

    def sum(self, values: ArrayLike) -> Array:
        """Of their values. It is quickest when most of those are 0."""
        sums = self._world._floats(values, "sum")
        neighbours.add_up(*self._grid, self._radius, sums)
        return sums

    def count(self) -> Array:
        return self.sum(1)

    def mean(self, values: ArrayLike) -> Array:
        """0 for a creature with none."""
        return self.sum(values) / np.maximum(self.count(), 1)

    def nearest(self, among: ArrayLike = True) -> Nearest:
        """The closest of those that a mask picks. A tie goes to the elder."""
        world = self._world
        index, gap, dx, dy = best = np.zeros((4, world.count))
        index[:], gap[:] = np.arange(world.count), np.inf
        neighbours.find_nearest(*self._grid, self._radius, world._mask(among, "nearest").copy(), best)
        found, (cos, sin) = gap < np.inf, world._facing[:, : world.count]
        distance = np.where(found, np.sqrt(gap), self._radius)
        return Nearest(found, index.astype(int), distance, dx * cos + dy * sin, dy * cos - dx * sin)


class _Rules(Mapping[str, Any]):
    def __init__(self, rules: Mapping[str, float], varied: Mapping[str, Any]) -> None:
        self._rules, self._varied = rules, varied

    def __getitem__(self, name: str) -> Any:
        if name not in self._rules:
            raise unknown("knob", name, self._rules)
        return self._varied.get(name, self._rules[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)


class Present:
    """Any column of `World.creatures` is an attribute of it too, as an array that cannot be written to."""

    tick: int
    count: int
    _stage: Stage
    _state: State
    _rules: Mapping[str, float]
    _declared: Declared
    _rows: Mapping[str, int]
    _orders: Array
    _varied: dict[str, Any]
    _assigned: dict[str, tuple[Array, Array]]  # by the law whose turn it is: where each goes, and its new values
    _law = ""  # whose turn it is
    _has_faced = False
    _ordered = FROM_LAWS  # as `rules.ordered` is to be

    def __init__(self, stage: Stage, rules: Mapping[str, float]) -> None:
        count = stage.pop.item()
        kernels.stage(*stage.staged, count)
        orders = stage.orders[:, :count]
        own = vars(self)
        own.update(stage.lasting, tick=stage.tick.item(), count=count)
        own.update(_stage=stage, _rules=rules, _orders=orders, _varied={})

    @property
    def width(self) -> float:
        return self._rules["world.width"]

    @property
    def height(self) -> float:
        return self._rules["world.height"]

    @property
    def ground(self) -> Ground:
        return self._stage.ground

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._stage.copied:
            return self._stage.copied[name][: self.count]
        if name in self._rows:
            return _read_only(self._assigned[name][1].view() if name in self._assigned else self._row(name))
        if name in _READABLE:
            values = self._state.life.creatures[name][living(self._state)]
        elif name == "zone":
            values = under(self._state.ground.zones, self._state.rules[0], {"x": self.x, "y": self.y})
        elif name in ("capacity", "lifespan"):
            values = (capacity_of if name == "capacity" else lifespan_of)(
                self._rules, self._state.life.creatures[living(self._state)]
            )
        else:
            public = [each for each in dir(self) if not each.startswith("_")]
            known = [*_READABLE, "zone", "capacity", "lifespan", *self._rows, *public]
            raise AttributeError(str(unknown("column", name, known)).removesuffix("."))
        vars(self)[name] = _read_only(values)
        return values  # type: ignore[no-any-return]

    def __setattr__(self, name: str, value: object) -> None:
        if name[0] != "_":
            raise InputError(
                f"world.{name} cannot be set; {_INSTEAD.get(name, 'a law keeps its own values in a Column')}"
            )
        vars(self)[name] = value

    @property
    def rules(self) -> Mapping[str, Any]:
        """Every knob, as laws have varied it so far in this tick."""
        return _Rules(MappingProxyType(self._rules), self._varied)

    def random(self, purpose: str, shape: int | tuple[int, ...] | None = None) -> Array:
        """Evenly between 0 and 1: one for each creature, or else in this shape. A purpose repeats within a tick."""
        return self._draw(purpose, shape, is_normal=False)

    def normal(self, purpose: str, shape: int | tuple[int, ...] | None = None) -> Array:
        """As `random`, but standard normal deviates."""
        return self._draw(purpose, shape, is_normal=True)

    def neighbours(self, radius: float) -> Neighbours:
        if not isinstance(radius, int | float | Real) or not 0 <= radius <= FURTHEST_NEIGHBOUR:
            raise InputError(
                f"the radius of neighbours is one number from 0 to {FURTHEST_NEIGHBOUR}, not {brief(radius)}"
            )
        return Neighbours(self, float(radius))

    def spend(self, energy: ArrayLike) -> None:
        """Each creature pays this with its upkeep, and starves if it cannot."""
        self._add(Order.COST, self._each(energy, "spend"))

    def give(self, energy: ArrayLike) -> None:
        """Each creature gains this, up to its capacity."""
        self._add(Order.GIFT, self._each(energy, "give"))

    def slow(self, share: ArrayLike) -> None:
        """Each creature loses this share of its top speed, for this tick."""
        lost = self._order(Order.SLOWING)
        lost += (1 - lost) * self._each(share, "slow")

    def kill(self, who: ArrayLike, cause: str) -> None:
        """Those that a mask picks die in this tick, unless they are eaten first."""
        if not isinstance(cause, str) or cause not in self._stage.dooms:
            raise InputError(f"{brief(cause)} is no cause of death; declare one in the class, such as plague = Cause()")
        self._check_writable()
        if victims := self._mask(who, "kill").nonzero()[0].tolist():
            doom = self._order(Order.DOOM).data  # which reads and writes plain numbers
            for victim in victims:
                doom[victim] = doom[victim] or self._stage.dooms[cause]

    def allow_breeding(self, who: ArrayLike) -> None:
        """Only those that a mask picks may breed in this tick, if they are ready to."""
        self._order(Order.BARREN)[~self._mask(who, "allow_breeding")] = 1

    def vary(self, knob: str, value: ArrayLike) -> None:
        """A built-in knob has this value for this tick: one number, or one for each creature or cell of the ground."""
        self._check_writable()
        if not isinstance(knob, str) or knob not in self._rules:
            raise unknown("knob", knob, self._rules)
        about, values = self._declared.knobs[knob], np.array(value, float)
        if about.fixed or (about.whole and about.scaling) or about.law == "species" or knob not in BUILT_IN.knobs:
            raise InputError(f"a law cannot vary {knob}")
        if values.ndim and knob == GROWTH:
            if values.shape != self.ground.shape:
                raise InputError(f"{knob} takes one number, or a map in the shape of world.ground.x")
        elif values.ndim:
            if not about.personal:
                raise InputError(f"{knob} can vary only by time, so it takes one number")
            self._each(values, "vary")
            if len({name for name, each in self._varied.items() if np.ndim(each) == 1} | {knob}) > MOST_PERSONAL:
                raise InputError(f"at most {MOST_PERSONAL} knobs can differ between creatures at once")
        for extreme in (values.min(), values.max()) if values.size else ():
            checked_value(about, float(extreme))
        self._varied[knob] = values if values.ndim else float(values)

    @property
    def _facing(self) -> Array:
        if not self._has_faced:
            kernels.face(self._stage.common[_HEADING:], self.count, self._stage.facing)
            vars(self)["_has_faced"] = True
        return self._stage.facing

    def _row(self, name: str) -> Array:
        row: Array = self._orders[self._rows[name]]
        return _read_only(row) if name in self._stage.muscles else row

    def _assign(self, name: str, target: Array, values: Array) -> Array:
        """They wait for the end of the law's turn, so that an array that it read earlier keeps the old values."""
        self._check_writable()
        self._assigned[name] = target, values
        return values

    def _check_writable(self) -> None:
        if not self._orders.flags.writeable:
            raise InputError("a statistic can only read the world")

    def _order(self, order: int, first: ArrayLike = 0) -> Array:
        """Its row, which the first law to ask for it begins with these values."""
        self._check_writable()
        row: Array = self._orders[order]
        if not self._ordered >> order & 1:
            vars(self)["_ordered"] = self._ordered | 1 << order
            row[:] = first
        return row

    def _add(self, order: int, amounts: Array) -> None:
        if self._ordered >> order & 1:
            self._order(order)[:] += amounts
        else:
            self._order(order, amounts)

    def _field(self, name: str) -> FieldView:
        cells = self._state.fields[1, self._declared.names("field").index(name)]
        return FieldView(self, name, cells if self._orders.flags.writeable else _read_only(cells))

    def _each(self, values: ArrayLike, use: str) -> Array:
        array = np.asarray(values)
        if array.dtype.kind not in "biuf":
            raise InputError(f"{use} takes numbers, not {brief(values)}")
        if array.ndim and array.shape != (self.count,):
            given = array.size if array.ndim == 1 else f"an array of shape {array.shape}"
            raise InputError(f"{use} takes one value, or one for each of the {self.count} creatures, not {given}")
        return array

    def _floats(self, values: ArrayLike, use: str) -> Array:
        array = self._each(values, use)
        return array.astype(np.float32) if array.ndim else np.full(self.count, array, np.float32)

    def _mask(self, values: ArrayLike, use: str) -> Array:
        mask = self._each(values, use)
        if mask.dtype.kind != "b":
            raise InputError(f"{use} takes a mask of True and False, such as world.age > 100")
        return mask if mask.ndim else np.full(self.count, mask)

    def _draw(self, purpose: str, shape: int | tuple[int, ...] | None, is_normal: bool) -> Array:
        if not isinstance(purpose, str):
            raise InputError(f'random numbers need a purpose, such as world.random("catch"), not {brief(purpose)}')
        out = np.empty(self.count if shape is None else shape, np.float32)
        subjects = self._stage.ids[: self.count] if shape is None else np.arange(out.size)
        number = _number_of(self._law, purpose, is_normal, shape is None)
        kernels.draw(self._state.tally, subjects, number, is_normal, out if shape is None else out.ravel())
        return out


_INSTEAD = {"energy": "use world.spend or world.give", "speed": "use world.slow"}


@functools.lru_cache
def _number_of(law: str, purpose: str, is_normal: bool, for_each: bool) -> int:
    return _FIRST_PURPOSE + zlib.crc32(f"{law} {purpose} {is_normal} {for_each}".encode())


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
