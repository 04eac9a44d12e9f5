"""`Environment`: a multi-agent world, in plain Python values."""

from functools import cached_property
from typing import Any, Self

from ..common.errors import InputError
from ..common.numbers import checked_seed, chosen_seed
from ..habitats.survival.game import Choices, Game, Transition, derived
from ..habitats.survival.games import new_game, shape_of
from ..habitats.survival.settings import Lagoon, config_of, make_settings


class Environment:
    """Use each one from one thread at a time. Whatever raises `InputError` has changed nothing."""

    def __init__(self, id: str, seed: int | None = None, **settings: Any) -> None:
        self._settings = make_settings(id, settings)
        self.id = self._settings.env
        self.agent_count = self._settings.players
        self.observation_shape = shape_of(self._settings)
        anatomy = self._settings.anatomy if isinstance(self._settings, Lagoon) else None
        self.senses: list[str] | None = list(anatomy.senses) if anatomy else None
        self.muscles: list[str] | None = list(anatomy.muscles) if anatomy else None
        self._next_seed = None if seed is None else checked_seed(seed)
        self._game: Game | None = None
        self._closed = False

    @cached_property
    def seed(self) -> int:
        """This episode's. If none was given it is drawn at first use, so that copies made before then differ."""
        self._next_seed = chosen_seed(self._next_seed)
        return self._next_seed

    @property
    def config(self) -> dict[str, Any]:
        """A copy of every setting."""
        return config_of(self._settings)

    def reset(self, seed: int | None = None) -> Transition:
        """Begin an episode. With no seed, the first has the constructor's, and each later one follows from the last."""
        self._expect_open()
        seed = chosen_seed(self._next_seed if seed is None else seed)
        self._game = new_game(self._settings, seed)
        self.seed, self._next_seed = seed, derived(seed, "next")
        return self._game.transition()

    def step(self, actions: Choices) -> Transition:
        """Play an action for each active player: a list by seat, or a dict by id. The dead's are ignored."""
        game = self._episode()
        game.step(actions)
        return game.transition()

    def vote(self, targets: Choices) -> Transition:
        """Cast each living player's ballot, while the phase is "council"."""
        game = self._episode()
        game.vote(targets)
        return game.transition()

    def score(self) -> dict[str, Any]:
        """Of an episode of lagoon-v1 that is over, against a twin in which the seats keep their own brains."""
        if not (score := self._episode().score()):
            raise InputError(f"Only lagoon-v1 has a score; in {self.id}, add up the rewards.")
        return score

    def frame(self) -> dict[str, Any]:
        """The whole world, secrets included: for drawing, and not for agents."""
        return self._episode().frame()

    def close(self) -> None:
        self._game, self._closed = None, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _episode(self) -> Game:
        self._expect_open()
        self._game = self._game or new_game(self._settings, self.seed)
        return self._game

    def _expect_open(self) -> None:
        if self._closed:
            raise InputError("This environment is closed; make a new one.")
