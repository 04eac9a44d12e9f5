"""Episodes of the person's own agents, on the `/island` page."""

from collections.abc import Hashable, Set
from typing import Any

from ..common.errors import InputError
from ..habitats.survival.habitat import Moment, Playback
from ..habitats.survival.match import Match
from ..habitats.survival.saving import ENGINE, KIND
from ..live.habitat import Halt
from ..saves import Save
from .handover import Handover


class Broadcast(Playback):
    world, page = "island", "island"

    def __init__(self, first: Match, episodes: int) -> None:
        super().__init__(Moment.of(first))
        self.handover = Handover[Moment]()
        self._episodes = episodes

    def show(self, match: Match) -> None:
        """On the agents' thread, as an episode begins and after each move."""
        self.handover.offer(Moment.of(match))

    def view(self, interests: Set[Hashable]) -> dict[str, Any]:
        return super().view(interests) | {"live": {"episodes": self._episodes, "ending": self.handover.ending}}

    def dump(self, at_horizon: bool = False) -> Save:
        """Autosaves cannot be refused. They go to a temporary folder, and hold nothing."""
        if not at_horizon:
            raise InputError("Your agents' episode cannot be saved; the same command and seeds play it again.")
        return Save(KIND, ENGINE, {})

    def close(self) -> None:
        self.handover.close()

    def _following(self) -> Moment | None:
        following = self.handover.take()
        if following is None and self.handover.ending is not None:
            raise Halt
        return following
