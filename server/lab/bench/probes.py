"""Kernels for the benchmark alone: the tick with a stopwatch in it, and two that find the machine's limits."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ...native.arrays import Array
from ...native.jit import inline, instruction, kernel
from ...native.lanes import LANES, least, load, spread
from ...sim.kernels.brain import remember
from ...sim.kernels.breeding import breed
from ...sim.kernels.feeding import bite, graze
from ...sim.kernels.grid import index_creatures, index_plants
from ...sim.kernels.motion import move
from ...sim.kernels.pedigree import make_room
from ...sim.kernels.plants import regrow
from ...sim.kernels.scratch import Scratch, put_back
from ...sim.kernels.squads import sense_squad, think_squad
from ...sim.kernels.statistics import take_census
from ...sim.kernels.upkeep import bury, pay_upkeep
from ...sim.state import State

PHASES = ("index", "sense", "think", "move", "bite", "graze", "upkeep and death", "breed", "regrow and census")
INDEX, SENSE, THINK, MOVE, BITE, GRAZE, UPKEEP, BREED, REGROW = range(len(PHASES))


@instruction
def _cycles(_: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.readcyclecounter"), [])

    return types.int64(), build


@inline
def _lap(spent: Array, phase: int, since: int) -> int:
    now: int = _cycles()
    spent[phase] += now - since
    return now


@kernel
def timed_ticks(state: State, ticks: int, scratch: Scratch, spent: Array) -> int:
    """`advance` on one thread, without genesis, adding each phase's cycles to `spent`. Returns creature-ticks."""
    rules, tally, life, plants, sight = state.rules[0], state.tally[0], state.life, state.plants, state.sight
    work, mark = 0, _cycles()
    for _ in range(ticks):
        tally.tick += 1
        work += tally.pop
        index_plants(plants, tally.food, sight.plants)
        index_creatures(rules, life, tally.pop, sight)
        mark = _lap(spent, INDEX, mark)
        for squad in range(sight.survey[0].squads):
            count, cursor = sight.squads[squad].count, sense_squad(rules, life, sight, squad, scratch)
            mark = _lap(spent, SENSE, mark)
            think_squad(rules, life, count, scratch, cursor)
            remember(rules.brain_hidden, life.hidden, count, scratch)
            mark = _lap(spent, THINK, mark)
            move(rules, scratch.rows)
            put_back(life.creatures, count, scratch)
            mark = _lap(spent, MOVE, mark)
        bite(rules, tally, life, sight)
        mark = _lap(spent, BITE, mark)
        graze(rules, tally, life, plants, sight)
        mark = _lap(spent, GRAZE, mark)
        pay_upkeep(rules, tally, life)
        bury(tally, life, state.statistics.obituaries)
        mark = _lap(spent, UPKEEP, mark)
        breed(rules, tally, life, state.clans)
        mark = _lap(spent, BREED, mark)
        regrow(rules, tally, plants)
        make_room(tally, life)
        take_census(rules, tally, life, state.statistics)
        mark = _lap(spent, REGROW, mark)
    return work


@kernel
def read_brains(weights: Array, slots: Array, times: int) -> float:
    """Touch every weight of these brains, and do next to nothing with it."""
    total = spread(0)
    for _ in range(times):
        for slot in slots:
            even = odd = spread(0)
            for column in range(0, weights.shape[1], 2 * LANES):
                even += load(weights, slot, column)
                odd += load(weights, slot, column + LANES)
            total += even + odd
    return least(total)  # type: ignore[no-any-return]


@kernel
def multiply_and_add(factor: float, times: int) -> float:
    """Eight independent vector multiplications and additions, `times` over, all in registers."""
    k = spread(factor)
    a, b, c, d, e, f, g, h = k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7
    for _ in range(times):
        a, b, c, d, e, f, g, h = a * k + k, b * k + k, c * k + k, d * k + k, e * k + k, f * k + k, g * k + k, h * k + k
    return least(a + b + c + d + e + f + g + h)  # type: ignore[no-any-return]
