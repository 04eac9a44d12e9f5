"""The terrarium as its runner sees it."""

from collections.abc import Hashable, Set
from typing import Any

from ...common.commands import Change, Query
from ...live.habitat import Habitat, Trouble
from ...saves import Save
from ...saves.cards import Summary
from ...saves.session import Session
from ...saves.spill import spilled
from ...saves.worldfile import save_of, to_save
from ...sim.archive import unpack
from ...sim.archive.state_hash import state_hash
from ...sim.control.commands import Edit, Steer
from ...sim.control.inquiries import Experiment
from ...sim.control.queries import Family
from ...sim.control.timeline import Timeline
from ...sim.custom.errors import LawError
from ...sim.engine import Simulation
from ...sim.presets import PRESETS
from ...sim.recipe import label_of
from ...sim.records.snapshot import snapshot
from . import plant_changes
from .head_start import finish_compiling
from .past import restore, stored
from .recording import Recording
from .trials import LiveQuery, Trials
from .view import View
from .view_maker import ViewMaker

OPENING_SPEED = 3
OPENING_TICKS = 6000  # by then hunters are overdue, and hurrying would only hide the grazers
_REPLAYED_AT_ONCE = 500_000  # creature-ticks: about a sixth of a second


class Evolution(Habitat):
    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self.timeline = Timeline(sim, spill=spilled)
        self.trials = Trials()
        self.recording: Recording | None = None  # in a lesson or a class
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
    def rewound(self) -> bool:
        return self.timeline.end is not None

    @property
    def label(self) -> str:
        return label_of(self.sim.preset, self.sim.seed)

    def warm_up(self) -> None:
        plant_changes.warm_up()
        finish_compiling()
        self.sim.warm_up()

    def step(self, ticks: int) -> None:
        goal = self.tick + ticks
        try:
            while self.recording and (due := self.recording.due(self.tick)) <= goal:
                self.timeline.step(int(due) - self.tick)
                self.recording.take(self.sim)
            self.timeline.step(goal - self.tick)
        except LawError as error:
            raise Trouble(str(error)) from error

    def seek(self, tick: int, before: bool = False, gradually: bool = False) -> int:
        """With `gradually`, a long replay is left to the caller. Returns its ticks."""
        left = 0
        if before and tick == self.timeline.earliest:
            self.timeline.seek_start()
        else:
            left = self.timeline.approach(tick - before)
        if not gradually or left * self.sim.pop <= _REPLAYED_AT_ONCE:
            self.timeline.step(left)
            left = 0
        self._views.after_seek()
        self._young = False
        return left

    def apply(self, change: Change, source: str) -> object:
        ghost = self.timeline.ghost
        last_event = max((event.number for event in self.sim.event_log.events[-1:]), default=0)
        result = self.timeline.edit(change, source) if isinstance(change, Edit) else change.apply(self, source)
        if self.timeline.ghost is not ghost and not isinstance(change, Steer):
            self.timeline.edit(Steer(id=None), source)  # whoever held the keys then is not at them in this future
        if self.recording and change.forks and not self.rewound:
            self.recording.amend(self.sim, last_event)
        return result

    def answer(self, query: Query) -> object:
        if isinstance(query, Family):
            return self._views.inspector.family(query.id)
        if isinstance(query, Experiment):
            return self.trials.start(query.steps(self.timeline))
        return query.answer(self if isinstance(query, LiveQuery) else self.sim)

    def opening_speed(self) -> float | None:
        self._young = self._young and self.tick < OPENING_TICKS and not self.sim.totals()["hunters_established"]
        return OPENING_SPEED if self._young and not self.recording else None

    def status(self) -> dict[str, Any]:
        return snapshot(self.sim)

    def dump(self, at_horizon: bool = False) -> Save:
        if at_horizon and self.timeline.end:
            return save_of(self.timeline.end.body)
        return to_save(self.sim.parts())

    def summary(self) -> Summary:
        from ...research.picture import Scene, paint

        sim = Simulation(unpack(self.timeline.end.body, self.sim.laws)) if self.timeline.end else self.sim
        scene = Scene.of(sim)
        title = f"{sim.preset}, seed {sim.seed}"
        digest = state_hash(sim, sim.creatures())
        return Summary(self.label, title, sim.tick, sim.pop, digest, lambda: paint(scene, None, None, 1, 320)[1])

    def would_alter(self, change: Change) -> bool:
        if isinstance(change, Edit):
            return change.apply(self.sim.copy(), "").changed
        return self.timeline.end is not None

    def past(self) -> Session:
        past = stored(self.timeline)
        return Session(past.facts | {"recording": self.recording and self.recording.stored()}, past.pieces)

    def recall(self, past: Session) -> None:
        restore(self.timeline, past)
        if not self.recording and past.facts.get("recording"):
            self.recording = Recording.restore(past.facts["recording"])

    def view(self, interests: Set[Hashable]) -> View:
        return self._views.view(interests)
