"""The terrarium as its runner sees it."""

from collections.abc import Hashable, Set
from typing import Any

from ...common.commands import Change, Query
from ...live.habitat import Habitat
from ...saves import Save
from ...saves.worldfile import save_of, to_save
from ...sim.commands import Edit
from ...sim.engine import Simulation
from ...sim.perception import Minds
from ...sim.recipe import label_of
from ...sim.snapshot import snapshot
from ...sim.state import living
from ...sim.tables.presets import PRESETS
from ...sim.timeline import Timeline
from .view import View
from .view_maker import ViewMaker

OPENING_SPEED = 3
OPENING_TICKS = 6000  # by then hunters are overdue, and hurrying would only hide the grazers


class Evolution(Habitat):
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self.timeline = Timeline(sim)
        self._views = ViewMaker(self.timeline)
        hunted = any(event.kind == "hunters" for event in sim.event_log.events)
        self._young = PRESETS[sim.preset].hunters_evolve and not hunted

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def horizon(self) -> int:
        return self.timeline.latest

    @property
    def label(self) -> str:
        return label_of(self.sim.preset, int(self.sim.tally["seed"]))

    def warm_up(self) -> None:
        self.sim.warm_up()
        for slot in living(self.sim.state)[:1]:
            Minds(self.sim.state).next_thought(slot)

    def step(self, ticks: int) -> None:
        self.timeline.step(ticks)

    def seek(self, tick: int) -> None:
        self.timeline.seek(tick)
        self._views.after_seek()
        self._young = False

    def apply(self, change: Change, source: str) -> object:
        return self.timeline.edit(change, source) if isinstance(change, Edit) else change.apply(self, source)

    def answer(self, query: Query) -> object:
        return query.answer(self.sim)

    def opening_speed(self) -> float | None:
        self._young &= self.tick < OPENING_TICKS and not self.sim.tally["hunters_established"]
        return OPENING_SPEED if self._young else None

    def status(self) -> dict[str, Any]:
        return snapshot(self.sim)

    def dump(self, at_horizon: bool = False) -> Save:
        if at_horizon and self.timeline.end:
            return save_of(self.timeline.end.body)
        return to_save(self.sim.parts())

    def view(self, interests: Set[Hashable]) -> View:
        return self._views.view(interests)
