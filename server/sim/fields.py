"""Argument types that the commands and queries share."""

from typing import Annotated

from pydantic import Field

Id = Annotated[int, Field(ge=0, lt=2**53)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Radius = Annotated[float, Field(ge=1, le=50_000)]
Length = Annotated[float, Field(ge=1, le=1e7)]
