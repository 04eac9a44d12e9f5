"""The work that a request asks for in a reef challenge, with every bound checked before any is queued."""

from typing import Any

from ...common.errors import InputError
from ..challenges import Challenge
from ..hidden import Draws
from ..judge import Panel
from ..readout import readout_for
from ..requests import ExperimentRequest, Play
from ..worlds import check_between, check_config, check_parts
from .families import LAWS, SPECIES, usual
from .studies import Fieldwork, Forecast, Invasion, Keystone, Reef, Rescue
from .treatment import FIELDS, GENES, Treatment

# What an experiment may hold, and what is handed in.
_PARTS = {
    "keystone": (("cull",), ("keystone",)),
    "law": (("config",), ()),
    "rescue": (("config", "cull"), ("config", "cull")),
    "invader": (("invader",), ("invader",)),
    "forecast": (("config", "cull"), ("forecast",)),
}
_FORMATS = {
    "cull": f"cull: 1 to {SPECIES}",
    "config": "config: {knob: value}",
    "keystone": "keystone: {species, mostAffected}",
    "invader": "invader: {gene: value}",
    "forecast": "forecast: [[low, high] for each species]",
}
_CLOSEST_LAW_SAMPLES = 15  # in the first tick or two, both arms would differ by the altered law alone

STUDIES = tuple(_PARTS)


def describe_study(challenge: Challenge) -> dict[str, Any]:
    tried, handed_in = (", ".join(_FORMATS[part] for part in parts) for parts in _PARTS[challenge.type])
    details: dict[str, Any] = {
        "horizon": challenge.ticks,
        "tunable": list(challenge.tunable),
        "defaults": {law: usual(law) for law in challenge.tunable},
        "bounds": {law: list(span) for law, span in challenge.bounds.items()},
        "experimentFormat": f"{{{tried}}}",
    }
    if challenge.type == "law":
        candidates = [{"knob": law, "signal": signal, "default": usual(law)} for law, signal in LAWS.items()]
        return details | {"candidates": candidates}
    if challenge.type == "invader":
        details["genes"] = {
            gene: {"bounds": [low, high], "default": value} for gene, (low, high, value) in GENES.items()
        }
    judging = {"hiddenSeeds": challenge.seeds, "passShare": challenge.share, "scoreCost": challenge.judging}
    return details | judging | {"recipeFormat": f"{{{handed_in}}}"}


def plan_fieldwork(challenge: Challenge, request: ExperimentRequest, draws: Draws) -> Fieldwork:
    check_parts(challenge, request, _PARTS[challenge.type][0])
    longest = challenge.targets.get("longest", 4 * challenge.ticks)
    shortest = challenge.ticks if challenge.type == "law" else 1
    ticks = request.ticks or min(challenge.ticks, longest)
    if not shortest <= ticks <= longest:
        raise InputError(f"An experiment at {challenge.id} runs from {shortest} to {longest} ticks, not {ticks}.")
    readout = readout_for(request, ticks, FIELDS, set(), _CLOSEST_LAW_SAMPLES if challenge.type == "law" else 1)
    return Fieldwork(Reef(challenge.id, draws), _treatment(challenge, request), readout)


def plan_verdict(challenge: Challenge, play: Play, draws: Draws) -> Panel:
    check_parts(challenge, play, _PARTS[challenge.type][1])
    panel = challenge.id, [draws.whole(f"judged luck {number}") for number in range(challenge.seeds)], draws
    if challenge.type == "rescue":
        if len(play.config) + bool(play.cull) > 1:
            raise InputError("A rescue is one intervention: one knob, or one cull.")
        return Rescue(*panel, _treatment(challenge, play))
    if challenge.type == "invader" and play.invader is not None:
        return Invasion(*panel, _treatment(challenge, play))
    if play.keystone:
        return Keystone(*panel, _species(play.keystone.species), _species(play.keystone.mostAffected))
    if play.forecast:
        if len(play.forecast) != SPECIES or any(low > high for low, high in play.forecast):
            raise InputError(f"A forecast is {SPECIES} intervals, each [low, high], in the order of the census.")
        return Forecast(*panel, play.forecast)
    raise InputError(f"{challenge.id} needs an answer: {{{_FORMATS[challenge.type]}}}.")


def _treatment(challenge: Challenge, play: Play) -> Treatment:
    check_config(challenge, play.config)
    genes = {}
    if play.invader is not None:
        genes = {gene: value for gene, (_, _, value) in GENES.items()} | play.invader.model_dump(exclude_none=True)
    for gene, value in genes.items():
        check_between(f"The invader's {gene}", value, *GENES[gene][:2])
    return Treatment(tuple(sorted(play.config.items())), play.cull and _species(play.cull), tuple(genes.items()))


def _species(number: int) -> int:
    if number > SPECIES:
        raise InputError(f"The species are numbered 1 to {SPECIES}, not {number}.")
    return number
