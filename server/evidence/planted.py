"""Scoring `why` on random histories, against the same experiment done apart from it with many more seeds.

The truth knows which edits made each act, and keeps the world as it was before each, so it shares with `why` only the
rule by which effects name a main cause.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import InputError
from ..sim.analysis.verdict import ITSELF, SPLIT, judge
from ..sim.archive import pack, unpack
from ..sim.control.commands import Cull, Edit, Release, SetRules, Sow
from ..sim.control.inquiries import Why
from ..sim.control.queries import Genome
from ..sim.control.timeline import Timeline
from ..sim.engine import Simulation
from ..sim.recipe import make_recipe

SCALES = {"reef": 0.3, "lagoon": 0.25}
HISTORIES = 10  # from each grown world
LENGTH = 500  # ticks of one history
TRUE_SEEDS = (24, 72)  # that the truth takes: the first, or the second if those leave it open

Plan = list[tuple[int, Edit]]  # each edit with its tick


class Planted(NamedTuple):
    before: Simulation
    plan: Plan


class Trial(NamedTuple):
    answer: dict[str, Any]
    named: int  # the tick of the act that it names, `ITSELF` or `SPLIT`
    truth: int
    latest: int  # what blaming the latest act would name


def _knob(name: str, factors: Sequence[float]) -> Callable[[Simulation, random.Random], Plan]:
    def turn(sim: Simulation, dice: random.Random) -> Plan:
        """At once, or by presses of a key. A knob that was turned before is often put back."""
        now, first = sim.rules[name], sim.edit_log.first_rules.get(name, sim.rules[name])
        goal = first if now != first and dice.random() < 0.6 else first * dice.choice(factors)
        goal = min(goal if goal != now else now * 0.7, sim.declared.knobs[name].high)
        values = np.linspace(now, goal, dice.choice((1, 1, 9)) + 1)[1:].tolist()
        return [(sim.tick + 2 * press, SetRules(rules={name: value})) for press, value in enumerate(values)]

    return turn


def _somewhere(sim: Simulation, dice: random.Random) -> dict[str, Any]:
    return {"x": dice.uniform(0, sim.rules["world.width"]), "y": dice.uniform(0, sim.rules["world.height"])}


def _cull(sim: Simulation, dice: random.Random) -> Plan:
    one = dice.choice(sim.creatures())
    radius = sim.rules["world.height"] * dice.choice((0.05, 0.25, 0.4, 0.55))
    region = Cull(x=float(one["x"]), y=float(one["y"]), radius=radius)
    return [(sim.tick, dice.choice((region, region, Cull(guild="hunters"), Cull(species=int(one["species"])))))]


def _release(sim: Simulation, dice: random.Random) -> Plan:
    file = Genome(id=int(dice.choice(sim.creatures())["id"])).answer(sim) | {"name": "Newcomer"}
    count = dice.choice((1, 12, 60, 150))
    return [(sim.tick, Release(creature=dict(file), count=count, radius=200, **_somewhere(sim, dice)))]


def _sow(sim: Simulation, dice: random.Random) -> Plan:
    return [(sim.tick, Sow(count=dice.choice((5, 30, 400)), radius=200, **_somewhere(sim, dice)))]


_GROWTH = _knob("food.spawnPerTick", (0.1, 0.25, 0.5, 0.8, 0.97, 1.5, 2.5))
_ACTS = (
    *(_GROWTH, _GROWTH, _cull, _cull, _release, _sow),
    _knob("food.energy", (0.4, 0.7, 1.02, 1.6)),
    _knob("creature.metabBase", (0.5, 1.03, 1.5, 2.5)),
    _knob("mutation.weightRate", (0.5, 1.5)),
)


def _play(timeline: Timeline, dice: random.Random, end: int) -> list[Planted]:
    """Up to four acts, far enough apart to be meant apart. A third of them repeat the last one's kind."""
    sim, planted = timeline.sim, list[Planted]()
    slots = range(sim.tick, end - 60, 125)
    kind = dice.choice(_ACTS)
    for slot in sorted(dice.sample(slots, min(dice.choice((0, 1, 1, 2, 2, 3, 3, 4)), len(slots)))):
        timeline.step(slot + dice.randrange(7) - sim.tick)
        if not sim.pop:
            break
        kind = kind if dice.random() < 1 / 3 else dice.choice(_ACTS)
        act, edits = Planted(sim.copy(), kind(sim, dice)), sim.edit_log.count
        for tick, edit in act.plan:
            timeline.step(tick - sim.tick)
            timeline.edit(edit, "")
        planted += [act] * (sim.edit_log.count > edits)
    timeline.step(end - sim.tick)
    return planted


def _count(sim: Simulation, species: int | None, newer: int) -> int:
    """With the daughters that are numbered from `newer`."""
    if species is None:
        return sim.pop
    lines = {each: [kin.id for kin in sim.taxonomy.line(each)] for each in sim.species_counts()}
    return sim.count_of([each for each, line in lines.items() if [kin for kin in line if kin < newer][:1] == [species]])


def _change(body: dict[str, Any], plan: Plan, luck: int, asked: dict[str, Any], species: int | None) -> int:
    sim, first = Simulation(unpack(body)), asked["population"][0]
    sim.reads_minds = False
    sim.reseed(10**9 + luck)
    if species is not None and species >= sim.taxonomy.next_id and not plan:
        return 0  # it was never released
    newer = max(sim.taxonomy.next_id, (species or 0) + 1)
    looks: list[tuple[int, Edit | None]] = [(asked["start"], None)] * (sim.tick < asked["start"])
    made = [each for each in plan if each[0] < asked["end"]]
    for tick, edit in sorted([*looks, *made], key=lambda each: each[0]):
        sim.step(tick - sim.tick)
        if edit:
            edit.apply(sim, "")
        else:
            newer = sim.taxonomy.next_id
            first = _count(sim, species, newer)
    sim.step(asked["end"] - sim.tick)
    return int(_count(sim, species, newer) - first)


def _truth(timeline: Timeline, planted: list[Planted], asked: dict[str, Any], species: int | None) -> int:
    """It takes the timeline back to the span's start."""
    taxonomy, start = timeline.sim.taxonomy, asked["start"]
    timeline.seek(asked["end"])
    daughters = [each for each in taxonomy.species.values() if each.born > start]
    newer = min((each.id for each in daughters if each.id != species), default=taxonomy.next_id)
    split = _count(timeline.sim, species, max(newer, species + 1)) - timeline.sim.count_of([species]) if species else 0
    born = taxonomy.species[species].born if species else 0
    planted = [act for act in planted if act.before.tick >= born]
    if not planted and not split:
        return ITSELF

    timeline.seek(max(start - 1, timeline.earliest))
    moment = next((act.before for act in planted if act.before.tick == start), timeline.sim.copy())
    moment.step(start - moment.tick)
    rest = [each for act in planted if act.before.tick < start for each in act.plan if each[0] >= start]
    before, after = asked["population"]
    change = partial(_change, asked=asked, species=species)
    left_alone, starts = pack(moment.parts()), [pack(act.before.parts()) for act in planted]
    twins, effects = list[int](), list[list[int]]()
    for seeds in TRUE_SEEDS:
        twins += [change(left_alone, rest, luck) for luck in range(len(twins), seeds)]
        overwhelming = np.full((seeds, 1), 1e6 * (after - before))
        if judge(after - before, split, overwhelming, np.array(twins))[:2] == (ITSELF, None):
            return ITSELF  # it is so slight that no act could be its cause
        for luck in range(len(effects), seeds):
            pairs = zip(starts, planted, strict=True)
            effects.append([change(body, act.plan, luck) - change(body, [], luck) for body, act in pairs])
        verdict = judge(after - before, split, np.array(effects), np.array(twins))
        if verdict.rival is None:
            break
    return planted[verdict.main].before.tick if verdict.main >= 0 else verdict.main


def trials(seed: int, ticks: int, preset: str) -> Iterator[Trial]:
    grown = Simulation.create(make_recipe(preset, seed, SCALES[preset]))
    grown.step(ticks - ticks % 500)
    for number in range(HISTORIES):
        dice, sim = random.Random(f"{preset} {seed} {number}"), grown.copy()
        sim.reseed(dice.randrange(10**6))
        sim.edit_log.since = sim.tick
        timeline, end = Timeline(sim), sim.tick + LENGTH
        planted = _play(timeline, dice, end)
        start = end - dice.randrange(100, LENGTH + 1)
        known = [each for when, counts in sim.taxonomy.surveys if when >= start - 250 for each in counts if each]
        species = dice.choice(known) if known and dice.random() < 0.5 else None
        try:
            answer = dict(Why(start=start, end=end, species=species).answer(timeline))
        except InputError:  # the species was named only just now, or was gone before the span
            answer, species = dict(Why(start=start, end=end).answer(timeline)), None
        planted = [act for act in planted if act.before.tick < answer["end"]]
        named = answer["acts"][answer["main"]]["tick"] if answer["main"] is not None else ITSELF
        named = SPLIT if answer["cause"] == "split" else named
        latest = planted[-1].before.tick if planted else ITSELF
        yield Trial(answer, named, _truth(timeline, planted, answer, species), latest)


def causes(seed: int, ticks: int, preset: str) -> dict[str, float]:
    """Counts among the histories of one grown world."""
    done = list(trials(seed, ticks, preset))
    acted = [each for each in done if each.truth >= 0]
    return {
        "histories": len(done),
        "about a species": sum(each.answer["who"] != "the population" for each in done),
        "right": sum(each.named == each.truth for each in done),
        "sure": sum(each.answer["sure"] for each in done),
        "sure and wrong": sum(each.answer["sure"] and each.named != each.truth for each in done),
        "caused by an act": len(acted),
        "of those, right": sum(each.named == each.truth for each in acted),
        "right by blaming the latest act": sum(each.latest == each.truth for each in done),
        "seeds": sum(each.answer["seeds"] for each in done),
    }
