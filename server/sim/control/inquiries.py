"""The questions about change: what the records say of it, and why it came. Importing this loads no kernels."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ...common.commands import Query
from ...common.errors import InputError, unknown
from .. import replies
from ..fields import Id

if TYPE_CHECKING:
    from ..engine import Simulation
    from .timeline import Timeline


class Experiment(Query):
    """Is answered by running copies of a world's past, so its `answer` takes the timeline."""

    def steps(self, timeline: "Timeline") -> Iterator[Mapping[str, Any]]:
        """What is known after each bit of work, which any thread may do while the world goes on."""
        raise NotImplementedError

    def answer(self, timeline: "Timeline") -> Mapping[str, Any]:
        return deque(self.steps(timeline), maxlen=1).pop()


class _AboutChange(Query):
    start: Id | None = None
    end: Id | None = None
    species: Id | None = None


class _Replaying(Experiment, _AboutChange):
    seeds: Annotated[int | None, Field(ge=2, le=200, description="Default: until the answer is clear.")] = None
    charts: SkipJsonSchema[bool] = False


class Account(_AboutChange):
    """The births and deaths by cause of everyone, or of one species, over a span or else over its sharpest change."""

    name = "account"

    def answer(self, sim: "Simulation") -> replies.Account:
        from ..analysis.accounts import account

        return account(sim, self.start, self.end, self.species)


class Why(_Replaying):
    """Why the population, or one species, changed between two ticks, or else over its sharpest change.
    It replays each intervention with and without, and gives its share."""

    name = "why"

    def steps(self, timeline: "Timeline") -> Iterator[Mapping[str, Any]]:
        from ..analysis.causes import WhyInquiry

        return WhyInquiry(timeline, (self.start, self.end), self.species, self.seeds).steps(self.charts)


class Without(_Replaying):
    """Tests one of the `suspects` of `why`: the same span again, with the species `other` culled at its start."""

    name = "without"
    other: Id

    def steps(self, timeline: "Timeline") -> Iterator[Mapping[str, Any]]:
        from ..analysis.causes import RemovalInquiry

        timeline.sim.taxonomy.on_record(self.other)
        if self.other == self.species:
            raise InputError("The species to do without must be another than the one that is counted.")
        inquiry = RemovalInquiry(timeline, (self.start, self.end), self.species, self.seeds)
        inquiry.other = self.other
        return inquiry.steps(self.charts)


class History(Query):
    """Columns of the history, at evenly spaced samples. Births and deaths are running totals."""

    name = "history"
    start: Id = 0
    end: Id | None = None
    columns: Annotated[list[str], Field(max_length=100)] = Field(["pop", "food", "grazers", "hunters"])
    samples: Annotated[int, Field(ge=2, le=2049)] = 20

    def answer(self, sim: "Simulation") -> dict[str, list[float | None]]:
        rows = sim.history()
        known = [name for name in rows.dtype.names or () if rows[name].ndim == 1]
        for name in self.columns:
            if name not in known:
                raise unknown("column", name, known)
        rows = rows[(rows["tick"] >= self.start) & (rows["tick"] <= (sim.tick if self.end is None else self.end))]
        rows = rows[np.linspace(0, len(rows) - 1, min(self.samples, len(rows))).round().astype(int)]
        return {
            name: [None if value != value else round(value, 4) for value in rows[name].tolist()]
            for name in ("tick", *self.columns)
        }


INQUIRIES = (History, Account, Why, Without)
