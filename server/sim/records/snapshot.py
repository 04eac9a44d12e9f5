"""Snapshots: a world in a few numbers."""

from typing import Any

import numpy as np

from ...native.arrays import Array
from ..archive.state_hash import state_hash
from ..core.constants import GRAZER_BELOW, HUNTER_ABOVE
from ..core.state import RATE_WINDOW, standing
from ..engine import Simulation
from ..rules import capacity_of, levels_of

LAST_BUILT_IN = "predationByOthers"  # the measures of users' laws follow it
_HUE_BINS = 18


def snapshot(sim: Simulation) -> dict[str, Any]:
    tally, creatures = sim.tally, sim.creatures()
    diet, radius = creatures["diet"].astype(float), creatures["radius"].astype(float)
    hunters, grazers = diet > HUNTER_ABOVE, diet < GRAZER_BELOW
    hues = np.bincount((creatures["hue"] // (360 / _HUE_BINS)).astype(int) % _HUE_BINS)
    window, recent = max(min(sim.tick, RATE_WINDOW), 1), sim.state.statistics.recent
    return {
        "tick": sim.tick,
        "pop": sim.pop,
        "food": standing(sim.state),
        "avgDiet": _mean(diet),
        "dietHist": np.bincount(np.minimum(diet * 5, 4).astype(int), minlength=5).tolist(),
        "avgRadius": _mean(radius),
        "avgVision": _mean(creatures["range"]),
        "maxGen": int(creatures["generation"].max(initial=0)),
        "carnFrac": _mean(diet > 0.5),
        "lineages": int((hues >= 2).sum()),
        "avgEnergy": _mean(np.minimum(creatures["energy"] / capacity_of(sim.rules, creatures), 1)),
        "avgAge": _mean(creatures["age"]),
        "predationRate": int(recent["kills"].sum()) / window,
        "biteRate": int(recent["bites"].sum()) / window,
        "genesisEvents": int(tally["genesis_events"]),
        "grazers": int(grazers.sum()),
        "hunters": int(hunters.sum()),
        "grazerRadius": _mean(radius[grazers]),
        "hunterRadius": _mean(radius[hunters]),
        **{name: int(tally[name]) for name in ("births", "starved", "preyed", "aged", "culled", "capped", "seed")},
        "species": len(sim.taxonomy.living()),
        "preset": sim.preset,
        "hash": state_hash(sim, creatures),
        "levels": levels_of(creatures),
        "predationByHunters": int(recent["hunted"].sum()) / window,
        "predationByOthers": int(recent["kills"].sum() - recent["hunted"].sum()) / window,
        **_of_laws(sim),
    }


def _of_laws(sim: Simulation) -> dict[str, float | None]:
    if not sim.declared:
        return {}
    [now], figures = sim.present(), dict[str, float | None]()
    for part in sim.declared.measures:
        value = float(f"{now[part.name]:.7g}") if part.kind == "gene" else now[part.name].item()
        figures[part.heading] = None if np.isnan(value) else int(value) if part.kind == "cause" else value
    return figures


def _mean(values: Array) -> float:
    return round(float(values.mean(dtype=float)), 6) if len(values) else 0.0
