"""The example agents, playing episode after episode. A save holds the present episode's moves, which are replayed."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...common.errors import InputError
from ...common.numbers import MAX_SEED, chosen_seed
from ...live.habitat import Builder, Habitat, Replacement
from ...saves import Save
from ...saves.envelope import damaged
from .game import DONE
from .match import HomeTeam, Match
from .settings import make_settings
from .show import ENGINE, KIND, RESULTS, Moment, Show

# Only these names reach the server from a page or a save, so neither can make it load code.
Cast = Annotated[list[Literal["greedy", "random"]], Field(min_length=1, max_length=2)]
Shown = Literal["legacy-v1", "survival-v2", "island-v1", "social-v1"]
Players = Annotated[int, Field(ge=2, le=16)]
Serial = Annotated[int, Field(ge=0, le=MAX_SEED)]


class Exhibition(Show):
    def __init__(self, env: str, players: int, cast: list[str], seed: int) -> None:
        self._settings, self._cast = make_settings(env, {"players": players}), cast
        self._begin(seed)
        super().__init__(Moment.of(self._match))

    def replay(self, moves: list[list[Any]]) -> None:
        """The agents are asked as they were the first time, which leaves them in the state that they were in."""
        for choices in moves:
            self._match.choose()
            self._play({player: choice for player, choice in enumerate(choices) if choice is not None})
        self.moment = Moment.of(self._match)

    def dump(self, at_horizon: bool = False) -> Save:
        settings, seed = self._settings, self._match.game.seed
        body = {"env": settings.env, "players": settings.players, "cast": self._cast, "seed": seed}
        place = {"tick": self.tick, "beat": self.beat, "episode": self.episode}
        return Save(KIND, ENGINE, body | place | {"moves": list(self._moves), "results": self.results})

    def _following(self) -> Moment:
        if self._match.game.phase == DONE:
            self._begin((self._match.game.seed + 1) % (MAX_SEED + 1))
        else:
            self._play(self._match.choose())
        return Moment.of(self._match)

    def _begin(self, seed: int) -> None:
        self._match = Match(self._settings, seed, [HomeTeam(name) for name in self._cast])
        self._moves: list[list[Any]] = []

    def _play(self, choices: dict[int, Any]) -> None:
        self._match.play(choices)
        self._moves.append([choices.get(player) for player in self._match.game.players])


class NewWorld(Replacement):
    name = "new"
    env: Shown = "island-v1"
    players: Players = 8
    cast: Cast = Field(default=["greedy", "random"])
    seed: int | None = None

    def build(self) -> Habitat:
        return Exhibition(self.env, self.players, list(self.cast), chosen_seed(self.seed))


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Result(_Strict):
    seed: Serial
    steps: Serial
    won: bool
    player: Annotated[int, Field(ge=0, lt=16)]
    agent: Literal["greedy", "random"]
    reward: float


class _Body(_Strict):
    env: Shown
    players: Players
    cast: Cast
    seed: Serial
    tick: Serial
    beat: Serial
    episode: Serial
    moves: Annotated[list[Annotated[list[Any], Field(max_length=16)]], Field(max_length=1000, fail_fast=True)]
    results: Annotated[list[_Result], Field(max_length=RESULTS, fail_fast=True)]


def opener(save: Save) -> Builder:
    body = save.read_as(_Body, KIND, ENGINE)
    show = Exhibition(body.env, body.players, list(body.cast), body.seed)
    try:
        show.replay(body.moves)
    except InputError as error:
        raise damaged(f"its moves cannot be replayed ({str(error).rstrip('.')})") from None
    show.beats, show.beat, show.episode = body.tick, min(body.beat, show.moment.beats - 1), body.episode
    show.results = [result.model_dump() for result in body.results]
    return lambda: show
