"""Where a tick's time goes, beside the least that this machine's memory and arithmetic allow."""

import time
from collections.abc import Callable

import numpy as np

from ...native.arrays import CACHE_LINE, Array, padded
from ...native.vectors import LANES
from ...sim.analysis.profile import name_of, passes_over_memory, profile
from ...sim.brain.wires import WIRE
from ...sim.core.scratch import Lap
from ...sim.engine import Simulation
from .probes import multiply_and_add, read_rows
from .trial import Figures, Trial

_UNIT = "ns/creature-tick"
_SHARED = (Lap.INDEX, Lap.SENSE, Lap.THINK, Lap.MOVE, Lap.REACH)  # among threads
# Vector instructions, counted in the compiled code.
_A_SIGHTING = 50  # to hold one thing against a squad's eyes
_A_MOVE = 150
_A_WIRE = 5  # the least for its arithmetic, rather than a count: two products, two sums and a store


def measure(trial: Trial) -> Figures:
    instruction = _nanoseconds(lambda times: multiply_and_add(0.5, times), 10_000_000) / 16
    for preset, scale in (("classic", 1), ("reef", 1), ("lagoon", 1), ("reef", trial.large_reef)):
        sim, name = trial.mature(preset, scale), f"{preset}, scale {scale}"
        ticks = int(trial.seconds * 1e6) // (sim.pop + 1) + 1
        costs = profile(sim, ticks)
        for phase, cost in costs.items():
            yield f"{name}: {phase}", _UNIT, cost
        for phase, cost in _limits(sim, ticks, instruction).items():
            yield f"{name}: limit, {phase}", _UNIT, cost
        shared = sum(costs[name_of(lap)] for lap in _SHARED) / costs["the whole tick"]
        yield f"{name}: limit, two threads over one", "ratio", 1 / (1 - shared / 2)


def _limits(sim: Simulation, ticks: int, instruction: float) -> dict[str, float]:
    """`instruction` is the nanoseconds that one takes, at best. At sensing's limit no lane looks in vain."""
    rows, creatures, brain = passes_over_memory(sim), sim.creatures(), sim.brain
    density = (sim.pop + len(sim.plants())) / (sim.rules["world.width"] * sim.rules["world.height"])
    in_sight = density * float(np.mean(creatures["fov"] / 2 * creatures["range"] ** 2))
    products = (brain.senses + brain.hidden) * -(-brain.hidden // LANES) + brain.hidden
    a_product = 3 if sim.rules["brain.grain"] else 2  # a byte is widened and converted, but needs no separate sum
    floats = rows["brains"][0].shape[1]
    if brain.wired:
        products, a_product = round(np.count_nonzero(sim.weights_of(creatures["id"])["weight"]) / sim.pop), _A_WIRE
        floats = padded(products * WIRE.itemsize // 4)
    return {
        "sensing": in_sight * _A_SIGHTING * instruction / LANES,
        "a brain's arithmetic": products * a_product * instruction,
        "reading each brain": _reading(*rows["brains"], floats, ticks),
        "moving": _A_MOVE * instruction / LANES,
        "one pass over the creatures": _reading(*rows["creatures"], CACHE_LINE // 4, ticks),
    }


def _reading(rows: Array, slots: Array, columns: int, ticks: int) -> float:
    return _nanoseconds(lambda times: read_rows(rows, slots, columns, times), ticks) / len(slots)


def _nanoseconds(run: Callable[[int], object], times: int) -> float:
    run(1)
    started = time.perf_counter()
    run(times)
    return 1e9 * (time.perf_counter() - started) / times
