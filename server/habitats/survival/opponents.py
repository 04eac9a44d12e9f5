"""The evolved worlds of `lagoon-v1`. Each is grown once from a fixed seed, and kept in the data folder."""

import contextlib
import hashlib
import logging
import warnings
from pathlib import Path

from ... import saves
from ...common.errors import InputError
from ...saves.store import data_folder
from ...saves.worldfile import from_save, to_save
from ...sim.archive import ENGINE
from ...sim.archive.state_hash import state_hash
from ...sim.engine import Simulation
from ...sim.recipe import Recipe, make_recipe
from ...sim.rules import in_guild
from .settings import AGES, Lagoon

POOLS = {"practice": (1, 2, 3), "test": (4, 17)}  # seeds that still have hunters when grown
FEWEST = 50  # of each guild, or a world of a named age is passed over
_SEEDS, _TRIES = 6, 5  # for the seed this much higher, until this many have been grown
MOST_KEPT = 64  # files
_MOST_HELD = 16  # worlds in memory
_PROBE = 20  # ticks, after which a world's hash shows whether its laws are still the same
_WORTH_TELLING = 5000  # ticks

log = logging.getLogger("terrarium")
_held: dict[str, saves.Save] = {}


def opponents(settings: Lagoon, seed: int) -> saves.Save:
    """The world of an episode with this seed."""
    if settings.world is not None:
        return saves.read(settings.world)
    pool = POOLS[settings.pool]
    first = pool[seed % len(pool)]
    if not isinstance(settings.opponents, str):
        return _world(settings, first, settings.opponents)
    for world_seed in range(first, first + _TRIES * _SEEDS, _SEEDS):
        save = _world(settings, world_seed, AGES[settings.opponents])
        if min(in_guild(save.body["creatures"]["diet"], guild).sum() for guild in ("grazers", "hunters")) >= FEWEST:
            break
    return save


def _world(settings: Lagoon, seed: int, age: int) -> saves.Save:
    recipe = make_recipe("lagoon", seed, settings.scale, settings.rules, laws=settings.laws)
    name = repr((ENGINE, recipe.seed, age, sorted(recipe.rules.items()), recipe.declared.manifests))
    save = _held.pop(name, None) or _kept(recipe, age, name)
    _held[name] = save
    for stale in list(_held)[:-_MOST_HELD]:
        del _held[stale]
    return save


def _kept(recipe: Recipe, age: int, name: str) -> saves.Save:
    """The folder only saves time, so a file that cannot be read or written is no error."""
    sim = Simulation.create(recipe)
    sim.step(min(_PROBE, age))
    key = hashlib.sha256(f"{name} {state_hash(sim, sim.creatures())}".encode()).hexdigest()[:16]
    path = data_folder() / "opponents" / f"lagoon-seed-{recipe.seed}-tick-{age}-{key}.terrarium"
    with contextlib.suppress(InputError):
        save = saves.read(path)
        from_save(save, warnings.warn, recipe.laws)
        return save
    if age >= _WORTH_TELLING:
        log.warning("Growing the lagoon of seed %d to tick %s, which is done only once.", recipe.seed, f"{age:,}")
    sim.step(age - sim.tick)
    save = to_save(sim.parts())
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        saves.write(save, path)
        for stale in sorted(path.parent.glob("lagoon-*.terrarium"), key=_written)[:-MOST_KEPT]:
            stale.unlink()
    return save


def _written(path: Path) -> float:
    return path.stat().st_mtime
