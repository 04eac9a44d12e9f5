"""Where a tick's time goes, beside the least that this machine's memory and arithmetic allow."""

import time
from collections.abc import Callable

import numpy as np

from ...native import stopwatch
from ...native.lanes import LANES
from ...sim.engine import Simulation
from ...sim.kernels.scratch import Lap, make_scratch
from ...sim.kernels.squads import SIGNALS
from ...sim.kernels.tick import advance
from ...sim.tables.senses import SENSES, brain_of
from .probes import multiply_and_add, read_brains
from .trial import Figures, Trial

_UNIT = "ns/creature-tick"
_STRETCH = 50  # ticks, over which the population hardly changes


def measure(trial: Trial) -> Figures:
    for preset, scale in (("classic", 1), ("classic", trial.large), ("reef", 1)):
        sim = trial.mature(preset, scale)
        ticks = int(trial.seconds * 1e6) // (sim.pop + 1) + 1
        for phase, cost in profile(sim, ticks).items():
            yield f"{preset}, scale {scale}: {phase}", _UNIT, cost
        yield f"{preset}, scale {scale}: limit, reading each brain once", _UNIT, _reading_limit(sim, ticks)
    yield "limit, a brain's arithmetic", _UNIT, _arithmetic_limit(int(sim.rules["brain.hidden"]))


def profile(sim: Simulation, ticks: int) -> dict[str, float]:
    """Nanoseconds a creature-tick for each phase, as the world runs on."""
    scratch, signals = make_scratch(brain_of(sim.rules).hidden), np.zeros(SIGNALS, np.int64)
    stopwatch.start(scratch.watch)
    advance(sim.state, 0, scratch, signals, 1)
    work, end = 0.0, sim.tick + ticks
    stopwatch.start(scratch.watch)
    started = time.perf_counter()
    while sim.tick < end:
        pop = sim.pop
        work += advance(sim.state, min(end - sim.tick, _STRETCH), scratch, signals, 1) * (pop + sim.pop) / 2
    whole = 1e9 * (time.perf_counter() - started) / work
    shares = scratch.watch[:-1] / scratch.watch[:-1].sum()
    return {lap.name.lower().replace("_", " "): whole * shares[lap] for lap in Lap} | {"the whole tick": whole}


def _nanoseconds(run: Callable[[int], object], times: int) -> float:
    run(1)
    started = time.perf_counter()
    run(times)
    return 1e9 * (time.perf_counter() - started) / times


def _reading_limit(sim: Simulation, ticks: int) -> float:
    slots = sim.state.sight.looker_slots[: sim.pop].copy()  # in the order that the tick reads them
    return (
        _nanoseconds(lambda times: read_brains(sim.state.life.brains.view(np.float32), slots, times), ticks) / sim.pop
    )


def _arithmetic_limit(hidden: int) -> float:
    steps = (SENSES + hidden) * -(-hidden // LANES) + hidden  # a vector multiplication and addition each
    return _nanoseconds(lambda times: multiply_and_add(0.5, times), 10_000_000) * steps / 8
