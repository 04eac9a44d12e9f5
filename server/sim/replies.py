"""The shapes of the queries' answers. They are plain dicts and lists, so any door can send them as they are."""

from typing import NotRequired, TypeAlias, TypedDict

# Some of a creature's columns, by the names that the tables give them.
CreatureRow: TypeAlias = dict[str, float]


class KnobRow(TypedDict):
    name: str
    default: float
    usual: float  # the preset's, for a world of this size
    low: float
    high: float
    unit: str
    meaning: str
    whole: bool
    fixed: bool
    scaling: int
    optional: bool
    personal: bool
    law: str


class GeneRow(TypedDict):
    name: str
    meaning: str
    unit: str
    low: float
    high: float
    wraps: bool
    added: bool  # by a law that not every world has


class PresetRow(TypedDict):
    name: str
    sentence: str
    smallestScale: float
    largestScale: float


class EventRow(TypedDict):
    tick: int
    text: str


class CreatureList(TypedDict):
    tick: int
    matching: int
    creatures: list[CreatureRow]


class LawName(TypedDict):
    name: str
    version: int
    digest: str


class Beginning(TypedDict):
    seed: int
    knobs: dict[str, float]


class Provenance(TypedDict):
    version: str
    preset: str
    seed: int
    scale: float
    knobs: dict[str, float]  # those that differ from the preset's at that scale
    laws: NotRequired[list[LawName]]
    interventions: NotRequired[int]
    began: NotRequired[Beginning]  # if its seed or its knobs have changed since
    logSince: NotRequired[int]  # if its log does not reach back to its beginning


class PartRow(TypedDict):
    kind: str
    name: str
    meaning: str
    unit: str
    colour: str


class LawRow(TypedDict):
    name: str
    meaning: str
    builtIn: bool
    holds: bool
    parts: list[PartRow]  # other than knobs, of a user's law


class WireRow(TypedDict):
    source: str
    target: str
    weight: float
    mirrored: bool  # whether it stands for its mirror image too


class CreatureFile(TypedDict):
    magic: str
    format: int
    name: str
    genes: dict[str, float]
    hidden: int
    senses: list[str]  # beyond those that every creature has
    muscles: NotRequired[list[str]]
    lawGenes: NotRequired[list[str]]  # those of `genes` that users' laws declare
    weights: NotRequired[list[float]]  # of a dense brain
    wires: NotRequired[list[WireRow]]
    origin: NotRequired[Provenance]


class CreatureReport(TypedDict):
    """Its columns stand beside these."""

    speciesName: str
    children: list[int]
    ancestors: list[int]
    senses: dict[str, float]  # those that are not 0
    muscles: dict[str, float | bool]
    brain: NotRequired[list[WireRow]]  # if it is wired
    genome: NotRequired[CreatureFile]


class Ancestor(TypedDict):
    id: int
    sire: int
    generation: int
    born: int
    species: int
    diet: float
    radius: float
    alive: bool


class SpeciesName(TypedDict):
    id: int
    name: str
    born: NotRequired[int]


class FamilyReport(TypedDict):
    ancestors: list[Ancestor]  # its mother first
    sire: int  # 0 for none
    sireAlive: bool
    children: list[int]
    childCount: int
    species: list[SpeciesName]


class TurnMaps(TypedDict):
    """Turns from -1 (left) to 1 (right): for each stimulus, by sector and then by distance; and for an empty view."""

    plant: list[list[float]]
    prey: list[list[float]]
    predator: list[list[float]]
    nothing: float


class SpeciesRow(TypedDict):
    id: int
    name: str
    parent: int
    born: int
    extinct: int | None
    diet: float
    radius: float
    count: int
    description: str


class SpeciesList(TypedDict):
    tick: int
    species: list[SpeciesRow]
    unclassified: int


class SpeciesReport(SpeciesRow):
    descent: list[SpeciesName]
    daughters: list[SpeciesName]
    countByTick: list[list[int]]
    oldest: list[CreatureRow]
    traits: dict[str, float]
    eats: dict[str, float]  # the share of its energy from each food, by name
    eatenBy: dict[str, float]


class Link(TypedDict):
    id: int  # a species or a `Flow`
    name: str
    share: float
    energy: float  # in 100 ticks


class WebRow(TypedDict):
    id: int
    name: str
    members: dict[str, int]  # "grazers", "mixed" and "hunters"
    eats: list[Link]
    eatenBy: list[Link]


class FoodWeb(TypedDict):
    tick: int
    species: list[WebRow]
    unnamed: dict[str, int]  # those in no species


class SpeciesEntry(SpeciesRow):
    founder: int
    hue: int
    bulk: int
    traits: dict[str, float]
    meals: list[tuple[int, float]]  # a species or a `Flow`, and the energy from it in 100 ticks


class SurveyRow(TypedDict):
    tick: int
    counts: list[tuple[int, int]]  # a species and its members


class SpeciesHistory(TypedDict):
    species: list[SpeciesEntry]
    surveys: list[SurveyRow]


class CauseTotals(TypedDict):
    totals: dict[str, list[int]]
    diets: bytes  # histograms, a row for each sample
    sizes: bytes


class Highlight(TypedDict):
    tick: int
    text: str
    traits: dict[str, float] | None  # of the species that it is about, for a portrait
    species: int


class RecordRow(TypedDict):
    of: str
    most: float
    id: int
    alive: bool
    name: str


class Spectacle(TypedDict):
    id: int
    x: float
    y: float
    why: str


class FlowRow(TypedDict):
    name: str
    before: int | None  # in as long before, if the record has that
    during: int


class Account(TypedDict):
    who: str
    since: int  # the first tick of the time before
    start: int
    end: int
    population: list[int]  # at the start and at the end
    flows: list[FlowRow]  # in creatures
    story: list[str]


class Effect(TypedDict):
    effect: int  # creatures that it added to the change
    margin: int  # half the width of its 95% interval
    share: float | None  # of the change, if there was one
    shareMargin: float | None


class ActRow(TypedDict):
    """Once it is tested, it has an `Effect` too."""

    tick: int
    text: str
    share: NotRequired[float | None]
    shareMargin: NotRequired[float | None]


class Curves(TypedDict):
    ticks: list[int]
    actual: list[list[int]]  # for each seed, the count at each of those ticks
    without: list[list[int]]


class Suspect(TypedDict):
    species: int
    name: str
    role: str  # "hunter" or "rival"
    share: float


class Dealings(TypedDict):
    ate: dict[str, float]  # shares of energy, by name
    eatenBy: dict[str, float]
    rivals: dict[str, float]  # the share that each took of the same foods
    daughters: dict[str, int]  # their members at the end
    suspects: list[Suspect]


class Explanation(Account, Dealings):
    """One that could not be replayed lacks the dealings and the twins."""

    progress: float
    seeds: int
    cause: str  # "intervention", "split", "own dynamics", "fluctuation" or "unknown"
    sure: bool
    main: int | None  # the place in `acts` of the likeliest cause, if that is an act
    acts: list[ActRow]
    twins: list[int]  # the least and the greatest change of twins that were left alone


class Removal(Account, Effect):
    progress: float
    seeds: int


class TextFile(TypedDict):
    name: str
    text: str
