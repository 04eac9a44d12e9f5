"""What is measured on a reef, at one moment or over a short trial on a copy."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array
from ...sim.core.constants import GRAZER_BELOW, HUNTER_ABOVE
from ...sim.engine import Simulation
from ...sim.records.splitting import on_circle

FEWEST = 8  # members, for a species to count
CATCH_DELAY = 20  # ticks, in which the strikes that were already aimed land
CATCH_TICKS = 80
BLINDED = {"senses.blindAbove": GRAZER_BELOW}
FEARLESS = {"senses.threatGain": 0}


class Kind(NamedTuple):
    members: int
    traits: dict[str, float]


def kinds(sim: Simulation) -> list[Kind]:
    """The named species that have members enough, the most numerous first."""
    counts, traits = sim.species_means()
    found = (Kind(count, traits[number]) for number, count in counts.items() if number and count >= FEWEST)
    return sorted(found, key=lambda kind: -kind.members)


def ways_of_life(species: list[Kind]) -> int:
    """How many species are a unit of niche from every more numerous one, in size, diet and taste alone."""
    distinct: list[Array] = []
    for kind in species:
        diet, taste = kind.traits["diet"], on_circle(np.array(kind.traits["taste"]))
        place = np.array([np.log(kind.traits["radius"]) / 0.25, diet / 0.3, *(1.2 * taste * (diet < 0.5))])
        if all(np.linalg.norm(place - other) >= 1 for other in distinct):
            distinct.append(place)
    return len(distinct)


def catch(sim: Simulation, changes: Mapping[str, float]) -> Array:
    """How many hunters kill, and the energy that they take from the living, just after these changes, on a copy."""
    twin = sim.copy()
    twin.set_rules(changes)
    twin.step(CATCH_DELAY)
    before = twin.totals()
    twin.step(CATCH_TICKS)
    kills, *meat = (twin.totals()[name] - before[name] for name in ("hunter_kills", "hunted_grazers", "hunted_others"))
    return np.array([kills, sum(meat)])


def gene_spread(sim: Simulation) -> dict[str, float]:
    """One figure for each gene, which its law should move."""
    creatures = sim.creatures()
    grazers, hunters = creatures[creatures["diet"] < GRAZER_BELOW], creatures[creatures["diet"] > HUNTER_ABOVE]
    if len(grazers) < 2:
        return {}
    zones = sim.ground_under(grazers)
    mismatch = abs(grazers["taste"] - sim.ground_under(grazers, "flavours"))
    return {
        "size follows the zone": _correlation(grazers["size"], zones),
        "taste off the local flavour": float(np.minimum(mismatch, 360 - mismatch).mean()),
        "fins": float(creatures["fins"].mean()),
        "armour": float(grazers["armour"].mean()),
        "coat follows the zone": _correlation(grazers["coat"], zones),
        "largest hunters": float(np.quantile(hunters["radius"], 0.95)) if len(hunters) else 0.0,
    }


def _correlation(a: Array, b: Array) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if a.std() > 0 and b.std() > 0 else 0.0
