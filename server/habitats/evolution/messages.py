"""What the terrarium's frames hold. `static/js/terrarium/model.js` has the same shapes."""

from typing import Any, NotRequired, TypedDict

from ...sim.replies import GeneRow, PartRow, PresetRow

Charted = dict[str, list[float]]  # columns of the history


class About(TypedDict):
    world: str
    epoch: str  # when it changes, what a page was sent no longer holds
    preset: str
    seed: int
    width: float
    height: float
    rules: dict[str, float]
    usualGrowth: float
    usualFloor: float
    usualMutation: float
    charted: list[str]
    senses: list[str]
    muscles: list[str]
    genes: list[GeneRow]
    presets: list[PresetRow]
    parts: list[PartRow]  # of the world's own laws


class Map(TypedDict):
    columns: int
    cells: bytes


class Ghost(TypedDict):
    forked: int | None
    columns: Charted
    events: list[dict[str, Any]]


class Death(TypedDict):
    cause: str
    tick: NotRequired[int]
    killer: NotRequired[int]


class Kin(TypedDict):
    id: int
    relation: str


class History(TypedDict):
    first: int
    columns: Charted


class Frame(TypedDict, total=False):
    """Each part is there only if this viewer lacks it."""

    counts: list[int]
    now: list[float]
    about: About
    window: list[float]
    ids: bytes
    places: bytes
    looks: bytes
    marks: bytes
    plants: bytes
    sorts: bytes
    plantsKept: bytes
    oneIn: int
    kills: bytes
    births: bytes
    history: History
    events: list[dict[str, Any]]
    ghosts: list[Ghost]
    ground: Map
    fields: list[Map]
    names: list[tuple[int, str]]
    selected: dict[str, Any]  # a creature's columns by name, with its thought or its death
    weights: bytes
