"""What became of the creatures that people have released, beside what became of the natives."""

from typing import TYPE_CHECKING, TypedDict

import numpy as np

from ..core.constants import Flow
from ..records.speciation import collect_flows
from ..records.taxonomy import Species, Taxonomy
from ..rules import in_guild

if TYPE_CHECKING:
    from ..engine import Simulation


class Fate(TypedDict):
    species: int
    name: str
    tick: int  # of its first release
    released: int
    alive: int  # with the species that have split from it, as are the next two
    births: int
    deaths: dict[str, int]  # by cause
    guild: str
    natives: list[int]  # the rest of that guild: at that tick, and now


def fates(sim: "Simulation") -> list[Fate]:
    collect_flows(sim.state, sim.taxonomy)
    return [_fate(sim, each) for each in reversed(sim.taxonomy.species.values()) if each.released]


def _fate(sim: "Simulation", design: Species) -> Fate:
    taxonomy, creatures = sim.taxonomy, sim.creatures()
    clade = [each for each in taxonomy.species.values() if design in taxonomy.line(each.id)]
    births, *deaths = np.sum([_counts(taxonomy, each) for each in clade], axis=0).tolist()
    own = np.isin(creatures["species"], [each.id for each in clade])
    causes = sim.declared.cause_names()[1:]
    return {
        "species": design.id,
        "name": design.name,
        "tick": design.born,
        "released": design.released,
        "alive": int(own.sum()),
        "births": births,
        "deaths": {cause: count for cause, count in zip(causes, deaths, strict=True) if count},
        "guild": design.guild,
        "natives": [design.natives, int(in_guild(creatures["diet"][~own], design.guild).sum())],
    }


def _counts(taxonomy: Taxonomy, species: Species) -> list[int]:
    """Births, and deaths by cause, up to this very tick."""
    flows = range(Flow.BIRTHS, Flow.CULLED - 1 - taxonomy.law_causes, -1)
    return [total + taxonomy.flows[species.id, flow] for total, flow in zip(species.totals[1:], flows, strict=True)]
