"""What a page may ask of the pen."""

from typing import Annotated, Any

from pydantic import Field

from ...common.commands import Change, Query
from ...common.errors import unknown
from ...live.habitat import Replacement, ViewCommand
from .catalogue import BUILT_IN, new_pen
from .edits import Correction, Drop, Removal, check_room
from .frames import PenEncoder
from .habitat import PenHabitat, fresh
from .jev import BUDGET, Jev
from .mock import Mock
from .world import BrainName, Count, ObjectId, Properties, X, Y

_Typed = Annotated[str, Field(max_length=1000)]


class NewPen(Replacement):
    name = "new"
    species: _Typed | None = None
    seed: int | None = None

    def build(self) -> PenHabitat:
        return fresh(new_pen(self.species, self.seed))


class ChooseBrain(Change):
    name = "brain"
    brain: BrainName
    budget: int = BUDGET

    def apply(self, habitat: PenHabitat, source: str) -> None:
        habitat.change_brain(Jev(self.budget) if self.brain == "jev" else Mock(habitat.trial.pen.seed))


class AskForTicket(Change):
    """A change only so that visitors cannot send it."""

    name = "ticket"

    def apply(self, habitat: PenHabitat, source: str) -> str:
        return habitat.ticket


class Watch(ViewCommand):
    name = "watch"
    ticket: _Typed | None

    def adjust(self, encoder: PenEncoder) -> None:
        encoder.interest = self.ticket


class DropText(Change):
    name = "drop"
    text: _Typed
    x: X | None = None
    y: Y | None = None

    def apply(self, habitat: PenHabitat, source: str) -> None:
        habitat.trial.drop(self.text, self.x, self.y)


class Place(DropText):
    """Drop a built-in object, which needs no classifying."""

    name = "place"

    def apply(self, habitat: PenHabitat, source: str) -> None:
        if self.text not in BUILT_IN:
            raise unknown("built-in object", self.text, BUILT_IN)
        check_room(habitat.trial.pen, len(habitat.trial.arrivals))
        habitat.trial.edit(Drop(text=self.text, x=self.x, y=self.y, properties=BUILT_IN[self.text], source="rules"))


class Collect(Change):
    """Land the drops that have been classified, which a paused pen would not do by itself."""

    name = "collect"

    def apply(self, habitat: PenHabitat, source: str) -> None:
        habitat.trial.collect()


class Correct(Change):
    name = "correct"
    id: ObjectId
    properties: Properties

    def apply(self, habitat: PenHabitat, source: str) -> None:
        habitat.trial.edit(Correction(id=self.id, properties=self.properties))


class Remove(Change):
    name = "remove"
    id: ObjectId

    def apply(self, habitat: PenHabitat, source: str) -> None:
        habitat.trial.edit(Removal(id=self.id))


class Recall(Query):
    name = "recall"
    step: Count

    def answer(self, habitat: PenHabitat) -> dict[str, Any]:
        return habitat.history.recall(self.step)


class AskForLog(Query):
    name = "log"

    def answer(self, habitat: PenHabitat) -> list[bytes]:
        return habitat.history.log(habitat.trial.edits)


class AskForReport(Query):
    name = "report"

    def answer(self, habitat: PenHabitat) -> dict[str, Any]:
        habitat.history.report.follow(habitat.trial.pen.species, habitat.trial.edits)
        return {"from": habitat.history.reported_from, "brains": habitat.history.report.figures()}


COMMANDS = (
    *(NewPen, ChooseBrain, AskForTicket, Watch),
    *(DropText, Place, Collect, Correct, Remove),
    *(Recall, AskForLog, AskForReport),
)
