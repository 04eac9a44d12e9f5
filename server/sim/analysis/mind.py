"""A brain as a person can read it: what it does, which wires matter to that, and where a wire has got to."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array, Records
from ..brain.habits import Eyesight, habits_of, in_words, scenes, settle
from ..brain.wires import SERIAL_BITS, described, neuron_names, source_names
from ..records.minds import habit_shares, shared_wires, thinking_alike
from ..replies import WireRow

if TYPE_CHECKING:
    from ..engine import Simulation

_PATHS = 4  # to each muscle, of a dense brain
_MOST = 2 / 3  # of the members tried, for a habit to be a species'


class MindWire(WireRow):
    influence: float  # how far the muscles move when it is cut, as a root mean square over the scenes
    wire: NotRequired[int]  # its identity, once it is in a living brain
    arose: NotRequired[int]
    share: NotRequired[float]  # of a species
    new: NotRequired[bool]  # whether most lacked it when the species was named


class Mind(TypedDict):
    does: list[str]
    wires: list[MindWire]  # the most influential first; of a dense brain, only those on its strongest paths


class Carrier(TypedDict):
    species: int
    name: str
    carriers: int
    share: float


class WireStory(TypedDict):
    arose: int
    ticks: list[int]
    inSpecies: list[int]  # carriers at each of those ticks; before the species was named, among its ancestors
    elsewhere: list[int]
    now: list[Carrier]  # the most first


def read_brain(sim: "Simulation", brain: Array, diet: float) -> Mind:
    sight = Eyesight.of(sim.rules, diet)
    habits = [habit for habit, [has] in habits_of(*thinking_alike(sim, [brain]), sight).items() if has]
    wires = _weighed(sim, brain[brain["weight"] != 0], sight) if sim.brain.wired else _paths(sim, brain, sight)
    return _mind(habits, sight, wires)


def read_species(sim: "Simulation", number: int) -> Mind:
    species, creatures = sim.taxonomy.on_record(number), sim.creatures()
    if not len(members := creatures[creatures["species"] == number]):
        return {"does": [], "wires": []}
    (shares, sight), wires = habit_shares(sim, members), []
    if sim.brain.wired:
        typical, having = shared_wires(sim, members)
        wires = _weighed(sim, typical, sight)
        for wire, share, origin in zip(wires, having.tolist(), typical["origin"].tolist(), strict=True):
            wire["share"] = round(share, 3)
            wire["new"] = species.habits is not None and origin not in species.heritage
    return _mind([habit for habit, share in shares.items() if share >= _MOST], sight, wires)


def _mind(habits: list[str], sight: Eyesight, wires: list[MindWire]) -> Mind:
    sentences = [f"{in_words(habit, sight).capitalize()}." for habit in habits]
    return {"does": sentences, "wires": sorted(wires, key=lambda wire: -wire["influence"])}


def _wire(source: str, target: str, weight: float, mirrored: bool, influence: float) -> MindWire:
    weight, influence = float(f"{weight:.3g}"), round(influence, 3)
    return {"source": source, "target": target, "weight": weight, "mirrored": mirrored, "influence": influence}


def _heeded(muscles: int, sight: Eyesight) -> Array:
    """Jaws that can do no harm move nothing."""
    return np.array([muscle != 2 or sight.can_bite for muscle in range(muscles)])


def _weighed(sim: "Simulation", wires: Records, sight: Eyesight) -> list[MindWire]:
    variants = [wires, *(np.delete(wires, place) for place in range(len(wires)))]
    shape, stack = thinking_alike(sim, variants)
    muscles = settle(stack, scenes(sight, shape.added_senses).reshape(-1, shape.senses))[1]
    moved = (muscles[1:] - muscles[0]) * _heeded(shape.muscles, sight)
    influences = np.sqrt((moved**2).sum(axis=2).mean(axis=1)).tolist()
    rows: list[MindWire] = []
    names = described(wires, sim.brain, source_names(sim.brain, sim.sense_names()))
    for row, influence, origin in zip(names, influences, wires["origin"].tolist(), strict=True):
        rows.append(_wire(row["source"], row["target"], row["weight"], row["mirrored"], influence))
        if wires["origin"].any():
            rows[-1] |= {"wire": origin, "arose": origin >> SERIAL_BITS}
    return rows


def _paths(sim: "Simulation", weights: Array, sight: Eyesight) -> list[MindWire]:
    """The ways from a sense, through a neuron, to a muscle that carry the most of the scenes' variation."""
    shape, stack = thinking_alike(sim, [weights])
    shown = scenes(sight, shape.added_senses).reshape(-1, shape.senses)
    slopes = (1 - settle(stack, shown)[0][0] ** 2).mean(axis=0)
    into, out = stack.input_weights[0], stack.output_weights[0]
    strengths = abs(shown.std(axis=0)[:, None] * into * slopes)[..., None] * abs(out) * _heeded(shape.muscles, sight)
    senses, neurons, links = sim.sense_names(), neuron_names(shape), dict[tuple[str, str], MindWire]()
    for muscle, name in enumerate(shape.muscle_names):
        for path in np.argsort(-strengths[..., muscle], axis=None, kind="stable")[:_PATHS]:
            sense, neuron = divmod(int(path), shape.hidden)
            strength = round(float(np.tanh(strengths[sense, neuron, muscle])), 3)
            steps = (senses[sense], neurons[neuron], into[sense, neuron]), (neurons[neuron], name, out[neuron, muscle])
            for source, target, weight in steps if strength else ():
                links.setdefault((source, target), _wire(source, target, weight, False, strength))
    return list(links.values())


def wire_story(sim: "Simulation", wire: int, number: int) -> WireStory:
    """Its past leaves out any species in which it was rare."""
    if not sim.brain.wired:
        raise InputError("This world's brains are dense, and have no wires.")
    taxonomy, arose, creatures = sim.taxonomy, wire >> SERIAL_BITS, sim.creatures()
    brains = sim.weights_of(creatures["id"])
    having = creatures["species"][((brains["origin"] == wire) & (brains["weight"] != 0)).any(axis=1)]
    past = taxonomy.spread[(taxonomy.spread[:, 0] >= arose) & (taxonomy.spread[:, 0] < sim.tick)]
    ticks, past = np.unique(past[:, 0]).tolist(), past[past[:, 2] == wire]
    if not len(having) and not len(past):
        raise InputError(f"Nobody has the wire {wire}, and it is not on record.")
    line, own, others = taxonomy.line(number), [], []
    for tick in ticks:
        forebear = next((each.id for each in line if each.born <= tick), 0)
        _, species, _, counts = past[past[:, 0] == tick].T
        own.append(int(counts[species == forebear].sum()))
        others.append(int(counts.sum()) - own[-1])
    sizes = np.bincount(creatures["species"])
    now: list[Carrier] = [
        {
            "species": each,
            "name": taxonomy.name_of(each),
            "carriers": count,
            "share": round(count / sizes[each].item(), 3),
        }
        for each, count in enumerate(np.bincount(having).tolist())
        if count
    ]
    return {
        "arose": arose,
        "ticks": [*ticks, sim.tick],
        "inSpecies": [*own, int((having == number).sum())],
        "elsewhere": [*others, int((having != number).sum())],
        "now": sorted(now, key=lambda each: -each["carriers"]),
    }
