"""The arrays that a world is made of."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...native.arrays import CACHE_LINE, MAX_LANES, Array, Bundle, Records, padded, record, zeros
from ..brain.wires import WIRE, mirrors_of
from ..custom.manifest import BUILT_IN, Declared
from ..genes import GENES
from ..presets import Rules
from ..records.statistics import BINS, HISTORY, RECENT, TALLY
from .columns import CREATURES, PEDIGREE, PLANTS
from .constants import CLANS, MOST_WIRES
from .ground import Ground, bare_ground
from .jobs import MOST_THREADS, RUNS_A_THREAD
from .orders import MOST_PERSONAL, Personal, first_trait_row
from .rule_record import HEREDITY, RULES, heredity_under, rules_row, trait_heredity_under

RATE_WINDOW = 250  # ticks
HISTORY_ROWS = 2048
OBITUARIES = 8192
CENSUS_EVERY = 20  # ticks
GENERATIONS = 200  # of ancestors that the pedigree keeps whole

HELM = record(i8="id", f4="turn thrust bite")  # raw outputs that stand in for those of one creature's brain
SILENCED = record(u8="senses neurons")  # a bit for each that reads 0, in every brain
# What eyes need of a thing, and its row. A plant's size is `CARRION` for carrion, and a body's is its radius
# unless eyes show what matters.
PLANT_SPOT = record(f4="x y size flavour", u4="item")
BODY_SPOT = record(f4="x y size diet bulk softness veil item")
FLOW = record(i4="species other", i8="amount")  # other: a species that was eaten, or a `Flow`
FLOW_ROWS = 32_768  # well over the pairs that the living species can make
SQUAD = record(u4="first count")
SURVEY = record(i8="pop squads", f8="stride")  # stride: the furthest anyone can move this tick


@Bundle.register
class Grid(NamedTuple):
    """Things sorted into cells, row by row, so that a run of cells in a band is one slice of their spots."""

    start: Array  # where each cell's spots begin
    cells: Array  # each thing's cell, while sorting
    columns: int
    bands: int
    width: float
    height: float


@Bundle.register
class Life(NamedTuple):
    """The creatures. Each keeps one slot of these arrays from birth to death."""

    creatures: Records
    weights: Array  # with a `brain.grain`, only a scratch row
    hidden: Array
    brains: Array  # the bytes that a tick reads: a byte a weight with a `brain.grain`, or else `weights` again
    wires: Records  # `brains` again, if they are wired
    mirrors: Records  # a row for each source of a wire
    roster: Array  # the living slots in order of birth, then the free ones
    pedigree: Records  # the living and their ancestors, in order of birth. No rule reads it
    helm: Records  # one row
    floats: Array  # `creatures` again, as rows of float32, so that one loop can go over every gene
    heredity: Records  # a row for each gene
    silenced: Records  # one row
    mutations: Array  # scratch: the gap before each of a batch, its deviation, and its deviate's length
    angles: Array  # scratch: the angle of each deviate, and then its cosine
    traits: Array  # the genes, columns and muscles of users' laws
    trait_heredity: Records  # a row for each of those
    orders: Array  # see `orders.py`
    ranks: Array  # each slot's column in `orders`


@Bundle.register
class Statistics(NamedTuple):
    """What is written down about the world. No rule reads it."""

    recent: Records  # a ring, by tick
    history: Records
    obituaries: Records  # a ring, by `obituary_count`
    flows: Records  # a hash table, which the taxonomy empties
    bins: Array  # scratch, for a census
    law_deaths: Array  # so far, of each cause that users' laws declare
    law_history: Array  # their measures, beside `history`
    last_traits: Array  # beside `obituaries`


@Bundle.register
class Sight(NamedTuple):
    """The start of a tick as creatures see it; rebuilt every tick."""

    plants: Grid
    plant_spots: Records
    bodies: Grid
    body_spots: Records
    body_floats: Array  # `body_spots` again, as one row of float32
    lookers: Grid  # the creatures again, by where they look, so that neighbours in it see much the same
    looker_slots: Array
    squads: Records  # runs of `looker_slots` that sense together, a vector lane each
    survey: Records  # one row
    # Scratch:
    unsorted: Records  # the bodies' spots, in order of birth
    strides: Array  # the longest that each job has found, and then zeros
    shortlist: Array  # the slots of those that may feed or breed
    victims: Array  # for each slot, 1 more than that of whoever it would bite; 0 between ticks
    hungry: Array  # and whether a plant is within its reach
    waiting: Array  # for each job of the step that threads are sharing: 0 once one has taken it


@Bundle.register
class State(NamedTuple):
    rules: Records  # one row
    tally: Records  # one row
    life: Life
    plants: Records
    ground: Ground
    clans: Array  # members of each clan, counted before breeding
    statistics: Statistics
    sight: Sight
    personal: Personal
    fields: Array  # of users' laws: as they are, and as those laws leave them for the coming tick
    field_shares: Array  # of each field, how much spreads and how much fades


def room_needed(rules: Rules, pop: int, food: int) -> tuple[int, int]:
    """The most creatures and plants there can ever be under these rules, starting from these counts."""
    creatures = max(pop, rules["pop.softCap"], rules["pop.injectFloor"] + rules["pop.injectCount"], 1)
    return int(creatures), int(max(food, rules["food.max"], 1))


def allocate(rules: Rules, pop: int, food: int, ancestors: int = 0, declared: Declared = BUILT_IN) -> State:
    """An empty world with room for `pop` creatures, `food` plants and whatever the rules can add."""
    slots, plots = room_needed(rules, pop, food)
    brain, traits = declared.brain(rules), len(declared.traits)
    creatures = zeros(slots, CREATURES.dtype)
    lookers = _grid(rules, slots, 32, 160)
    # The spare row is for the vector that reads past the last weight.
    wires = zeros((slots + 1 if brain.wired else 1, MOST_WIRES), WIRE)
    weights = zeros((1 if rules["brain.grain"] else slots + 1, padded(brain.weights)), np.float32)
    in_grains = slots + 1, -(-brain.weights // CACHE_LINE) * CACHE_LINE
    brains = (
        wires.view(np.int8)
        if brain.wired
        else zeros(in_grains, np.int8)
        if rules["brain.grain"]
        else weights.view(np.int8)
    )
    # Which of two equally near things an eye shows goes by the grid, so a world's bands never change.
    band = 96 if rules["brain.grain"] or brain.wired else 64
    body_spots, ground, own_rules = zeros(slots, BODY_SPOT), bare_ground(rules), zeros(1, RULES)
    state = State(
        rules=zeros(1, RULES),
        tally=zeros(1, TALLY),
        life=Life(
            creatures=creatures,
            weights=weights,
            hidden=zeros((slots, padded(brain.memory)), np.float32),
            brains=brains,
            wires=wires,
            mirrors=mirrors_of(brain),
            roster=np.arange(slots, dtype=np.uint32),
            pedigree=zeros(max(6 * slots + 20_000, ancestors + 3 * slots), PEDIGREE.dtype),
            helm=zeros(1, HELM),
            floats=creatures.view(np.float32).reshape(slots, -1),
            heredity=zeros(len(GENES), HEREDITY),
            silenced=zeros(1, SILENCED),
            mutations=zeros((3, MAX_LANES), np.float64),
            angles=zeros((1, MAX_LANES), np.float32),
            traits=zeros((slots, traits), np.float32),
            trait_heredity=zeros(traits, HEREDITY),
            orders=zeros((first_trait_row(len(declared.parts["sense"])) + traits, slots), np.float32),
            ranks=zeros(slots, np.uint32),
        ),
        plants=zeros(plots, PLANTS.dtype),
        ground=ground,
        clans=zeros(CLANS, np.int64),
        statistics=Statistics(
            recent=zeros(RATE_WINDOW, RECENT.dtype),
            history=zeros(HISTORY_ROWS, HISTORY.dtype),
            obituaries=zeros(OBITUARIES, CREATURES.dtype),
            flows=zeros(FLOW_ROWS, FLOW),
            bins=zeros((2, BINS), int),
            law_deaths=zeros(len(declared.parts["cause"]), np.int64),
            law_history=np.full((HISTORY_ROWS, len(declared.measures)), np.nan),
            last_traits=zeros((OBITUARIES, traits), np.float32),
        ),
        sight=Sight(
            plants=_grid(rules, plots, 32, band),
            plant_spots=zeros(plots, PLANT_SPOT),
            bodies=_grid(rules, slots, 32, band),
            body_spots=body_spots,
            body_floats=body_spots.view(np.float32).reshape(1, -1),
            lookers=lookers,
            looker_slots=zeros(slots + MAX_LANES, np.uint32),
            squads=zeros(slots // 8 + lookers.bands + 1, SQUAD),
            survey=zeros(1, SURVEY),
            unsorted=zeros(slots, BODY_SPOT),
            strides=zeros(RUNS_A_THREAD * MOST_THREADS, np.float64),
            shortlist=zeros(slots, np.uint32),
            victims=zeros(slots, np.uint32),
            hungry=zeros(slots, np.bool_),
            waiting=zeros(slots // 8 + lookers.bands + 3, np.int64),
        ),
        personal=Personal(own_rules, own_rules.view(np.float64), zeros(MOST_PERSONAL, np.int64)),
        fields=zeros((2, len(declared.parts["field"]), *ground.zones.shape), np.float32),
        field_shares=zeros((len(declared.parts["field"]), 2), np.float64),
    )
    write_rules(state, rules, declared)
    state.tally["next_id"] = 1
    state.tally["history_every"] = CENSUS_EVERY
    return state


def write_rules(state: State, rules: Rules, declared: Declared) -> None:
    state.rules[0] = rules_row(rules, declared)
    state.life.heredity[:] = heredity_under(rules)
    state.life.trait_heredity[:] = trait_heredity_under(rules, declared)
    state.field_shares.flat[:] = [rules[knob] for knob in declared.field_knobs]


def with_room(state: State, rules: Rules, declared: Declared, more_creatures: int = 0, more_plants: int = 0) -> State:
    """The same world, in larger arrays if these rules or newcomers need them."""
    pop, food = int(state.tally["pop"][0]), int(state.tally["food"][0])
    slots, plots = room_needed(rules, pop + more_creatures, food + more_plants)
    if slots <= len(state.life.roster) and plots <= len(state.plants):
        return state
    rows = int(state.tally["pedigree_rows"][0])
    larger = allocate(rules, slots, plots, rows, declared)._replace(
        rules=state.rules, tally=state.tally, ground=state.ground, statistics=state.statistics, fields=state.fields
    )
    larger.life.pedigree[:rows] = state.life.pedigree[:rows]
    larger.life.helm[:] = state.life.helm
    larger.life.silenced[:] = state.life.silenced
    for name in ("creatures", "hidden", "brains", "traits"):
        getattr(larger.life, name)[:pop] = getattr(state.life, name)[living(state)]
    larger.plants[:food] = state.plants[:food]
    return larger


def living(state: State) -> Array:
    """The slots of the living, in order of birth."""
    return state.life.roster[: state.tally["pop"][0]]


def silenced(state: State, kind: str) -> list[int]:
    """The numbers of the "senses" or the "neurons" that read 0."""
    return [number for number in range(64) if int(state.life.silenced[kind][0]) >> number & 1]


def silence(state: State, kind: str, numbers: Iterable[int]) -> None:
    state.life.silenced[kind] = sum(1 << number for number in set(numbers))


def standing(state: State) -> int:
    """How many plants there are, leaving out the carrion among them."""
    return int(np.count_nonzero(state.plants["meat"][: state.tally["food"][0]] == 0))


def _grid(rules: Rules, room: int, cell_width: float, cell_height: float) -> Grid:
    width, height = (float(np.float32(rules[side])) for side in ("world.width", "world.height"))
    columns, bands = round(width / cell_width), round(height / cell_height)
    start = zeros(columns * bands + 2, np.uint32)
    return Grid(start, zeros(room, np.uint32), columns, bands, width, height)
