"""What the three example laws do, each beside a twin in which it is switched off.

python -m terrarium.examples.law_results FOLDER
"""

import sys

import numpy as np

from terrarium import World, replicate

from .laws.plague import Plague
from .laws.reserve import Reserve
from .laws.scent import Scent

SEEDS = range(201, 213)
BEFORE, AFTER, MEASURED = 5000, 10_000, 3000  # ticks
TRIALS = {
    "plague": (Plague(), {"plague.spillover": 0}, ["resistance", "infected", "pop"]),
    "scent": (Scent(), {"scent.cost": 0}, ["meanFlow"]),
    "reserve": (Reserve(), {"reserve.effort": 0}, ["radiusInside", "radiusOutside", "pop"]),
}


def trial(seed: int, law: str, treated: bool) -> dict[str, float]:
    instance, control, measures = TRIALS[law]
    world = World("lagoon", seed, scale=0.5)
    world.step(BEFORE)
    world = world.copy(laws=[instance])
    world.set_rules({} if treated else control)
    world.step(AFTER)
    late = world.history.where(world.history["tick"] > world.tick - MEASURED)
    return {name: float(np.nanmean(late[name])) for name in measures}


if __name__ == "__main__":
    for name in TRIALS:
        results = replicate(trial, {"law": [name], "treated": [False, True]}, SEEDS, folder=f"{sys.argv[1]}/{name}")
        for table in (results.summary(), results.contrast("treated", False)):
            for row in zip(*table.values(), strict=True):
                print(*(f"{value:.3g}" if isinstance(value, float) else value for value in row))
