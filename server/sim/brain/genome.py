"""One creature's heritable part, and the small JSON file that carries it from world to world."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ...common.errors import InputError, brief, first_problem
from ...common.names import cleaned_name
from ...native.arrays import Array
from ..core.constants import WEIGHT_LIMIT
from ..genes import GENES
from ..knobs import KNOBS
from ..laws.parts import Gene
from ..replies import CreatureFile
from .layout import ADDED_SENSES, MUSCLES, SENSES, Brain

MAGIC = "terrarium-creature"
FORMAT = 2  # adds `senses`; a creature that has only the usual ones is written in format 1
_SLACK = 1e-6  # a gene at its limit is a float32, a hair to one side of it
_LARGEST = Brain(int(KNOBS["brain.hidden"].high), tuple(ADDED_SENSES))
_STRICT = ConfigDict(strict=True, allow_inf_nan=False, str_strip_whitespace=True)


def _field(gene: Gene) -> Any:
    """A gene whose bounds are knobs may come from any world. It is fitted to this one when it is released."""
    high = KNOBS[gene.high].high if isinstance(gene.high, str) else gene.high + _SLACK
    bounds = Field(gt=0, le=high) if isinstance(gene.low, str) else Field(ge=gene.low - _SLACK, le=high)
    return Annotated[float, bounds], ... if gene.neutral is None else gene.neutral


_Genes: Any = create_model("_Genes", __config__=_STRICT, **{name: _field(gene) for name, gene in GENES.items()})


class _File(BaseModel):
    model_config = _STRICT

    format: Literal[1, 2]
    name: Annotated[str, Field(max_length=60)] = ""
    genes: _Genes
    hidden: Annotated[int, Field(ge=1, le=_LARGEST.hidden)]
    senses: Annotated[list[str], Field(max_length=len(ADDED_SENSES), fail_fast=True)] = []
    weights: Annotated[
        list[Annotated[float, Field(ge=-WEIGHT_LIMIT, le=WEIGHT_LIMIT)]],
        Field(max_length=_LARGEST.weights, fail_fast=True),
    ]


@dataclass(frozen=True)
class Genome:
    genes: dict[str, float]
    brain: Brain
    weights: Array

    def weights_for(self, brain: Brain) -> Array:
        """The same brain in another shape. Further senses and neurons are connected to nothing.

        A sense that the other shape lacks is dropped, since in a world without its law it would read 0.
        """
        own = self.brain
        if own.hidden > brain.hidden:
            raise InputError(
                f"This creature has {own.hidden} hidden neurons, and brains in this world have room for {brain.hidden}."
            )
        own_mind, own_muscles = np.split(self.weights, [(own.senses + own.hidden + 1) * own.hidden])
        rows = dict(zip(_sources(own), own_mind.reshape(-1, own.hidden), strict=True))
        mind = np.zeros((brain.senses + brain.hidden + 1, brain.hidden), "f4")
        for row, source in zip(mind, _sources(brain), strict=True):
            row[: own.hidden] = rows.get(source, 0)
        muscles = np.zeros((brain.hidden + 1, MUSCLES), "f4")
        muscles[[*range(own.hidden), -1]] = own_muscles.reshape(-1, MUSCLES)
        return np.concatenate([mind.ravel(), muscles.ravel()])


def _sources(brain: Brain) -> list[int | str]:
    """A label for each row of weights into the hidden layer, which is the same in every shape."""
    return [*range(SENSES), *brain.added_senses, *(f"neuron {number}" for number in range(brain.hidden)), "bias"]


def to_document(genome: Genome, name: str) -> CreatureFile:
    document: CreatureFile = {
        "magic": MAGIC,
        "format": 1,
        "name": name[:60],
        "genes": {gene: float(f"{value:.9g}") for gene, value in genome.genes.items() if value != GENES[gene].neutral},
        "hidden": genome.brain.hidden,
        "weights": [float(f"{weight:.9g}") for weight in genome.weights.tolist()],
    }
    if genome.brain.added_senses:
        document["format"] = FORMAT
        document["senses"] = list(genome.brain.added_senses)
    return document


def from_document(document: dict[str, Any]) -> tuple[Genome, str]:
    """The genome, and its name."""
    if document.get("magic") != MAGIC:
        raise InputError("This is not a Terrarium creature file.")
    if type(document.get("format")) is int and document["format"] > FORMAT:
        raise InputError("This creature is from a newer Terrarium; upgrade to release it.")
    try:
        file = _File.model_validate(document)
    except ValidationError as error:
        raise _refusal(first_problem(error)) from None
    for sense in file.senses:
        if sense not in ADDED_SENSES or file.senses.count(sense) > 1:
            raise _refusal(f"the sense {brief(sense)} is unknown, or is there twice")
    brain = Brain(file.hidden, tuple(file.senses))
    if len(file.weights) != brain.weights:
        raise _refusal(f"its brain takes {brain.weights} weights, not {len(file.weights)}")
    return Genome(dict(file.genes), brain, np.array(file.weights, "f4")), cleaned_name(file.name) or "Newcomer"


def _refusal(clause: str) -> InputError:
    return InputError(f"The creature file is not valid: {clause}.")
