"""Scoring the account of causes, on worlds whose cause is known because it was planted."""

from collections.abc import Callable

from ..sim.analysis.causes import explain
from ..sim.control.commands import Cull, Edit, SetRules
from ..sim.engine import Simulation
from ..sim.recipe import make_recipe

SPAN = 400  # ticks that are asked about, from a little before the cause


def _times(*knobs: str, factor: float) -> Callable[[Simulation], Edit]:
    return lambda sim: SetRules(rules={knob: sim.rules[knob] * factor for knob in knobs})


# By the name that the account should give.
PLANTED: dict[str, Callable[[Simulation], Edit]] = {
    "plant growth": _times("food.spawnPerTick", factor=0.4),
    "nourishment": _times("creature.herbDigest", factor=0.5),
    "upkeep": _times("creature.metabBase", factor=2),
    "old age": _times("creature.maxAge", "creature.ageVariance", factor=0.04),
    "cull": lambda sim: Cull(x=0, y=0, radius=sim.rules["world.height"] / 3),
}


def causes(seed: int, ticks: int, preset: str) -> dict[str, float]:
    """1 for each planted cause that is named rightly, and the share of untouched spans that raise an alarm.

    The event log is wiped first, so that only the flows can tell.
    """
    sim = Simulation.create(make_recipe(preset, seed))
    sim.step(ticks)
    figures = {}
    for name, plant in PLANTED.items():
        twin = sim.copy()
        twin.step(50)
        plant(twin).apply(twin, "")
        twin.step(SPAN - 50)
        twin.event_log.events.clear()
        figures[name] = float(explain(twin, ticks, twin.tick, None)["cause"] == name)
    starts = range(ticks, ticks + len(PLANTED) * SPAN, SPAN)
    sim.step(len(starts) * SPAN)
    alarms = sum(explain(sim, start, start + SPAN, None)["onset"] is not None for start in starts)
    return figures | {"false alarms": alarms / len(starts)}
