"""What a player is shown of an experiment. Every field of every sample costs an agent tokens."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from ..common.errors import InputError, unknown
from ..lab.experiment import Sample, every
from .requests import ExperimentRequest

MOST_SAMPLES = 240
FIELDS = (
    *("tick", "pop", "food", "avgDiet", "dietHist", "avgRadius", "avgVision", "maxGen", "carnFrac", "lineages"),
    *("avgEnergy", "avgAge", "predationRate", "biteRate", "genesisEvents", "grazers", "hunters", "grazerRadius"),
    *("hunterRadius", "births", "starved", "preyed", "aged", "culled", "capped", "seed", "species", "preset", "hash"),
    *("predationByHunters", "predationByOthers", "levels", "clanPop", "clanBiomass"),
)

_USUAL_SAMPLES = 12


def spread(ticks: int, count: int) -> list[int]:
    return sorted({max(round(ticks * number / count), 1) for number in range(1, count + 1)})


@dataclass(frozen=True)
class Readout:
    seed: int  # as the player named it
    stops: Sequence[int]
    fields: Sequence[str] | None  # None for all
    withheld: Set[str]

    @property
    def ticks(self) -> int:
        return self.stops[-1]

    def shown(self, samples: Sequence[Sample]) -> list[Sample]:
        return [self._trimmed(sample) for sample in samples if sample["tick"] in self.stops]

    def _trimmed(self, sample: Sample) -> Sample:
        wanted = sample.keys() if self.fields is None else {"tick", *self.fields}
        return {name: value for name, value in sample.items() if name in wanted and name not in self.withheld}


def readout_for(
    request: ExperimentRequest, ticks: int, fields: Sequence[str], withheld: Set[str], closest: int = 1
) -> Readout:
    """`closest` is the least that `every` may be."""
    known = [name for name in fields if name not in withheld]
    for name in request.fields or ():
        if name not in known:
            raise unknown("field", name, known)
    if request.every is None:
        return Readout(request.seed, spread(ticks, _USUAL_SAMPLES), request.fields, withheld)
    if request.every < (least := max(closest, -(-ticks // MOST_SAMPLES))):
        raise InputError(f"For this experiment, every must be at least {least} ticks, not {request.every}.")
    return Readout(request.seed, every(request.every, ticks, request.every), request.fields, withheld)
