"""One creature's heritable part, and the small JSON file that carries it from world to world."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..common.errors import InputError, first_problem
from ..common.names import cleaned_name
from ..native.arrays import Array
from .anatomy import FOV_MAX, FOV_MIN, MUSCLES, RANGE_MAX, RANGE_MIN, SENSES, WEIGHT_LIMIT, weight_count
from .knobs import KNOBS
from .replies import CreatureFile

MAGIC = "terrarium-creature"
FORMAT = 1
_SLACK = 1e-6  # a gene at its limit is a float32, a hair to one side of it
_MOST_HIDDEN = int(KNOBS["brain.hidden"].high)


class _Genes(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    diet: Annotated[float, Field(ge=0, le=1)]
    radius: Annotated[float, Field(gt=0, le=KNOBS["creature.maxRadius"].high)]
    range: Annotated[float, Field(ge=RANGE_MIN, le=RANGE_MAX)]
    fov: Annotated[float, Field(ge=FOV_MIN - _SLACK, le=FOV_MAX + _SLACK)]
    hue: Annotated[float, Field(ge=0, le=360)]


class _File(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, str_strip_whitespace=True)

    format: Literal[1]
    name: Annotated[str, Field(max_length=60)] = ""
    genes: _Genes
    hidden: Annotated[int, Field(ge=1, le=_MOST_HIDDEN)]
    weights: Annotated[
        list[Annotated[float, Field(ge=-WEIGHT_LIMIT, le=WEIGHT_LIMIT)]],
        Field(max_length=weight_count(_MOST_HIDDEN), fail_fast=True),
    ]


@dataclass(frozen=True)
class Genome:
    genes: dict[str, float]
    hidden: int
    weights: Array

    def weights_for(self, hidden: int) -> Array:
        """The same brain in a larger one, whose further neurons are connected to nothing."""
        size = self.hidden
        if size > hidden:
            raise InputError(
                f"This creature has {size} hidden neurons, and brains in this world have room for {hidden}."
            )
        mind, muscles = np.zeros((SENSES + hidden + 1, hidden), "f4"), np.zeros((hidden + 1, MUSCLES), "f4")
        own_mind, own_muscles = np.split(self.weights, [(SENSES + size + 1) * size])
        mind[[*range(SENSES + size), -1], :size] = own_mind.reshape(-1, size)
        muscles[[*range(size), -1]] = own_muscles.reshape(-1, MUSCLES)
        return np.concatenate([mind.ravel(), muscles.ravel()])


def to_document(genome: Genome, name: str) -> CreatureFile:
    return {
        "magic": MAGIC,
        "format": FORMAT,
        "name": name[:60],
        "genes": {gene: float(f"{value:.9g}") for gene, value in genome.genes.items()},
        "hidden": genome.hidden,
        "weights": [float(f"{weight:.9g}") for weight in genome.weights.tolist()],
    }


def from_document(document: dict[str, Any]) -> tuple[Genome, str]:
    """The genome, and its name."""
    if document.get("magic") != MAGIC:
        raise InputError("This is not a Terrarium creature file.")
    if type(document.get("format")) is int and document["format"] > FORMAT:
        raise InputError("This creature is from a newer Terrarium; upgrade to release it.")
    try:
        file = _File.model_validate(document)
    except ValidationError as error:
        raise InputError(f"The creature file is not valid: {first_problem(error)}.") from None
    if len(file.weights) != (needed := weight_count(file.hidden)):
        raise InputError(f"The creature file is not valid: its brain takes {needed} weights, not {len(file.weights)}.")
    return Genome(dict(file.genes), file.hidden, np.array(file.weights, "f4")), cleaned_name(file.name) or "Newcomer"
