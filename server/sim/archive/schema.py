"""What a save's body holds."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from ...common.numbers import MAX_SEED
from ..core.columns import CREATURES, MOST, PEDIGREE, PLANTS
from ..core.constants import MOST_WIRES, Flow
from ..core.state import FLOW_ROWS
from ..custom.manifest import LARGEST, MOST_LAWS, MOST_PARTS, Manifest
from ..fields import PresetName
from ..records.events import MAX_EVENTS
from ..records.statistics import COUNTED, HISTORY, RECENT, TALLY
from ..records.taxonomy import ACCOUNTS, MAX_LIVING, MAX_NAMES, MAX_SPECIES, MAX_SURVEYS

TABLES = {"creatures": CREATURES, "plants": PLANTS, "pedigree": PEDIGREE, "recent": RECENT, "history": HISTORY}
TALLIED = [name for name in TALLY.names or () if name not in COUNTED]

Serial = Annotated[int, Field(ge=0, le=MAX_SEED)]
Count = Annotated[int, Field(ge=0, le=MOST)]
Whole = Annotated[int, Field(ge=min(Flow) - MOST_PARTS["cause"], le=MAX_SEED)]
Bits = Annotated[list[Annotated[int, Field(ge=0, lt=64)]], Field(max_length=64)]
Word = Annotated[str, Field(max_length=100)]
Output = Annotated[float, Field(ge=-100, le=100)]
_TOTALS = len(ACCOUNTS[2:])


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Event(_Strict):
    number: Serial
    tick: Serial
    until: Serial
    kind: Word
    text: Annotated[str, Field(max_length=500)]
    subject: Word
    source: Word
    gesture: Serial = 0
    before: float | None = None


class _Species(_Strict):
    id: Count
    parent: Count
    name: Word
    founder: Serial
    born: Serial
    diet: Annotated[float, Field(ge=0, le=1)]
    radius: Annotated[float, Field(ge=0, le=100)]
    hue: Annotated[int, Field(ge=0, lt=360)]
    extinct: Serial | None
    bulk: Serial
    traits: Annotated[dict[Word, Annotated[float, Field(ge=-2 * LARGEST, le=2 * LARGEST)]], Field(max_length=100)] = {}
    meals: Annotated[list[Annotated[list[Whole], Field(min_length=2, max_length=2)]], Field(max_length=1000)] = []
    totals: Annotated[list[Serial], Field(min_length=_TOTALS, max_length=_TOTALS + MOST_PARTS["cause"])] = [0] * _TOTALS
    heritage: Annotated[list[Annotated[int, Field(ge=0, le=2**62)]], Field(max_length=2 * MOST_WIRES)] = []
    habits: Annotated[list[Word], Field(max_length=100)] | None = None
    design: Word = ""
    released: Serial = 0
    guild: Word = ""
    natives: Count = 0


class _Survey(_Strict):
    tick: Serial
    species: Annotated[list[Count], Field(max_length=MAX_SPECIES)]
    counts: Annotated[list[Count], Field(max_length=MAX_SPECIES)]


class _Helm(_Strict):
    id: Serial
    turn: Output
    thrust: Output
    bite: Output


class _Name(_Strict):
    id: Serial
    name: Word


class _Silenced(_Strict):
    senses: Bits = []
    neurons: Bits = []


class _Log(_Strict):
    since: Serial | None
    first_seed: Serial | None
    first_rules: Annotated[dict[Word, float], Field(max_length=1000)]
    text: Any


class _Laws(BaseModel):
    manifests: Annotated[list[Manifest], Field(max_length=MOST_LAWS, fail_fast=True)]
    traits: Any
    fields: Any
    deaths: Any
    history: Any


class Body(_Strict):
    preset: PresetName
    rules: dict[str, float]
    tally: dict[str, int | float]
    helm: _Helm
    creatures: dict[str, Any]
    weights: Any
    hidden: Any
    plants: dict[str, Any]
    pedigree: dict[str, Any]
    recent: dict[str, Any]
    history: dict[str, Any]
    events: Annotated[list[_Event], Field(max_length=MAX_EVENTS, fail_fast=True)]
    species: Annotated[list[_Species], Field(max_length=MAX_SPECIES + MAX_LIVING, fail_fast=True)]
    surveys: Annotated[list[_Survey], Field(max_length=MAX_SURVEYS, fail_fast=True)]
    next_species: Annotated[int, Field(ge=1, le=MOST)]
    flows: Annotated[list[Annotated[list[Whole], Field(min_length=3, max_length=3)]], Field(max_length=FLOW_ROWS)] = []
    accounts: Any = None
    spread: Any = None
    fossils: dict[str, Any] = {}
    names: Annotated[list[_Name], Field(max_length=MAX_NAMES, fail_fast=True)] = []
    ground: dict[str, Any] = {}
    silenced: _Silenced = _Silenced()
    log: _Log | None = None
    laws: _Laws | None = None
