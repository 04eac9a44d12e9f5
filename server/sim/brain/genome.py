"""One creature's heritable part, and the small JSON file that carries it from world to world."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ...common.errors import InputError, brief, first_problem, unknown
from ...common.names import cleaned_name
from ...common.numbers import is_number
from ...native.arrays import Array
from ..core.constants import MOST_WIRES, WEIGHT_LIMIT
from ..genes import GENES
from ..knobs import KNOBS
from ..laws.parts import Gene
from ..replies import CreatureFile, WireRow
from .layout import ADDED_SENSES, MOST_LAW_MUSCLES, MOST_SENSES, SENSES, Brain
from .wires import as_dense, described, file_names, from_described, refitted

MAGIC = "terrarium-creature"
FORMAT = 3  # adds `wires`, `lawGenes` and `muscles`; a creature that needs none of them is written in format 2
_SLACK = 1e-6  # a gene at its limit is a float32, a hair to one side of it
_LARGEST = Brain(int(KNOBS["brain.hidden"].high), ("",) * (MOST_SENSES - SENSES), ("",) * MOST_LAW_MUSCLES)
_Name = Annotated[str, Field(max_length=300)]
_STRICT = ConfigDict(strict=True, allow_inf_nan=False, str_strip_whitespace=True)


def _field(gene: Gene) -> Any:
    """A gene whose bounds are knobs may come from any world. It is fitted to this one when it is released."""
    high = KNOBS[gene.high].high if isinstance(gene.high, str) else gene.high + _SLACK
    bounds = Field(gt=0, le=high) if isinstance(gene.low, str) else Field(ge=gene.low - _SLACK, le=high)
    return Annotated[float, bounds], ... if gene.neutral is None else gene.neutral


_Genes: Any = create_model(
    "_Genes", __config__=_STRICT | {"extra": "allow"}, **{name: _field(gene) for name, gene in GENES.items()}
)


class _Wire(BaseModel):
    model_config = _STRICT | {"extra": "forbid"}

    source: _Name
    target: _Name
    weight: Annotated[float, Field(ge=-WEIGHT_LIMIT, le=WEIGHT_LIMIT)]
    mirrored: bool = False


class _File(BaseModel):
    model_config = _STRICT

    format: Literal[1, 2, 3]
    name: Annotated[str, Field(max_length=60)] = ""
    genes: _Genes
    hidden: Annotated[int, Field(ge=1, le=_LARGEST.hidden)]
    senses: Annotated[list[_Name], Field(max_length=len(_LARGEST.added_senses), fail_fast=True)] = []
    muscles: Annotated[list[_Name], Field(max_length=MOST_LAW_MUSCLES, fail_fast=True)] = []
    law_genes: Annotated[list[_Name], Field(max_length=100, fail_fast=True, alias="lawGenes")] = []
    weights: Annotated[
        list[Annotated[float, Field(ge=-WEIGHT_LIMIT, le=WEIGHT_LIMIT)]],
        Field(max_length=_LARGEST.weights, fail_fast=True),
    ] = []
    wires: Annotated[list[_Wire], Field(max_length=MOST_WIRES, fail_fast=True)] | None = None


@dataclass(frozen=True)
class Genome:
    genes: dict[str, float]
    brain: Brain
    weights: Array  # or wires

    def weights_for(self, brain: Brain) -> Array:
        own, weights = self.brain, self.weights
        if brain.wired and not own.wired:
            raise InputError(
                f"This creature has a dense brain of {own.weights} weights, and a brain in this world has room for"
                f" {MOST_WIRES} wires or pairs. Design one with its genes instead."
            )
        if own.wired and not brain.wired:
            own, weights = as_dense(weights, own)
        if own.hidden > brain.hidden:
            raise InputError(
                f"This creature has {own.hidden} hidden neurons, and brains in this world have room for {brain.hidden}."
            )
        return refitted(weights[None], own, brain)[0] if brain.wired else own.fitted(weights, brain)


def to_document(genome: Genome, name: str) -> CreatureFile:
    brain, law_genes = genome.brain, [gene for gene in genome.genes if gene not in GENES]
    genes = {gene: value for gene, value in genome.genes.items() if gene in law_genes or value != GENES[gene].neutral}
    document: CreatureFile = {
        "magic": MAGIC,
        "format": 2,
        "name": name[:60],
        "genes": {gene: float(f"{value:.9g}") for gene, value in genes.items()},
        "hidden": brain.hidden,
        "senses": list(brain.added_senses),
    }
    if brain.wired:
        document |= {"format": FORMAT, "wires": described(genome.weights, brain, file_names(brain))}
    else:
        document["weights"] = [float(f"{weight:.9g}") for weight in genome.weights.tolist()]
    if law_genes or brain.added_muscles or set(brain.added_senses) - ADDED_SENSES.keys():
        document |= {"format": FORMAT, "lawGenes": law_genes, "muscles": list(brain.added_muscles)}
    return document


def from_document(document: Mapping[str, Any], known: Collection[str] = GENES) -> tuple[Genome, str]:
    """The genome, and its name. The genes of laws that are not `known` are left out, since they would do nothing."""
    if document.get("magic") != MAGIC:
        raise InputError("This is not a Terrarium creature file.")
    if type(document.get("format")) is int and document["format"] > FORMAT:
        raise InputError("This creature is from a newer Terrarium; upgrade to release it.")
    try:
        file = _File.model_validate(dict(document))
    except ValidationError as error:
        raise _refusal(first_problem(error)) from None
    for name in (*file.senses, *file.muscles):
        if (file.format < FORMAT and name not in ADDED_SENSES) or (file.senses + file.muscles).count(name) > 1:
            raise _refusal(f"the sense or muscle {brief(name)} is unknown, or is there twice")
    for name, value in file.genes.model_extra.items():
        if name not in known and name not in file.law_genes:
            raise unknown("gene", name, known)
        if not is_number(value):
            raise _refusal(f"the gene {name[:90]} must be a number, not {brief(value)}")
    genes = {name: value for name, value in file.genes if name in known}
    brain = Brain(file.hidden, tuple(file.senses), tuple(file.muscles), wired=file.wires is not None)
    if len(file.weights) != brain.weights:
        raise _refusal(f"its brain takes {brain.weights} weights, not {len(file.weights)}")
    wires = [cast(WireRow, wire.model_dump()) for wire in file.wires or ()]
    weights = from_described(wires, brain) if brain.wired else np.array(file.weights, "f4")
    return Genome(genes, brain, weights), cleaned_name(file.name) or "Newcomer"


def _refusal(clause: str) -> InputError:
    return InputError(f"The creature file is not valid: {clause}.")
