"""Edits, grouped into acts as their maker meant them: a drag, a run of key presses or a brush's strokes is one."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from ..control.commands import Cull, Edit, Name, Paint, Release, Remove, Reseed, SetRules
from ..control.timeline import Logged

if TYPE_CHECKING:
    from ..engine import Simulation

PAUSE = 100  # ticks; the same thing done again sooner is the same act
MOST_ACTS = 6  # that are tested apart
_MOST_TOLD = 3  # things in one act's words


@dataclass
class Act:
    places: list[int]  # of its edits, in a log
    aim: Hashable
    # As its edits are made again:
    knobs: dict[str, list[float]] = field(default_factory=dict)  # the values that each had in turn
    culled: int = 0
    deeds: list[str] = field(default_factory=list)

    def witness(self, sim: "Simulation", edit: Logged) -> None:
        """Make one of its edits, and note what that did."""
        rules, pop = sim.rules, sim.pop
        edit.command.apply(sim, edit.source)
        if isinstance(edit.command, SetRules):
            for name in (name for name in edit.command.rules if rules[name] != sim.rules[name]):
                self.knobs.setdefault(name, [rules[name]]).append(sim.rules[name])
        elif isinstance(edit.command, Cull | Remove):
            self.culled += pop - sim.pop
        else:
            told = (each.text for each in reversed(sim.event_log.events) if each.subject == edit.command.name)
            self.deeds.append(next(told, "A creature was steered."))
        if isinstance(edit.command, Cull) and (whom := _whom(sim, edit.command)):
            self.deeds.append(f"The cull was of {whom}.")

    @property
    def text(self) -> str:
        culled = f"{self.culled:,} creatures were culled." if self.culled > 1 else "One creature was culled."
        parts = [*_settings(self.knobs), *[culled] * (self.culled > 0), *dict.fromkeys(self.deeds)]
        more = [f"{len(parts) - _MOST_TOLD} more changes went with that."] * (len(parts) > _MOST_TOLD + 1)
        return " ".join(parts[:_MOST_TOLD] + more if more else parts)


def acts_in(edits: Sequence[Logged], since: int) -> list[Act]:
    """Those from a tick on, in order. Where there are too many, the nearest are joined, like with like first."""
    acts, latest = list[Act](), dict[Hashable, Act]()
    for place, edit in enumerate(edits):
        if edit.tick < since or isinstance(edit.command, Name | Reseed):
            continue
        aim = _aim(edit.command)
        if aim in latest and _continues(edits[latest[aim].places[-1]], edit):
            latest[aim].places.append(place)
        else:
            latest[aim] = Act([place], aim)
            acts.append(latest[aim])

    def distance(pair: tuple[Act, Act]) -> tuple[bool, int]:
        return pair[0].aim != pair[1].aim, edits[pair[1].places[0]].tick - edits[pair[0].places[0]].tick

    while len(acts) > MOST_ACTS:
        earlier, later = min(pairwise(acts), key=distance)
        earlier.places = sorted(earlier.places + later.places)
        acts = [each for each in acts if each is not later]
    return acts


def _aim(command: Edit) -> Hashable:
    match command:
        case SetRules():
            return frozenset(command.rules)
        case Cull():
            return command.name, command.guild, command.species
        case Paint():
            return command.name, command.what
        case Release():
            return command.name, str(command.creature.get("name"))
    return command.name


def _continues(last: Logged, edit: Logged) -> bool:
    gesture = getattr(edit.command, "gesture", 0)
    return edit.tick - last.tick <= PAUSE or bool(gesture and gesture == getattr(last.command, "gesture", 0))


def _whom(sim: "Simulation", cull: Cull) -> str:
    return sim.taxonomy.name_of(cull.species) if cull.species is not None else cull.guild or ""


def _settings(knobs: Mapping[str, list[float]]) -> list[str]:
    words = []
    for name, (first, *values) in knobs.items():
        furthest = max(values, key=lambda value: abs(value - first))
        detour = f"{furthest:g} and then to " if abs(furthest - values[-1]) > abs(furthest - first) / 2 else ""
        words.append(f"{name} was set from {first:g} to {detour}{values[-1]:g}.")
    return words
