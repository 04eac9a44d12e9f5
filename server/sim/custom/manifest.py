"""What users' laws declare, as plain data. A save holds this in place of their code."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...common.errors import InputError
from ..brain.layout import MOST_LAW_MUSCLES, MOST_LAW_SENSES, MUSCLE_NAMES, Brain, brain_of, built_in_sense_names
from ..core.columns import CREATURES
from ..core.constants import ZONE_NAMES, Cause
from ..core.ground import MAPS
from ..genes import GENES
from ..knobs import KNOBS
from ..laws.parts import Gene, Knob
from ..records.statistics import HISTORY

LARGEST = 1e30  # that a column, a field or a knob can hold
MOST_LAWS = 16
MOST_MARKS = 8
MOST_PARTS = {"gene": 32, "column": 32, "sense": MOST_LAW_SENSES, "muscle": MOST_LAW_MUSCLES, "statistic": 32}
MOST_PARTS |= {"cause": 8, "field": 8, "knob": 256}  # in one world

Kind = Literal["knob", "gene", "column", "sense", "muscle", "statistic", "cause", "field"]
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]

# What tables, snapshots, the inspector and a law's `world` call things already.
_IN_TABLES = """
size killer died cause born
capacity lifespan zone name count extinct description lineage thought death kin steered speciesId seed preset hash
version scale levels lineages capped events laws killed released ready paused avgDiet avgRadius avgVision avgEnergy
avgAge maxGen carnFrac dietHist predationRate biteRate genesisEvents grazerRadius hunterRadius predationByHunters
predationByOthers width height rules ground random normal neighbours spend give kill slow vary allow_breeding
"""
_TAKEN = {
    *(column.name for column in CREATURES.saved),
    *HISTORY.columns,
    *(cause.name.lower() for cause in Cause),
    *ZONE_NAMES,
    *MAPS,
}
_TAKEN |= {*_IN_TABLES.split()}


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Part(_Data):
    kind: Kind
    name: Annotated[str, Field(pattern=r"^[^\W\d_][\w.]*$", max_length=90)]  # a knob's includes its group
    meaning: Annotated[str, Field(max_length=300)] = ""  # for a sense or a muscle, its name in a brain
    start: tuple[Number, Number] = (0, 0)  # founders draw a gene evenly between these; for the rest they are equal
    low: Number = -LARGEST
    high: Number = LARGEST
    unit: Annotated[str, Field(max_length=40)] = ""
    whole: bool = False
    colour: Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{6})?$")] = ""  # of its mark, if it shows
    carrion: bool = True  # whether a cause of death leaves a body

    @property
    def heading(self) -> str:
        """In a snapshot or a CSV file, where a gene stands for its mean."""
        return f"avg{self.name[0].upper()}{self.name[1:]}" if self.kind == "gene" else self.name

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        if not self.low <= self.start[0] <= self.start[1] <= self.high or self.low == self.high:
            raise ValueError(f"its low, {self.low:g}, must be under its high, {self.high:g}, with its value between")
        if self.whole and self.start[0] % 1:
            raise ValueError(f"it takes whole numbers, and {self.start[0]:g} is none")
        return self


class Manifest(_Data):
    name: Annotated[str, Field(pattern=r"^[^\W\d_]\w*$", max_length=40)]
    version: Annotated[int, Field(ge=0, lt=2**31)]
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]  # of its source
    meaning: Annotated[str, Field(max_length=300)]
    parts: Annotated[list[Part], Field(max_length=sum(MOST_PARTS.values()), fail_fast=True)]


class Declared:
    """All that one world is made of: the built-in knobs and genes, and whatever its own laws add."""

    def __init__(self, manifests: Iterable[Manifest] = ()) -> None:
        self.manifests = list(manifests)
        owned = [(law.name, part) for law in self.manifests for part in law.parts]
        self.parts = {kind: [part for _, part in owned if part.kind == kind] for kind in MOST_PARTS}
        self._names = {kind: [part.name for part in parts] for kind, parts in self.parts.items()}
        _check(self.manifests, owned, self.parts)
        self.knobs = KNOBS | {part.name: _knob(law, part) for law, part in owned if part.kind == "knob"}
        self.genes = GENES | {part.name: _gene(part) for part in self.parts["gene"]}
        self.traits = [*self.parts["gene"], *self.parts["column"], *self.parts["muscle"]]  # that each creature has
        self.measures = [*self.parts["cause"], *self.parts["gene"], *self.parts["statistic"]]  # that the history keeps
        fields = [f"{law}.{part.name}" for law, part in owned if part.kind == "field"]
        self.field_knobs = [field + share for field in fields for share in ("Spread", "Fade")]
        self.marks = [part for part in self.traits if part.colour]

    def __bool__(self) -> bool:
        return bool(self.manifests)

    def names(self, kind: Kind) -> list[str]:
        return self._names[kind]

    def brain(self, rules: Mapping[str, float]) -> Brain:
        hidden, senses, _, wired = brain_of(rules)
        more, muscles = (tuple(part.meaning for part in self.parts[kind]) for kind in ("sense", "muscle"))
        return Brain(hidden, senses + more, muscles, wired)

    def varying(self, rules: Mapping[str, float]) -> list[Gene]:
        """The genes in which creatures born under these rules can differ."""
        return [gene for gene in self.genes.values() if gene.varies(rules)]

    def cause_names(self) -> list[str]:
        """By the number that an obituary holds."""
        return [*(cause.name.lower() for cause in Cause), *self.names("cause")]


def step_knob(gene: str) -> str:
    return f"mutation.{gene}Std"


def _knob(law: str, part: Part) -> Knob:
    default, low, high = (
        int(x) if x.is_integer() and abs(x) < 2**53 else x for x in map(float, (part.start[0], part.low, part.high))
    )
    return Knob(part.name, default, low, high, part.unit, part.meaning, part.whole, law=law)


def _gene(part: Part) -> Gene:
    return Gene(part.name, part.meaning, part.unit, part.low, part.high, part.start, step=step_knob(part.name))


def _check(manifests: list[Manifest], owned: list[tuple[str, Part]], parts: dict[str, list[Part]]) -> None:
    laws = [law.name for law in manifests]
    if len(laws) > MOST_LAWS:
        raise InputError(f"A world can have at most {MOST_LAWS} laws of its own, not {len(laws)}.")
    for name in laws:
        if laws.count(name) > 1:
            raise InputError(f"Two laws are called {name}; rename one of the classes.")
    for kind, most in MOST_PARTS.items():
        if len(parts[kind]) > most:
            raise InputError(f"A world's laws can declare at most {most} {kind}s between them, not {len(parts[kind])}.")
    if sum(bool(part.colour) for _, part in owned if part.kind != "field") > MOST_MARKS:
        raise InputError(f"A world's laws can put at most {MOST_MARKS} marks on creatures between them.")

    owners = dict.fromkeys((*_TAKEN, *KNOBS), "Terrarium")
    in_brains = dict.fromkeys((*built_in_sense_names(), *MUSCLE_NAMES), "Terrarium") if owned else {}
    for law, part in owned:
        claims = [(owners, name) for name in {part.name, part.heading}]
        claims += [(in_brains, part.meaning)] * (part.kind in ("sense", "muscle"))
        if part.kind in ("gene", "column", "muscle"):
            claims.append((dict.fromkeys(CREATURES.columns, "Terrarium"), part.name))
        for taken, name in claims:
            if name in taken:
                raise InputError(f"The law {law} cannot call a {part.kind} {name!r}: {taken[name]} uses that name.")
            taken[name] = f"the law {law}"


BUILT_IN = Declared()
