"""Episodes whose players are creatures, on the terrarium's own page.

The page's world is a twin of the agents', which is given the same actions. So each has one thread for its owner.
"""

from collections.abc import Hashable, Set
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from ..common.commands import Change, Query
from ..common.errors import InputError
from ..habitats import HOME
from ..habitats.evolution.habitat import Evolution
from ..habitats.evolution.messages import About
from ..habitats.evolution.view import Portrait, View
from ..habitats.survival.match import Match
from ..habitats.survival.seats import SeatedGame
from ..live.habitat import Trouble
from ..native.arrays import Array
from ..saves.cards import Summary
from ..sim.analysis.mind import Mind
from ..sim.control.mind_queries import ReadMind, Reflexes
from ..sim.replies import PartRow
from ..sim.seats.seating import Seating
from .handover import Handover

_RING = PartRow(kind="seat", name="A seat", meaning="One of your agents drives it.", unit="", colour="#ffe066")
_MOST_RINGS = 8  # bits in a frame's byte
_PATIENCE = 0.004  # seconds that a tick waits for the agents
_DRIVEN = "An agent drives it, so its own brain decides nothing."
_THEIRS = "Your agents are playing in this world, so it cannot be changed, rewound or replaced."


class Start(NamedTuple):
    seating: Seating
    players: list[str]


class SeatedBroadcast(Evolution):
    world, page = HOME, ""
    _about: About | None
    _names: dict[int, str]
    _actions: dict[int, Array]  # the latest, by creature

    def __init__(self, first: Match) -> None:
        self.handover = Handover[Start | Array]()
        self._ticks = 0
        self._begin(_start_of(first))

    def show(self, match: Match) -> None:
        """On the agents' thread, as an episode begins and after each move."""
        assert isinstance(match.game, SeatedGame)
        actions = match.game.last_actions
        self.handover.offer(_start_of(match) if actions is None else actions)

    @property
    def tick(self) -> int:
        """For the pace, which must not see time run backwards between episodes."""
        return self._ticks

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            moment = self.handover.take(_PATIENCE)
            if isinstance(moment, Start):
                self._begin(moment)
            elif moment is not None:
                self._actions = dict(zip(self._seating.members["id"].tolist(), moment, strict=True))
                self._seating.step(moment)
            elif (ending := self.handover.ending) is not None:
                raise Trouble(ending or "That was the last episode.")
            else:
                return
            self._ticks += 1

    def opening_speed(self) -> None:
        return None

    def apply(self, change: Change, source: str) -> object:
        raise InputError(_THEIRS)

    def summary(self) -> Summary:
        """Whatever would replace a world asks for this first, to keep it in the library."""
        raise InputError(_THEIRS)

    def answer(self, query: Query) -> object:
        if isinstance(query, ReadMind | Reflexes) and query.id in self._seating.members["id"]:
            if isinstance(query, Reflexes):
                raise InputError(_DRIVEN)
            return Mind(does=[_DRIVEN, "Explain shows all that it senses."], wires=[])
        return super().answer(query)

    def view(self, interests: Set[Hashable]) -> View:
        view, members = super().view(interests), self._seating.members
        seats = dict(zip(members["id"].tolist(), members["seat"].tolist(), strict=True))
        if (bit := len(self.sim.declared.marks)) < _MOST_RINGS:
            rings = np.isin(view.scenery.creatures["id"], members["id"]).astype(np.uint8) << bit
            view.scenery.marks = rings if view.scenery.marks is None else rings | view.scenery.marks
        if self._about is None:
            self._about = view.about | {"parts": [*view.about["parts"], _RING]}
        eldest = {seat: creature for creature, seat in reversed(seats.items())}
        names = view.names | {creature: self._players[seat] for seat, creature in eldest.items()}
        self._names = self._names if names == self._names else names
        portraits = {number: self._portrait(portrait, seats) for number, portrait in view.portraits.items()}
        return replace(view, about=self._about, names=self._names, portraits=portraits)

    def close(self) -> None:
        self.handover.close()

    def _begin(self, start: Start) -> None:
        super().__init__(start.seating.sim)
        self.timeline.keyframes.clear()  # a replay would lack the agents
        self._seating, self._players = start
        self._about, self._names, self._actions = None, {}, {}

    def _portrait(self, portrait: Portrait, seats: dict[int, int]) -> Portrait:
        """A seat has its senses and its agent's muscles, with nothing between them: its own brain decides nothing."""
        facts = portrait.facts
        if facts["id"] not in seats or "thought" not in facts:
            return portrait
        outputs = self._actions.get(facts["id"], np.zeros(self.sim.brain.muscles)).astype(np.float32)
        silent = bytes(len(facts["thought"]["hidden"]))
        thought = facts["thought"] | {"memory": silent, "hidden": silent, "outputs": outputs.tobytes()}
        driven = facts | {"name": self._players[seats[facts["id"]]], "thought": thought, "seated": True}
        return Portrait(driven, bytes(len(portrait.weights)))


def _start_of(match: Match) -> Start:
    assert isinstance(match.game, SeatedGame)
    seating = match.game.seating
    twin = Seating(seating.sim.copy(), len(match.names), seating.guild, seating.heirs)
    return Start(twin, [f"{player}: {PurePath(name).name}" for player, name in enumerate(match.names)])
