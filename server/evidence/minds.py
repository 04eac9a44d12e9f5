"""Whether the sentences about a brain are true of its life, and whether minds keep growing."""

from collections import Counter, deque
from collections.abc import Callable

import numpy as np

from ..native.arrays import Array, Records
from ..sim.analysis.mind import read_species
from ..sim.analysis.wire_trial import Cut, try_cutting
from ..sim.brain.habits import HABITS, Eyesight, habits_of
from ..sim.brain.layout import CHANNELS, EYES, SECTORS, SENSES
from ..sim.brain.wires import FIRST_NEURON
from ..sim.engine import Simulation
from ..sim.recipe import make_recipe
from ..sim.records.minds import thinking_alike
from .reef.experiments import Figures

SCALE = 0.5
AGES = 10_000, 100_000, 1_000_000  # ticks
FOLLOWED = 150  # creatures, of which up to a third are meat eaters
WATCHED = 400  # ticks
_OCCASIONS = 15  # ticks in a situation, for a creature to be judged on it
_STRIKES = 4  # the same for prey just in front, which does not stay there
_LEAST_INFLUENCE = 0.02  # a wire that moves the muscles less is not put to a trial


def sentences(seed: int, ticks: int, preset: str) -> Figures:
    sim = Simulation.create(make_recipe(preset, seed, SCALE))
    sim.step(ticks)
    judged, upheld = judge_sentences(sim)
    return {
        f"{habit}: {name}": counts[habit]
        for habit in HABITS
        for name, counts in [("judged", judged), ("upheld", upheld)]
    }


def judge_sentences(sim: Simulation) -> tuple[Counter[str], Counter[str]]:
    """Follow creatures in the living world. By habit: how many met its situation, and how many did as was said."""
    creatures = sim.creatures()[::-1]  # the youngest have the longest to live
    meat = creatures[creatures["diet"] > 0.5][: FOLLOWED // 3]
    followed = np.concatenate([meat, creatures[creatures["diet"] <= 0.5][: FOLLOWED - len(meat)]])
    said = {}
    for creature in followed:
        sight = Eyesight.of(sim.rules, float(creature["diet"]))
        found = habits_of(*thinking_alike(sim, sim.weights_of([creature["id"]])), sight)
        said[int(creature["id"])] = [habit for habit, [has] in found.items() if has]
    judged, upheld = Counter[str](), Counter[str]()
    for number, life in _lives(sim, sorted(said)).items():
        for habit, effect in _effects(sim, np.array(life)).items() if life else ():
            if habit in said[number] and not np.isnan(effect):
                judged[habit] += 1
                upheld[habit] += int(effect > 0)
    return judged, upheld


def _lives(sim: Simulation, ids: list[int]) -> dict[int, list[list[float]]]:
    """For each tick of each: how its body then turned, thrust and bit, and what it had sensed."""
    lives: dict[int, list[list[float]]] = {number: [] for number in ids}
    for _ in range(WATCHED):
        before = _among(sim, ids)
        senses = {
            number: each.senses for number, each in zip(before["id"].tolist(), sim.thoughts(before["id"]), strict=True)
        }
        sim.step(1)
        after = _among(sim, ids)
        turns = (after["heading"] - before["heading"][np.isin(before["id"], after["id"])] + np.pi) % (2 * np.pi) - np.pi
        deeds = turns / sim.rules["creature.turnRate"], after["effort"] / after["speed"].clip(1e-9), after["biting"]
        for number, row in zip(after["id"].tolist(), np.transpose(deeds).tolist(), strict=True):
            lives[number].append([*row, *senses[number]])
    return lives


def _among(sim: Simulation, ids: list[int]) -> Records:
    creatures = sim.creatures()
    return creatures[np.isin(creatures["id"], ids)]


def _effects(sim: Simulation, life: Array) -> dict[str, float]:
    """Above 0 where the life bears a habit out, and NaN where it had too few chances to."""
    (turn, thrust, bite), senses = life[:, :3].T, life[:, 3:]
    food, body, size, threat = senses[:, :EYES].reshape(-1, SECTORS, CHANNELS).transpose(2, 0, 1)
    food, threat = food / sim.rules["senses.foodGain"], threat / (sim.rules["senses.threatGain"] or 1)
    rock = senses[:, SENSES : SENSES + 3 : 2] if sim.rules["senses.rock"] else np.zeros((len(life), 2))
    hunted, ahead = threat.max(axis=1) > 0.2, slice(SECTORS // 2 - 1, SECTORS // 2 + 1)

    def mean(values: Array, when: Array | np.bool_, fewest: int = _OCCASIONS) -> float:
        return float(values[when].mean()) if when.sum() >= fewest else np.nan

    effects = {}
    for thing, seen, least in (("food", food, 0.3), ("hunters", threat, 0.2), ("rock", rock, 0)):
        sides = np.sign(seen.argmax(axis=1) + 0.5 - seen.shape[1] / 2)
        when = (seen.max(axis=1) > least) & (hunted == (thing == "hunters")) & (np.ptp(seen, axis=1) > 0)
        effects[f"toward {thing}"] = mean(turn * sides, when)
        effects[f"from {thing}"] = -effects[f"toward {thing}"]
    meal = food[:, ahead].max(axis=1) > 0.5
    for thing, when, otherwise in (("food", meal & ~hunted, ~meal & ~hunted), ("hunters", hunted, ~hunted)):
        effects[f"faster at {thing}"] = mean(thrust, when) - mean(thrust, otherwise)
        effects[f"slower at {thing}"] = -effects[f"faster at {thing}"]
    prey = ((body > 0.75) & (size < 0) & (food > 0.3))[:, ahead].any(axis=1)
    striking = mean(bite, prey, _STRIKES)
    effects["bites prey"] = min(striking - 0.5, striking - mean(bite, ~prey))
    blank = ~senses[:, :EYES].any(axis=1) & ~rock.any(axis=1)
    effects["circles"] = abs(mean(turn, blank)) - 0.25
    effects["straight"] = 0.1 - mean(abs(turn), blank)
    return effects


def growth(seed: int, ticks: int, hunters: bool) -> Figures:
    """In the most numerous species, at each of `AGES` that the run reaches."""
    sim = Simulation.create(make_recipe("lagoon", seed, SCALE, {} if hunters else {"creature.biteDamage": 0}))
    sim.reads_minds = False
    figures: Figures = {}
    for tick in sorted({min(age, ticks) for age in AGES}):
        sim.step(tick - sim.tick)
        figures |= {f"tick {tick:,}: {name}": value for name, value in _needed_wires(sim).items()}
    return figures


def _needed_wires(sim: Simulation) -> Figures:
    creatures = sim.creatures()
    species = int(np.bincount(creatures["species"]).argmax())
    shared = read_species(sim, species)["wires"]

    def trial(cut: Cut) -> list[float]:
        return deque(try_cutting(sim, species, cut), maxlen=1).pop()["ratio"]

    def one(wire: int) -> Callable[[Records], Array]:
        return lambda wires: wires["origin"] == wire

    tried = [wire["wire"] for wire in shared if wire["influence"] >= _LEAST_INFLUENCE]
    remembers = any(wire["source"] not in sim.sense_names() for wire in shared)
    forgetful = trial(lambda wires: wires["source"] >= FIRST_NEURON) if remembers else [1, 1, 1]
    return {
        "meat eaters": int((creatures["diet"] > 0.6).sum()),
        "wires": float(creatures["wires"].mean()),
        "most wires or pairs": int((sim.weights_of(creatures["id"])["weight"] != 0).sum(axis=1).max()),
        "shared": len(shared),
        "tried": len(tried),
        "needed": sum(trial(one(wire))[2] < 1 for wire in tried),
        "descendants without memory": forgetful[0],
        "their upper limit": forgetful[2],
    }
