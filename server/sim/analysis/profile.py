"""Timing the tick from inside, for the benchmark. These run the kernel alone, so use them on a copy."""

import time

import numpy as np

from ...native import stopwatch
from ...native.arrays import Array
from ..core.scratch import Lap
from ..core.sharing import SIGNALS
from ..core.state import living
from ..core.thread_pool import ThreadPool
from ..core.tick import scratch_for_ticks, work
from ..engine import Simulation

_STRETCH = 50  # ticks, over which the population hardly changes


def profile(sim: Simulation, ticks: int) -> dict[str, float]:
    """Nanoseconds a creature-tick for each phase, as the world runs on."""
    scratch, signals = scratch_for_ticks(sim.state), np.zeros(SIGNALS, np.int64)
    sim.warm_up()
    done, end = 0.0, sim.tick + ticks
    stopwatch.start(scratch.watch)
    started = time.perf_counter()
    while sim.tick < end:
        pop = sim.pop
        done += work(sim.state, scratch, signals, 0, 1, min(end - sim.tick, _STRETCH), 0) * (pop + sim.pop) / 2
    whole = 1e9 * (time.perf_counter() - started) / done
    shares = scratch.watch[:-1] / scratch.watch[:-1].sum()
    return {name_of(lap): whole * shares[lap] for lap in Lap} | {"the whole tick": whole}


def name_of(lap: Lap) -> str:
    return lap.name.lower().replace("_", " ")


def step_bare(sim: Simulation, pool: ThreadPool, ticks: int) -> None:
    """With no survey of species and no events."""
    while ticks:
        ticks -= pool.advance(sim.state, ticks)


def passes_over_memory(sim: Simulation) -> dict[str, tuple[Array, Array]]:
    """The rows that a tick reads, as float32, and the order in which it reads them."""
    state = sim.state
    return {
        "brains": (state.life.brains.view(np.float32), state.sight.looker_slots[: sim.pop]),
        "creatures": (state.life.floats, living(state)),
    }
