"""How creatures come to be: born to a parent, or founded from nothing."""

from typing import Any

import numba
import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel, phase
from ...native.lanes import lane, spread
from ...native.maths import TAU, wrap
from ..brain.mutation import inherit_brain, invent_brain, resettle_brain
from ..laws import breeding, display, mating
from ..laws.body import capacity_of
from ..laws.rock import slide
from ..records.flows import count_flow
from ..records.pedigree import FORGOTTEN, enrol
from .columns import CREATURES
from .constants import NO_CLAN, STOCK, Cause, Flow
from .development import develop
from .fetching import MANY, fetch_whole
from .grid import band_of, column_of, gap_between, lap_of, run_of
from .ground import Ground, cell_at
from .heredity import inherit_genes, invent_genes, invent_traits
from .orders import rules_for
from .rng import Purpose, between, direction, key_for, uniform
from .state import Life, Sight, State

_BLANK = CREATURES.blank
_PLACES_TRIED = 20  # for open water


@phase
def breed(state: State, fertile: int) -> None:
    """Each of the first `fertile` on the shortlist has one child, the eldest first, while there is room."""
    rules, tally, life, clans = state.rules[0], state.tally[0], state.life, state.clans
    members = _count_clans(tally, life, clans) if rules.pop_freq_dependence > 0 else 0
    parents, first_child = state.sight.shortlist, tally.next_id
    for number in range(fertile):
        slot = parents[number]
        parent = life.creatures[slot]
        if breeding.holds_back(rules, tally, parent, clans, members):
            continue
        if tally.pop < rules.pop_soft_cap:
            if tally.pop > MANY:
                fetch_whole(life, parents[min(number + 1, fertile - 1)])
                fetch_whole(life, life.roster[min(tally.pop + 1, len(life.roster) - 1)])  # the next child's slot
            sire = (
                _choose_mate(rules, tally, life.creatures, state.sight, slot, first_child)
                if rules.mate_range
                else np.int64(slot)
            )
            _bear_child(
                rules_for(rules, state.personal, life.orders, life.ranks, slot), tally, life, state.ground, slot, sire
            )
            count_flow(state.statistics.flows, parent.species, numba.int64(Flow.BIRTHS.value), 1)
        else:
            tally.capped += 1


@inline
def _count_clans(tally: Record, life: Life, clans: Array) -> int:
    for clan in range(len(clans)):
        clans[clan] = 0
    members = 0
    for number in range(tally.pop):
        clan = life.creatures[life.roster[number]].clan
        if clan != NO_CLAN:
            clans[clan] += 1
            members += 1
    return members


@phase
def _choose_mate(
    rules: Record, tally: Record, creatures: Records, sight: Sight, slot: int, first_child: int
) -> np.int64:
    """Among those that stood within range when the tick began. With none, it is the mother's own slot."""
    mother, grid, reach = creatures[slot], sight.bodies, rules.mate_range
    key, found, best = key_for(tally, mother.id, Purpose.MATE.value), np.int64(slot), -np.inf
    left, right = column_of(grid, mother.x - reach), column_of(grid, mother.x + reach)
    for band in range(band_of(grid, mother.y - reach), band_of(grid, mother.y + reach) + 1):
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            first, end = run_of(grid, band, lap, left, right)
            for spot in sight.body_spots[first:end]:
                if gap_between(grid, mother, spot) > reach * reach:
                    continue
                other = creatures[np.uint64(spot.item)]  # the slot of one that died may hold a newborn
                is_there = other.cause == Cause.ALIVE and other.id < first_child and other.id != mother.id
                if is_there and mating.will_do(rules, mother, other):
                    appeal = display.appeal(rules, key, mother, other)
                    if appeal > best:
                        found, best = np.int64(spot.item), appeal
    return found


@inline
def _bear_child(rules: Record, tally: Record, life: Life, ground: Ground, parent_slot: int, sire_slot: Any) -> None:
    slot = _new_life(tally, life)
    parent, child = life.creatures[parent_slot], life.creatures[slot]
    child.parent = parent.id
    child.generation = parent.generation + 1
    child.clan = parent.clan
    child.species = parent.species
    child.founder = parent.founder
    parent.offspring += 1
    tally.births += 1
    if sire_slot != parent_slot:
        sire = life.creatures[sire_slot]
        child.sire, child.crossed = sire.id, sire.species != parent.species
        sire.offspring += 1

    breeding.pay_for(rules, parent, child)
    child.level = parent.level

    dx, dy = direction(key_for(tally, child.id, Purpose.PLACE.value), 0)
    child.x = wrap(parent.x + dx * (parent.radius + 2.0), rules.world_width)
    child.y = wrap(parent.y + dy * (parent.radius + 2.0), rules.world_height)
    if ground.rocky[0]:
        x, y = slide(rules, ground.rock, spread(parent.x), spread(parent.y), spread(child.x), spread(child.y))
        child.x, child.y = lane(x, 0), lane(y, 0)

    key = key_for(tally, child.id, Purpose.GENES.value)
    inherit_genes(life.heredity, key, life.floats[parent_slot], life.floats[sire_slot], life.floats[slot])
    if len(life.trait_heredity):
        invent_traits(life.trait_heredity, key, life.traits[slot])
        genes = life.trait_heredity[: rules.law_genes]
        inherit_genes(genes, key, life.traits[parent_slot], life.traits[sire_slot], life.traits[slot])
    inherit_brain(rules, tally, life, parent_slot, sire_slot, slot)
    develop(rules, child)
    enrol(tally, life, child, parent.row)


@kernel
def found(rules: Record, tally: Record, life: Life, rock: Array, count: int, clan: int, chosen: Array) -> None:
    """Add creatures with random brains, anywhere. Their genes are random too, where `chosen` has NaN."""
    for _ in range(count):
        slot = _new_life(tally, life)
        founder = life.creatures[slot]
        founder.clan = clan
        founder.species = STOCK
        founder.founder = founder.id

        place = key_for(tally, founder.id, Purpose.PLACE.value)
        for attempt in range(_PLACES_TRIED):
            founder.x = wrap(uniform(place, 2 * attempt) * rules.world_width, rules.world_width)
            founder.y = wrap(uniform(place, 2 * attempt + 1) * rules.world_height, rules.world_height)
            if not rock[cell_at(rules, rock, founder.x, founder.y)]:
                break

        key = key_for(tally, founder.id, Purpose.GENES.value)
        invent_genes(rules, life, key, chosen, slot)
        invent_traits(life.trait_heredity, key, life.traits[slot])
        invent_brain(rules, tally, life, slot)
        develop(rules, founder)
        enrol(tally, life, founder, FORGOTTEN)

        founder.energy = founder.fed = min(rules.energy_start, capacity_of(rules, founder))
        tally.from_founders += founder.energy


@kernel
def develop_all(rules: Record, tally: Record, life: Life) -> None:
    """For when rules or genes were changed from outside."""
    for slot in life.roster[: tally.pop]:
        develop(rules, life.creatures[slot])


@kernel
def settle_from(rules: Record, tally: Record, life: Life, first: int) -> None:
    """For brains that were written from outside: those of the `first` eldest creature and all younger."""
    for slot in life.roster[first : tally.pop]:
        resettle_brain(rules, life, slot)


@phase
def _new_life(tally: Record, life: Life) -> int:
    """Take the next free slot and give it what every newcomer starts with."""
    slot: int = life.roster[tally.pop]
    life.creatures[slot] = _BLANK[0]
    creature = life.creatures[slot]
    creature.id = tally.next_id
    tally.next_id += 1
    tally.pop += 1

    key = key_for(tally, creature.id, Purpose.BIRTH.value)
    creature.heading = wrap(TAU * uniform(key, 0), TAU)
    creature.phase = wrap(TAU * uniform(key, 1), TAU)
    creature.longevity = between(key, 2, -1.0, 1.0)
    for neuron in range(life.hidden.shape[1]):
        life.hidden[slot, neuron] = 0
    return slot
