"""The arrays that a world is made of."""

import re
from typing import Any, NamedTuple

import numpy as np

from ..native.arrays import CACHE_LINE, Array, Records, padded, zeros
from .anatomy import CLANS, weight_count
from .knobs import KNOBS
from .rules import Rules

RATE_WINDOW = 250  # ticks
HISTORY_ROWS = 2048
OBITUARIES = 8192
CENSUS_EVERY = 20  # ticks
BINS = 16
GENERATIONS = 200  # of ancestors that the pedigree keeps


def _record(itemsize: int = 0, **fields: str) -> np.dtype[np.void]:
    """A dtype from names by type: `_record(f4="x y")`. A trailing underscore repeats a type."""
    spelt = {"bins": f"({BINS},)u1"}
    kinds = {name: spelt.get(kind, kind.rstrip("_")) for kind, names in fields.items() for name in names.split()}
    layout: Any = {"names": list(kinds), "formats": list(kinds.values())} | ({"itemsize": itemsize} if itemsize else {})
    dtype: np.dtype[np.void] = np.dtype(layout, align=True)
    return dtype


def field_name(knob: str) -> str:
    """`food.spawnPerTick` as kernels spell it: `food_spawn_per_tick`. Creature knobs drop their group."""
    return re.sub(r"\.|(?=[A-Z])", "_", knob.removeprefix("creature.")).lower()


RULES = np.dtype([(field_name(name), "i8" if knob.whole else "f8") for name, knob in KNOBS.items()], align=True)

# The first cache line holds all that an uneventful tick touches.
CREATURE = _record(
    # longevity: where in maxAge ± ageVariance its lifespan falls, from -1 to 1.
    # effort: thrust times speed this tick. The gaps: squared distance to the nearest plant and creature.
    f4="x y heading speed energy longevity phase radius diet fov range effort plant_gap body_gap",
    i4="age",
    u1="biting cause",
    i2="clan",
    # last_bite and died are ticks. killer: an id, once preyed on.
    i8="id parent last_bite killer died founder",
    u8="digest",
    f4_="hue body",
    i4_="generation offspring kills species row",  # row: its own, in the pedigree
    itemsize=3 * CACHE_LINE,
)
# parent_row is -1 for a founder, or when the parent is forgotten. depth is scratch, for pruning.
ANCESTOR = _record(i8="id born", i4="parent_row generation species depth", f4="diet radius")
HELM = _record(i8="id", f4="turn thrust bite")  # raw outputs that stand in for those of one creature's brain
PLANT = _record(f4="x y claim", i4="eater")  # claim: squared distance of the nearest mouth this tick
SPOT = _record(f4="x y radius diet", u4="item")
SQUAD = _record(u4="first count", i8="waiting")  # waiting: 1 until a thread takes it
SURVEY = _record(i8="pop squads", f8="stride")  # stride: the furthest anyone can move this tick

LEDGER_INTAKE = ("from_plants", "from_founders", "from_carcasses")
LEDGER_LOSSES = ("to_upkeep", "to_digestion", "to_retaliation", "to_overflow", "to_remains")
HUNTER_INCOME = ("hunted_plants", "hunted_grazers", "hunted_others")

TALLY = _record(
    i8="seed tick next_id pop food births starved preyed aged culled bites capped genesis_events"
    " hunters_established history_rows history_every obituary_count pedigree_rows",
    f8=" ".join(("growth_due", *LEDGER_INTAKE, *LEDGER_LOSSES, *HUNTER_INCOME)),
)
RECENT = _record(i4="kills bites")
SAMPLE = _record(
    i8="tick births starved preyed aged culled",  # totals so far, which stay true when rows are thinned out
    i4="pop food grazers hunters",
    f4="diet carnivores radius",
    bins="diets sizes",  # the share of everyone in each bin, as 255 times its square root
)


class Grid(NamedTuple):
    """Things sorted into cells, row by row, so that a run of cells in a band is one slice of `spots`."""

    start: Array  # where each cell's spots begin
    spots: Records
    cells: Array  # each thing's cell, while sorting
    columns: int
    bands: int
    width: float
    height: float


class Life(NamedTuple):
    """The creatures. Each keeps one slot of these arrays from birth to death."""

    creatures: Records
    weights: Array
    hidden: Array
    roster: Array  # the living slots in order of birth, then the free ones
    pedigree: Records  # the living and their ancestors, in order of birth. No rule reads it
    helm: Records  # one row


class Statistics(NamedTuple):
    """What is written down about the world. No rule reads it."""

    recent: Records  # a ring, by tick
    history: Records
    obituaries: Records  # a ring, by `obituary_count`
    bins: Array  # scratch, for a census


class Sight(NamedTuple):
    """The start of a tick as creatures see it; rebuilt every tick."""

    plants: Grid
    bodies: Grid
    lookers: Grid  # the creatures again, in bands tall enough that neighbours in it see much the same
    squads: Records  # runs of `lookers` that sense together, a vector lane each
    survey: Records  # one row
    shortlist: Array  # scratch: the slots of those with something within reach


class State(NamedTuple):
    rules: Records  # one row
    tally: Records  # one row
    life: Life
    plants: Records
    clans: Array  # members of each clan, counted before breeding
    statistics: Statistics
    sight: Sight


def room_needed(rules: Rules, pop: int, food: int) -> tuple[int, int]:
    """The most creatures and plants there can ever be under these rules, starting from these counts."""
    creatures = max(pop, rules["pop.softCap"], rules["pop.injectFloor"] + rules["pop.injectCount"], 1)
    return int(creatures), int(max(food, rules["food.max"], 1))


def allocate(rules: Rules, pop: int, food: int, ancestors: int = 0) -> State:
    """An empty world with room for `pop` creatures, `food` plants and whatever the rules can add."""
    slots, plots = room_needed(rules, pop, food)
    hidden = int(rules["brain.hidden"])
    lookers = _grid(rules, slots, 32, 240)
    state = State(
        rules=zeros(1, RULES),
        tally=zeros(1, TALLY),
        life=Life(
            creatures=zeros(slots, CREATURE),
            # The spare row is for the vector that reads past the last weight.
            weights=zeros((slots + 1, padded(weight_count(hidden))), np.float32),
            hidden=zeros((slots, padded(hidden)), np.float32),
            roster=np.arange(slots, dtype=np.uint32),
            pedigree=zeros(max(6 * slots + 20_000, ancestors + 3 * slots), ANCESTOR),
            helm=zeros(1, HELM),
        ),
        plants=zeros(plots, PLANT),
        clans=zeros(CLANS, np.int64),
        statistics=Statistics(
            zeros(RATE_WINDOW, RECENT), zeros(HISTORY_ROWS, SAMPLE), zeros(OBITUARIES, CREATURE), zeros((2, BINS), int)
        ),
        sight=Sight(
            plants=_grid(rules, plots, 32, 64),
            bodies=_grid(rules, slots, 32, 64),
            lookers=lookers,
            squads=zeros(slots // 8 + lookers.bands + 1, SQUAD),
            survey=zeros(1, SURVEY),
            shortlist=zeros(slots, np.uint32),
        ),
    )
    write_rules(state, rules)
    state.tally["next_id"] = 1
    state.tally["history_every"] = CENSUS_EVERY
    return state


def write_rules(state: State, rules: Rules) -> None:
    state.rules[0] = tuple(rules[name] for name in KNOBS)


def with_room(state: State, rules: Rules, more_creatures: int = 0, more_plants: int = 0) -> State:
    """The same world, in larger arrays if these rules or newcomers need them."""
    pop, food = int(state.tally["pop"][0]), int(state.tally["food"][0])
    slots, plots = room_needed(rules, pop + more_creatures, food + more_plants)
    if slots <= len(state.life.roster) and plots <= len(state.plants):
        return state
    rows = int(state.tally["pedigree_rows"][0])
    larger = allocate(rules, slots, plots, rows)._replace(
        rules=state.rules, tally=state.tally, statistics=state.statistics
    )
    larger.life.pedigree[:rows], larger.life.helm[:] = state.life.pedigree[:rows], state.life.helm
    for old, new in zip(state.life[:3], larger.life[:3], strict=True):
        new[:pop] = old[living(state)]
    larger.plants[:food] = state.plants[:food]
    return larger


def living(state: State) -> Array:
    """The slots of the living, in order of birth."""
    return state.life.roster[: state.tally["pop"][0]]


def _grid(rules: Rules, room: int, cell_width: float, cell_height: float) -> Grid:
    width, height = (float(np.float32(rules[side])) for side in ("world.width", "world.height"))
    columns, bands = round(width / cell_width), round(height / cell_height)
    start = zeros(columns * bands + 2, np.uint32)
    return Grid(start, zeros(room, SPOT), zeros(room, np.uint32), columns, bands, width, height)
