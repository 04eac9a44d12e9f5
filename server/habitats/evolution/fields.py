"""Argument types that the terrarium's commands share."""

from typing import Annotated

from pydantic import Field

Id = Annotated[int, Field(ge=0, lt=2**53)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Length = Annotated[float, Field(ge=1, le=1e7)]
