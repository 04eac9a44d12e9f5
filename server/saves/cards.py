"""What the library says of each world."""

import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Summary(NamedTuple):
    """What a world says of itself."""

    label: str  # for a file name
    title: str  # for a person, until they name it
    tick: int
    population: int
    hash: str
    picture: Callable[[], bytes]  # a PNG; it may be called later, on any thread

    @property
    def state(self) -> str:
        """Equal for worlds that a person could not tell apart, now or later."""
        return hashlib.sha256(repr((self.title, self.tick, self.hash)).encode()).hexdigest()[:24]


class Card(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, frozen=True)

    id: str
    kind: str
    name: str
    tick: int
    hash: str
    population: int
    title: str
    reason: str  # why it is here
    last_open: str
    bytes: int = 0
    named: bool = False  # by a person
    pinned: bool = False
    checkpoint: str | None = None  # its name as one
    label: str
    state: str
    left: bool = False  # whether someone left it here, so that it outlasts its checkpoint
    continues: str | None = None  # the entry that it was opened from
    source: str | None = None  # the file in the data folder that it was taken from

    @property
    def protected(self) -> bool:
        return self.named or self.pinned or self.checkpoint is not None

    def changed(self, **changes: object) -> "Card":
        return self.model_copy(update=changes)

    def public(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude={"label", "state", "left", "source"})


def timestamp(seconds: float | None = None) -> str:
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def expendable(cards: list[Card]) -> list[Card]:
    """Those that may go to make room, in that order: the cheapest to make again, in ticks times population, first.

    The longest-lived of each kind stays whatever its population.
    """
    by_age = sorted(cards, key=lambda card: (card.tick, card.population))
    eldest = {card.kind: card.id for card in by_age if card.tick}
    free = [card for card in cards if not card.protected and card.id != eldest.get(card.kind)]
    return sorted(free, key=lambda card: (card.tick * max(card.population, 1), card.last_open))
