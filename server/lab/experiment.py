"""One headless run: what a sweep hands to a worker, and what the game's judge is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import saves
from ..saves.worldfile import from_save
from ..sim.core.constants import NO_CLAN
from ..sim.custom.law import Law, settings_of
from ..sim.recipe import Recipe

if TYPE_CHECKING:
    from ..sim.engine import Simulation

Sample = dict[str, Any]

CHECK_EVERY = 25  # ticks between looks at a trigger


@dataclass(frozen=True)
class Trigger:
    """Sets one knob, once, when a snapshot's field passes a threshold."""

    metric: str
    above: bool
    theta: float
    knob: str
    value: float

    def is_met(self, sample: Sample) -> bool:
        return bool(sample[self.metric] > self.theta if self.above else sample[self.metric] < self.theta)


@dataclass(frozen=True)
class Resumption:
    """A saved world, going on with other luck."""

    file: bytes
    seed: int
    changes: Mapping[str, float]
    laws: Sequence[Law] = ()


@dataclass(frozen=True)
class Experiment:
    start: Recipe | Resumption
    stops: Sequence[int]  # rising ticks from the start, at which to sample; the last ends the run
    trigger: Trigger | None = None


@dataclass(frozen=True)
class Outcome:
    samples: list[Sample]
    fired: int | None = None  # the trigger's tick


def every(interval: int, ticks: int, first: int = 0) -> list[int]:
    """From `first` on, and always the last tick."""
    return [*range(first, ticks, interval), ticks]


def run(
    experiment: Experiment,
    on_progress: Callable[[int], object] = lambda ticks: None,
    measure: Callable[["Simulation"], Sample] = lambda sim: {},
) -> Outcome:
    """Each sample is a snapshot, with whatever `measure` adds."""
    from ..sim.records.snapshot import snapshot

    sim, trigger = _begin(experiment.start), experiment.trigger
    origin, samples, fired = sim.tick, [], None
    for stop in experiment.stops:
        while (left := origin + stop - sim.tick) > 0:
            ticks = min(left, CHECK_EVERY - sim.tick % CHECK_EVERY if trigger else 500)
            sim.step(ticks)
            on_progress(ticks)
            if trigger and sim.tick % CHECK_EVERY == 0 and trigger.is_met(snapshot(sim)):
                sim.set_rules({trigger.knob: trigger.value}, "trigger")
                trigger, fired = None, sim.tick
        samples.append(snapshot(sim) | _clans(sim) | measure(sim))
    return Outcome(samples, fired)


def sampled(experiment: Experiment) -> dict[str, list[Sample]]:
    """As a sweep keeps it."""
    return {"samples": run(experiment).samples}


def _begin(start: Recipe | Resumption) -> "Simulation":
    from ..sim.engine import Simulation

    if isinstance(start, Recipe):
        return Simulation.create(start)
    sim = Simulation(from_save(saves.read_stream(BytesIO(start.file)), lambda note: None, start.laws))
    sim.reseed(start.seed)
    sim.set_rules(settings_of(start.laws) | dict(start.changes))
    return sim


def _clans(sim: "Simulation") -> Sample:
    """Each clan's members and biomass, as body area, in a world that has clans."""
    creatures = sim.creatures()
    members = creatures[creatures["clan"] != NO_CLAN]
    if not len(members):
        return {}
    areas = np.pi * members["radius"].astype(float) ** 2
    counts, biomass = (np.bincount(members["clan"], weights, minlength=2) for weights in (None, areas))
    return {"clanPop": counts.tolist(), "clanBiomass": biomass.round(1).tolist()}
