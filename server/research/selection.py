"""Selection gradients, of a cohort that was followed from birth to death.

Leaving out unfinished lives would leave out the long ones, and so invent selection against whatever prolongs life.
"""

import numbers
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import InputError, brief, unknown
from ..native.arrays import Array
from ..sim.engine import Simulation
from ..sim.genes import GENES
from ..sim.rules import in_guild
from .columns import Columns
from .recorder import ROWS, life_type, recording

_GUILDS = ("grazers", "hunters")
_SPARE_LIVES = 10  # beyond one for each gene


def gradients(
    lives: Mapping[str, Array],
    origin: Mapping[str, Any],
    genes: Sequence[str],
    born: tuple[int, int] | None = None,
    guild: str | None = None,
) -> Columns:
    names = [genes] if isinstance(genes, str) else list(genes)
    known = [gene for gene in (*GENES, *origin.get("lawGenes", ())) if gene in lives]
    for name in names:
        if name not in known:
            raise unknown("gene", name, known)
    if guild not in (None, *_GUILDS):
        raise unknown("guild", guild, _GUILDS)
    cohort, first, last = _cohort(lives, origin, born, guild)
    offspring = lives["offspring"][cohort]
    if len(offspring) < len(names) + _SPARE_LIVES or not offspring.any():
        raise InputError(f"Too few were born from tick {first:,} to {last:,} and bred; record for longer.")

    design = np.column_stack([np.ones(len(offspring)), *(_standardised(name, lives[name][cohort]) for name in names)])
    if np.linalg.matrix_rank(design, rtol=1e-6) <= len(names):
        raise InputError("Some of these genes vary only together, so selection on them cannot be told apart.")
    fitness, weights = offspring / offspring.mean(), np.linalg.pinv(design)
    slopes = weights @ fitness
    influence = (weights * (fitness - design @ slopes))[1:]
    # White's errors, as offspring are far from normal. Relatives are not independent, so they are also worked out
    # by family; a few large families make that too small, so the larger stands.
    families = _families(lives["id"][cohort], lives["parent"][cohort])
    errors = [max(np.linalg.norm(row), np.linalg.norm(np.bincount(families, row))) for row in influence]
    columns = {"gene": np.array(names), "gradient": slopes[1:], "error": np.array(errors)}
    counts = {"lives": len(offspring), "unfinished": 0, "firstBorn": first, "lastBorn": last}
    return Columns(columns | {name: np.full(len(names), count) for name, count in counts.items()}, origin)


def followed(lives: Columns, sim: Simulation) -> Columns:
    """A record that ends at `sim`'s tick, with its survivors followed to their deaths in a copy of that world."""
    future, waiting = sim.copy(None), np.flatnonzero(lives["cause"] == "alive")
    youngest = lives["id"][waiting].max(initial=0)
    with tempfile.TemporaryDirectory() as folder:
        with recording(future, Path(folder)):
            while (future.creatures()["id"] <= youngest).any():
                future.step(250)
        later = np.fromfile(Path(folder, ROWS), life_type(sim))
    later = np.sort(later[later["id"] <= youngest], order="id")  # as the survivors are
    ended = Columns({name: column.copy() for name, column in lives.items()}, lives.origin)
    ended["offspring"][waiting], ended["died"][waiting] = later["offspring"], later["died"]
    ended["cause"][waiting] = "later"
    return ended


def _cohort(
    lives: Mapping[str, Array], origin: Mapping[str, Any], born: tuple[int, int] | None, guild: str | None
) -> tuple[Array, int, int]:
    """Who is counted, and the first and last tick of their births."""
    births, start, end = lives["born"], origin["start"], origin["end"]
    members = in_guild(lives["diet"], guild) if guild else np.ones(len(births), bool)
    # Whoever was moved here after its birth is among the survivors of some other cohort.
    order = np.argsort(lives["id"])
    members[order] &= births[order] == np.maximum.accumulate(births[order])
    longest = int((lives["died"] - births)[members].max(initial=0))
    if born is None and end - longest <= start + 1:
        raise InputError(
            f"This record of {end - start:,} ticks is too short to follow a cohort to its end, as some lived for"
            f" {longest:,}. Leaving out the unfinished lives would bias the gradient, so record for longer."
        )
    first, last = (start + 1, end - longest - 1) if born is None else _ticks(born)
    if first < start:
        raise InputError(f"The record begins at tick {start:,}, and has only the survivors of those born before.")
    cohort = members & (first <= births) & (births <= last)
    if unfinished := np.count_nonzero(lives["cause"][cohort] == "alive"):
        raise InputError(
            f"{unfinished:,} of those born from tick {first:,} to {last:,} outlived the record, and leaving them out"
            " would bias the gradient. Record until they have died."
        )
    return cohort, first, min(last, end)


def _ticks(born: Any) -> tuple[int, int]:
    if np.shape(born) != (2,) or not all(isinstance(tick, numbers.Integral) for tick in born) or born[0] > born[1]:
        raise InputError(f"`born` is a first and a last tick, such as (1000, 2000), not {brief(born)}.")
    return int(born[0]), int(born[1])


def _standardised(gene: str, values: Array) -> Array:
    """An angle counts by the sine of its turn from the mean direction, which is what moves that direction."""
    if not np.ptp(values):
        raise InputError(f"The gene {gene} does not vary among them, so nothing can select it.")
    trait = values.astype(float)
    if gene in GENES and GENES[gene].wraps:
        directions = np.exp(1j * np.radians(trait))
        trait = np.sin(np.angle(directions) - np.angle(directions.mean()))
    return (trait - trait.mean()) / trait.std()  # type: ignore[no-any-return]


def _families(ids: Array, parents: Array) -> Array:
    """For each life, the place of its earliest ancestor within the cohort."""
    order = np.argsort(ids)
    places = order[np.searchsorted(ids, parents, sorter=order).clip(max=len(ids) - 1)]
    heads = np.where(ids[places] == parents, places, np.arange(len(ids)))
    for _ in range(len(ids).bit_length()):
        heads = heads[heads]
    return heads
