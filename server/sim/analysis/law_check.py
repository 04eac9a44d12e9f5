"""Trying users' laws on a small world, for whatever would make a saved or rewound one go another way."""

import contextlib
import pickle
import random
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType

import numpy as np

from ..archive.state_hash import state_hash
from ..custom.digest import outside_values
from ..custom.errors import LawError
from ..custom.law import Declaration, Law, Statistic
from ..engine import Simulation
from ..recipe import make_recipe

_SCALE = 0.6
_STRETCHES = 6


def check_laws(laws: Sequence[Law], preset: str, ticks: int) -> Simulation:
    """Returns the world that they ran in."""
    recipe = make_recipe(preset, 1, _SCALE, laws=laws)
    before = [dict(_outside_state(law)) for law in laws]
    straight, broken = Simulation.create(recipe), Simulation.create(recipe, threads=2)
    for stretch in range(_STRETCHES):
        length = ticks * (stretch + 1) // _STRETCHES - straight.tick
        try:
            straight.step(length)
        finally:  # naming the state is more help than saying that it is not repeatable
            _blame_state(laws, before)
        broken = broken.copy(threads=2)
        broken.step(length)
        if state_hash(straight, straight.creatures()) != state_hash(broken, broken.creatures()):
            raise LawError(
                f"{' or '.join(law.name for law in laws)} is not repeatable: by tick {straight.tick:,} a world and its "
                "copy had gone different ways. A law may read only its world, and never the clock or a file."
            )
    return straight


def _blame_state(laws: Sequence[Law], before: list[dict[str, bytes]]) -> None:
    for law, known in zip(laws, before, strict=True):
        for name, now in _outside_state(law):
            if now != known.get(name):
                advice = "Take random numbers from world.random" if "random" in name else "Use a Column or a Field"
                raise LawError(
                    f"The law {law.name} keeps state outside its columns: {name} changed as it ran, and no save, copy "
                    f"or rewind keeps that. {advice}."
                )


def _outside_state(law: Law) -> Iterator[tuple[str, bytes]]:
    yield "NumPy's own random generator", pickle.dumps(np.random.get_state())  # noqa: NPY002
    yield "Python's own random generator", pickle.dumps(random.getstate())
    owners = *(base for base in type(law).__mro__ if base not in Law.__mro__), law
    waiting = [(f"self.{name}", value) for owner in owners for name, value in vars(owner).items() if name[:2] != "__"]
    seen = set()
    while waiting:
        name, value = waiting.pop()
        value = value.method if isinstance(value, Statistic) else getattr(value, "__func__", value)
        if isinstance(value, FunctionType):
            if value not in seen and value.__module__ == type(law).__module__:
                seen.add(value)
                waiting += [*outside_values(value).items(), (f"a default of {value.__name__}", value.__defaults__)]
        elif not isinstance(value, Declaration | ModuleType | type):
            with contextlib.suppress(Exception):  # what cannot be pickled is left to the twins
                yield name, pickle.dumps(value)
