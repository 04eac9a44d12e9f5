"""An attempt's own reef: growing it, its census, and running copies of it. Only a worker imports this."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from ...lab.experiment import Sample
from ...native.arrays import Array
from ...sim.control import interventions
from ...sim.core.constants import NO_CLAN, ZONES
from ...sim.engine import Simulation
from ...sim.presets import REEF
from ...sim.recipe import make_recipe
from ...sim.records.snapshot import snapshot
from .families import INVADERS, SCALE, SPECIES
from .treatment import GENES, Treatment

_FEWEST = 15  # members, for a species to be followed
_YOUNGEST, _OLDEST = 4000, 12_000  # ticks
_FLAVOURS = 12  # bins
_COUNTED = ("births", "starved", "preyed", "aged")
_MEASURED = ("pop", "food", "levels", "avgEnergy", "avgAge", "avgRadius")


@functools.lru_cache(32)
def grown(seed: int) -> Simulation:
    """A reef that has evolved until it has species enough. Each is marked as a clan, which its descendants keep."""
    while True:
        sim = Simulation.create(make_recipe("reef", seed, SCALE))
        sim.step(_YOUNGEST)
        while len(_largest_species(sim)) < SPECIES and sim.tick < _OLDEST and sim.pop:
            sim.step(250)
        if len(species := _largest_species(sim)) == SPECIES:
            break
        seed //= 2

    shuffled = species[np.argsort(np.random.PCG64(seed).random_raw(SPECIES))]
    for clan, number in enumerate(shuffled):
        sim.enlist(sim.creatures()["species"] == number, clan)
    return sim


def _largest_species(sim: Simulation) -> Array:
    numbers, counts = np.unique(sim.creatures()["species"], return_counts=True)
    order = np.argsort(-counts, kind="stable")[:SPECIES]
    return np.array(numbers[order[counts[order] >= _FEWEST]])


def counts_in(sim: Simulation) -> list[int]:
    """Of each followed species, and last of the invader."""
    clans = sim.creatures()["clan"]
    return list(np.bincount(clans[clans != NO_CLAN], minlength=SPECIES + 1).tolist())


def census(seed: int) -> Sample:
    sim = grown(seed)
    creatures, plants = sim.creatures(), sim.plants()
    species = []
    for clan in range(SPECIES):
        members = creatures[creatures["clan"] == clan]
        traits = {name: round(float(members[name].mean()), 2) for name in (*GENES, "level")}
        turn = np.exp(1j * np.radians(members["taste"])).mean()
        species.append(
            {"species": clan + 1, "count": len(members), **traits, "taste": round(np.angle(turn, True)) % 360}
        )
    zones = []
    for zone in range(ZONES):
        flavours = plants["flavour"][(plants["zone"] == zone) & (plants["meat"] == 0)]
        size = REEF["zones.plantSize"] + zone * REEF["zones.plantStep"]
        zones.append(
            {
                "suitsRadius": round(float(REEF["creature.minRadius"] * np.exp(size)), 1),
                "plantsByFlavour": np.histogram(flavours, _FLAVOURS, (0, 360))[0].tolist(),
            }
        )
    return {"pop": sim.pop, "species": species, "zones": zones}


def run(
    seed: int, luck: int, treatment: Treatment, stops: Sequence[int], progress: Callable[[int], object]
) -> list[Sample]:
    """Samples of a copy, at these ticks from the present."""
    samples = _run(seed, luck, treatment, tuple(stops))
    progress(stops[-1])
    return samples


@functools.lru_cache(1024)  # the baseline players meet the same runs at every difficulty
def _run(seed: int, luck: int, treatment: Treatment, stops: tuple[int, ...]) -> list[Sample]:
    present = grown(seed)
    sim = present.copy()
    sim.reseed(luck)
    sim.set_rules(treatment.rules())
    if treatment.cull:
        sim.cull(sim.creatures()["clan"] == treatment.cull - 1)
    if treatment.invader:
        _release(sim, dict(treatment.invader))
    samples = []
    for stop in stops:
        sim.step(present.tick + stop - sim.tick)
        *counts, invaders = counts_in(sim)
        whole, now, before = snapshot(sim), sim.totals(), present.totals()
        samples.append(
            {"tick": stop, "counts": counts}
            | ({"invaders": invaders} if treatment.invader else {})
            | {name: whole[name] for name in _MEASURED}
            | {"carrion": now["food"] - whole["food"]}
            | {name: now[name] - before[name] for name in (*_COUNTED, "bites")}
        )
    return samples


def _release(sim: Simulation, genes: dict[str, float]) -> None:
    creatures = sim.creatures()
    unlike = abs(creatures["diet"] - genes["diet"]) + abs(creatures["radius"] - genes["radius"]) / 30
    proven = creatures["offspring"] > 0
    genome = interventions.genome_of(sim, int(creatures["id"][(unlike + ~proven).argmin()]))
    genome.genes.update(genes)
    width, height = sim.rules["world.width"], sim.rules["world.height"]
    interventions.release(sim, genome, "Invader", (width / 2, height / 2, width / 2), INVADERS)
    sim.enlist(np.arange(sim.pop - INVADERS, sim.pop), SPECIES)
