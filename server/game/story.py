"""A world's history in words. Every sentence restates an event in its log or a number that was sampled from it."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..lab.experiment import Experiment, Sample, run
from ..sim.recipe import Recipe
from ..sim.records.events import Event
from .judge import Finding, Progress
from .readout import spread
from .requests import MAX_STORY

CONTRACT = {
    "about": "POST /story runs one world and tells its history. It is a job, needs a token, and is never graded.",
    "body": {
        "recipe": "Optional: {knobs: {knob: value}, founders: [{clan, count, spec: {diet, radius, range, fov, hue}}], "
        "arena}, on the classic preset. Without one, the world is a small reef.",
        "seed": "Optional: 7 by default.",
        "ticks": f"Optional: 10,000 by default, and {MAX_STORY:,} at most.",
        "counterfactual": "Optional: {knob, baseline}. The same seed runs again with that knob at its baseline, which "
        "is the preset's value by default.",
    },
    "law": "A story says only what the run's event log and samples show.",
}

_SAMPLES = 60
_MOST_EVENTS = 24
_ROUTINE = ("speciation", "species-lost")
_DEATHS = {"starved": "starved", "preyed": "were killed", "aged": "died of old age"}
_NOTABLE_FALL = 0.25  # of the population


@dataclass(frozen=True)
class Story:
    recipe: Recipe
    knobs: Mapping[str, float]  # those that the player set
    length: int
    twin: Recipe | None = None  # the same, but for `knob`
    knob: str = ""

    @property
    def ticks(self) -> int:
        return self.length * (2 if self.twin else 1)

    def do(self, progress: Progress) -> Finding:
        samples = self._lived(self.recipe, progress)
        last = samples[-1]
        paragraphs = [self._opening(samples[0]), _chronicle(samples), _ending(last)]
        compared = self._compared(samples, self._lived(self.twin, progress), self.twin) if self.twin else None
        if compared:
            paragraphs.append(_COMPARISON.format(**compared))
        line = f"{last['pop']:,} alive in {last['species']} species at tick {last['tick']:,}"
        story = "\n\n".join(filter(None, paragraphs))
        reply = {
            "story": story,
            "summary": {"line": line, "pop": last["pop"], "collapsed": last["pop"] == 0},
            "facts": _facts(samples),
            "counterfactual": compared,
            "seed": self.recipe.seed,
            "ticks": self.length,
            "recipe": dict(self.knobs),
        }
        return Finding(reply, line, [[sample["pop"] for sample in samples]], [None], story)

    def _lived(self, recipe: Recipe, progress: Progress) -> list[Sample]:
        experiment = Experiment(recipe, [0, *spread(self.length, _SAMPLES)])
        return run(experiment, progress, lambda sim: {"events": list(sim.event_log.events)}).samples

    def _opening(self, first: Sample) -> str:
        text = (
            f"This {self.recipe.preset} world, of seed {self.recipe.seed}, began with {first['pop']:,} creatures, "
            f"whose brains were random, and {first['food']:,} plants."
        )
        changes = ", ".join(f"{knob} to {value:g}" for knob, value in self.knobs.items())
        return f"{text} You set {changes}." if changes else text

    def _compared(self, ours: Sequence[Sample], theirs: Sequence[Sample], twin: Recipe) -> dict[str, Any]:
        compared: dict[str, Any] = {"knob": self.knob, "value": self.recipe.rules[self.knob]}
        compared["baseline"] = twin.rules[self.knob]
        for side, samples in (("you", ours), ("base", theirs)):
            compared[f"{side}Pop"] = samples[-1]["pop"]
            compared[f"{side}MeanPop"] = round(statistics.fmean(each["pop"] for each in samples[len(samples) // 2 :]))
            compared[f"{side}Kills"] = samples[-1]["preyed"]
        return compared


_COMPARISON = (
    "The same seed was run again with {knob} at {baseline:g} instead of {value:g}. Over the second half, that world "
    "held {baseMeanPop:,} creatures on average, against {youMeanPop:,} in yours. It ended with {basePop:,} against "
    "{youPop:,}, and saw {baseKills:,} kills against {youKills:,}. Any change sends a world down another path, so a "
    "small difference on one seed may be luck."
)


def _chronicle(samples: Sequence[Sample]) -> str:
    events: list[Event] = samples[-1]["events"]
    told = sorted(events, key=lambda event: event.kind in _ROUTINE)[:_MOST_EVENTS]
    lines = [(event.tick, event.text) for event in told]
    peak = _peak(samples)
    if peak is not samples[0]:
        lines.append((peak["tick"], f"The population stood at {peak['pop']:,}, the highest that was sampled."))
    top, bottom = _deepest_fall(samples)
    if bottom["pop"] < (1 - _NOTABLE_FALL) * top["pop"]:
        fall = f"The population had fallen to {bottom['pop']:,}, from {top['pop']:,} at tick {top['tick']:,}."
        lines.append((bottom["tick"], f"{fall} In between, {_flows(bottom, top)}."))
    text = "\n".join(f"Tick {tick:,}: {line}" for tick, line in sorted(lines, key=lambda line: line[0]))
    return text + (f"\nThe log holds {len(events) - len(told)} more events." if len(events) > len(told) else "")


def _ending(last: Sample) -> str:
    alive = "nothing was alive"
    if last["pop"]:
        alive = (
            f"the population was {last['pop']:,}, with {last['grazers']:,} grazers and {last['hunters']:,} hunters, "
            f"and its longest line had reached generation {last['maxGen']:,}"
        )
    clans = " Clan 0 had {:,} members and clan 1 had {:,}.".format(*last["clanPop"]) if "clanPop" in last else ""
    return f"At tick {last['tick']:,} {alive}.{clans} In all, {_flows(last, {})}."


def _flows(after: Sample, before: Sample) -> str:
    flows = {"births": "were born"} | _DEATHS
    *others, last = (f"{after[name] - before.get(name, 0):,} {words}" for name, words in flows.items())
    return f"{', '.join(others)} and {last}"


def _peak(samples: Sequence[Sample]) -> Sample:
    return max(samples, key=lambda sample: sample["pop"])


def _deepest_fall(samples: Sequence[Sample]) -> tuple[Sample, Sample]:
    falls = ((_peak(samples[: place + 1]), sample) for place, sample in enumerate(samples))
    return max(falls, key=lambda fall: fall[0]["pop"] - fall[1]["pop"])


def _facts(samples: Sequence[Sample]) -> dict[str, Any]:
    last, peak = samples[-1], _peak(samples)
    return {
        **{name: last[name] for name in ("births", "starved", "aged", "maxGen", "species", "grazers", "hunters")},
        "kills": last["preyed"],
        "deaths": sum(last[cause] for cause in _DEATHS),
        "peak": {"tick": peak["tick"], "pop": peak["pop"]},
        "events": len(last["events"]),
        "hash": last["hash"],
    }
