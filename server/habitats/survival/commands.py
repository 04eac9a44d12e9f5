"""What a page may ask of the island."""

from typing import Any

from pydantic import Field

from ...common.commands import Query
from ...common.numbers import chosen_seed
from ...live.habitat import Habitat, Replacement
from .habitat import Demo, Playback
from .saving import Cast, Players, Shown


class NewWorld(Replacement):
    name = "new"
    env: Shown = "island-v1"
    players: Players = 8
    cast: Cast = Field(default=["greedy", "random"])
    seed: int | None = None

    def build(self) -> Habitat:
        return Demo(self.env, self.players, list(self.cast), chosen_seed(self.seed))


class Ending(Query):
    name = "ending"
    episode: int

    def answer(self, habitat: Playback) -> dict[str, Any]:
        return habitat.ending(self.episode)


COMMANDS = (NewWorld, Ending)
