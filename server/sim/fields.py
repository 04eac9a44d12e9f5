"""Argument types that the commands and queries share."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from .genes import GENES
from .presets import PRESETS

Id = Annotated[int, Field(ge=0, lt=2**53)]
Ids = Annotated[list[Id], Field(max_length=1_000_000, fail_fast=True)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Radius = Annotated[float, Field(ge=1, le=50_000)]
Length = Annotated[float, Field(ge=1, le=1e7)]

TRAITS = ("age", "energy", "offspring", "kills", "generation", "wires", "id")
# A world checks these itself, since its own laws may add to them.
GeneName = Annotated[str, Field(max_length=90, description=f"{', '.join(GENES)}, or a gene of the world's own laws.")]
Trait = Annotated[
    str,
    Field(max_length=90, description=f"{', '.join((*TRAITS, *GENES))}, or a gene or column of the world's own laws."),
]

# A type checker cannot read a table, but pydantic can, and so an agent sees the choices in a tool's schema.
if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[*PRESETS]
