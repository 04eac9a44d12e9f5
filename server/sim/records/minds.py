"""What species' brains have in common, and the record of how wires and habits spread. No rule reads any of it."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.recfunctions import repack_fields

from ...native.arrays import Array, Records
from ..brain.habits import HABITS, Eyesight, habits_of, in_words
from ..brain.layout import Brain, Matrices
from ..brain.wires import in_batches
from ..core.state import living
from .events import EventLog
from .readings import Readings
from .strata import kept_beside
from .taxonomy import SURVEY_EVERY, Species, Taxonomy

MOST_STRATA = 16  # ticks at which the carriers of wires are on record
MOST_SPREAD = 1_000_000  # rows of that record
TRIED = 12  # members whose brains are run, for a species' habits
_MOST_READ = 50_000  # members: of more, an even sample gives the shares to within 1%
_RARE = 0.05  # of a species: a wire with fewer carriers there is not recorded
_NOTABLE = 30  # members, for a species' new habit to be news
_EACH_SURVEY = 2  # species that are looked at for news
_IDLE = "circles", "straight"


def thinking_alike(world: Readings, brains: Sequence[Array] | Array) -> tuple[Brain, Matrices]:
    """This world's brains as a stack of dense ones, without whatever is silenced."""
    shapes, weights = zip(*map(world.dense, brains), strict=True)
    stack = shapes[0].matrices(np.stack(weights))
    stack.input_weights[:, [each for each in world.silenced("senses") if each < world.brain.senses]] = 0
    for neuron in (each for each in world.silenced("neurons") if each < world.brain.hidden):
        stack.recurrent_weights[:, neuron] = stack.output_weights[:, neuron] = 0
    return shapes[0], stack


def habit_shares(world: Readings, members: Records) -> tuple[dict[str, float], Eyesight]:
    """Among a few of these, evenly from the eldest to the youngest."""
    tried = members[np.unique(np.arange(TRIED) * len(members) // TRIED)]
    sight = Eyesight.of(world.rules, float(np.median(tried["diet"])))
    found = habits_of(*thinking_alike(world, world.weights_of(tried["id"])), sight)
    return {habit: float(has.mean()) for habit, has in found.items()}, sight


def shared_wires(world: Readings, members: Records) -> tuple[Records, Array]:
    """The wires that most of these have, at their mean weights, and the share that has each."""
    members = members[:: len(members) // _MOST_READ + 1]
    brains = world.weights_of(members["id"])
    wires = brains[brains["weight"] != 0]
    _, first, which, counts = np.unique(wires["origin"], return_index=True, return_inverse=True, return_counts=True)
    typical = wires[first]
    typical["weight"] = np.bincount(which, wires["weight"], len(counts)) / counts
    most = (2 * counts > len(members)) & (typical["weight"] != 0)
    return typical[most], counts[most] / len(members)


def carriers(world: Readings) -> Array:
    """Rows of the tick, a species, a wire, and how many members have it."""
    slots, rows = living(world.state), [np.zeros((0, 4), np.int64)]
    labels = world.state.life.creatures["species"][slots]
    for species in np.unique(labels):
        members = slots[labels == species]
        origins = [batch["origin"][batch["weight"] != 0] for batch in in_batches(world.state.life.wires, members)]
        wires, counts = np.unique(np.concatenate(origins), return_counts=True)
        usual = counts >= max(_RARE * len(members), 2)
        rows.append(np.column_stack(np.broadcast_arrays(world.tick, species, wires[usual], counts[usual])))
    return np.concatenate(rows)


def survey_minds(world: Readings, taxonomy: Taxonomy, event_log: EventLog) -> None:
    """After a survey of a world of wired brains."""
    creatures = repack_fields(world.creatures()[["id", "species", "diet"]])
    sizes = np.bincount(creatures["species"], minlength=taxonomy.next_id)
    for species in taxonomy.living():
        if species.habits is None:
            _begin(world, species, creatures)
    notable = [each for each in taxonomy.living() if sizes[each.id] >= _NOTABLE]
    for step in range(min(_EACH_SURVEY, len(notable))):
        species = notable[(world.tick // SURVEY_EVERY * _EACH_SURVEY + step) % len(notable)]
        _look_for_news(world, species, creatures[creatures["species"] == species.id], event_log)
    if (kept := kept_beside(taxonomy.spread[:, 0], world.tick, MOST_STRATA)) is not None:
        taxonomy.spread = np.concatenate([taxonomy.spread[kept], carriers(world)])[-MOST_SPREAD:]


def _begin(world: Readings, species: Species, creatures: Records) -> None:
    """What a species has when it is named is not its own doing."""
    own = creatures["species"] == species.id
    together = own | (creatures["species"] == (species.parent or species.id))
    species.heritage = shared_wires(world, creatures[together])[0]["origin"].tolist()
    species.habits = [habit for habit, share in habit_shares(world, creatures[own])[0].items() if share >= 0.5]


def _look_for_news(world: Readings, species: Species, members: Records, event_log: EventLog) -> None:
    """A habit is gained at a high share and lost at a low one, so that a wavering one is told once."""
    (shares, sight), had = habit_shares(world, members), species.habits or []
    species.habits = [habit for habit in HABITS if shares[habit] >= (0.2 if habit in had else 0.8)]
    if gained := [in_words(habit, sight) for habit in species.habits if habit not in (*had, *_IDLE)]:
        event_log.record(world.tick, "habit", f"{species.name} now {', and '.join(gained)}.", str(species.id))
