"""What a wire is for: on copies of the world it is cut in half of its carriers in a species, and kept in the rest."""

from collections.abc import Callable, Iterator
from typing import TypedDict

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array, Records
from ..brain.weights import read_weights, write_weights
from ..core.constants import NO_CLAN
from ..core.state import living
from ..engine import Simulation
from .intervals import interval

ROUNDS = 10
TICKS = 600  # of a round
FEWEST = 10  # carriers
_STRIDE = 50  # ticks between chances to stop
_SLIGHT = 1.25  # a ratio: an interval within it, either way, is no difference worth the name

Cut = Callable[[Records], Array]  # from rows of wires: which of them to cut


class WireTrial(TypedDict):
    progress: float
    carriers: int
    rounds: list[tuple[int, int]]  # living descendants of the cut half, and of the whole half
    ratio: list[float]  # of the first to the second: the geometric mean and its 95% interval; empty until the end
    verdict: str


def try_cutting(sim: Simulation, species: int, cut: Cut) -> Iterator[WireTrial]:
    """`sim` must not change meanwhile. A refusal comes at once, and not at the first step."""
    if not sim.brain.wired:
        raise InputError("This world's brains are dense, and have no wires.")
    slots = living(sim.state)
    slots = slots[sim.state.life.creatures["species"][slots] == species]
    wires = read_weights(sim.state, slots)
    ids = sim.state.life.creatures["id"][slots[(cut(wires) & (wires["weight"] != 0)).any(axis=1)]]
    if len(ids) < FEWEST:
        name = sim.taxonomy.name_of(species)
        raise InputError(f"A trial needs {FEWEST} of a species to have the wire, and {len(ids)} of {name} do.")
    return _rounds(sim, ids[: len(ids) // 2 * 2], cut)


def _rounds(sim: Simulation, ids: Array, cut: Cut) -> Iterator[WireTrial]:
    results: WireTrial = {"progress": 0, "carriers": len(ids), "rounds": [], "ratio": [], "verdict": ""}
    for luck in range(ROUNDS):
        arena = _arena(sim, ids, cut, luck)
        for stride in range(0, TICKS, _STRIDE):
            arena.step(_STRIDE)
            yield results | {"progress": (luck + stride / TICKS) / ROUNDS}
        without, whole = (int(np.count_nonzero(arena.creatures()["clan"] == clan)) for clan in (0, 1))
        results = results | {"rounds": [*results["rounds"], (without, whole)]}
    # A half that has died out counts as half a creature.
    mean, margin = interval(-np.diff(np.log(np.array(results["rounds"]) + 0.5))[:, 0])
    ratio = np.exp(mean + np.array([0, -margin, margin])).round(3).tolist()
    yield results | {"progress": 1, "ratio": ratio, "verdict": _verdict(results["rounds"], *ratio)}


def _arena(sim: Simulation, ids: Array, cut: Cut, luck: int) -> Simulation:
    """The halves swap parts every round, so that neither has the better bodies or places."""
    arena = sim.copy()
    arena.reads_minds = False
    arena.reseed(sim.seed ^ (luck + 1))
    arena.set_rules({"pop.freqDependence": 0, "mate.range": 0})  # crossing would mend the cut
    clans, slots = arena.state.life.creatures["clan"], living(arena.state)
    clans[slots] = NO_CLAN
    slots = slots[arena.places_of(ids.tolist())]
    clans[slots] = (np.arange(len(slots)) + luck) % 2
    slots = slots[clans[slots] == 0]
    wires = read_weights(arena.state, slots)
    wires[cut(wires)] = 0
    write_weights(arena.state, slots, np.take_along_axis(wires, np.argsort(wires["weight"] == 0, 1, "stable"), 1))
    arena.refresh()
    return arena


def _verdict(rounds: list[tuple[int, int]], ratio: float, low: float, high: float) -> str:
    if sum(map(sum, rounds)) < FEWEST * ROUNDS / 2:
        return "This trial cannot tell: too few of either half left descendants."
    figures = f"Those without it left {ratio:.0%} as many descendants ({low:.0%} to {high:.0%}, allowing for luck)."
    if high < 1:
        return f"It helps. {figures}"
    if low > 1:
        return f"It harms. {figures}"
    if low > 1 / _SLIGHT and high < _SLIGHT:
        return f"It makes little or no difference. {figures}"
    return f"This trial cannot tell. {figures}"
