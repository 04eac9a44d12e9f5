"""A world as a link: how it began, the knobs that were turned since, and the tick that it has reached."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from ...common.errors import InputError, brief
from ...sim.control.commands import Name, SetRules
from ...sim.custom.law import settings_of
from ...sim.custom.manifest import Declared
from ...sim.presets import DEFAULT_PRESET, Rules
from ...sim.recipe import Recipe, make_recipe
from ...sim.rules import changed, departures
from .served_laws import SERVED, served

if TYPE_CHECKING:
    from ...sim.control.timeline import Logged
    from .habitat import Evolution

MOST_TICKS = 2_000_000
MOST_TURNS = 100
MOST_CHARACTERS = 7500  # in its query; servers and proxies refuse much more
_BATCH = 500_000  # creature-ticks between reports of progress
_SEND_A_SAVE = "so a link cannot carry it. Save it, and send the file."


class Turn(NamedTuple):
    """One drag. The world runs on under the hand, so every value on the way matters."""

    knob: str
    steps: list[tuple[int, float]]  # a tick, and the value from then

    @classmethod
    def parse(cls, text: str) -> Self:
        """`TICK:KNOB:VALUE`, and then `_TICKS_VALUE` for each later value, with the ticks since the one before."""
        first, knob, rest = text.split(":")
        numbers = [first, *rest.split("_")]
        return cls(knob, list(zip(accumulate(map(int, numbers[::2])), map(float, numbers[1::2]), strict=True)))

    def text(self) -> str:
        later = (f"_{tick - before}_{value}" for (before, _), (tick, value) in pairwise(self.steps))
        return f"{self.steps[0][0]}:{self.knob}:{self.steps[0][1]}{''.join(later)}"


class Link(NamedTuple):
    preset: str
    seed: int
    scale: float
    knobs: dict[str, float]
    turns: list[Turn]
    tick: int
    hash: str  # what the sender saw; it may be empty
    laws: tuple[str, ...] = ()  # as NAME@DIGEST

    @classmethod
    def parse(cls, query: str) -> Self:
        """Checked whole, so that whoever is asked about it is asked about a world that can be made."""
        if len(query) > 2 * MOST_CHARACTERS:  # a mail program may have escaped some
            raise InputError(f"A link can have {MOST_CHARACTERS:,} characters.")
        pairs = parse_qsl(query)
        given = dict(pairs)
        if "seed" not in given:
            raise InputError("The link has no seed; it may have been cut short.")
        try:
            knobs = {knob: float(value) for knob, value in (text.split(":") for key, text in pairs if key == "set")}
            turns = [Turn.parse(text) for key, text in pairs if key == "at"]
            seed, scale, tick = int(given["seed"]), float(given.get("scale", 1)), int(given.get("tick", 0))
        except ValueError:
            raise InputError(f"The link cannot be read; it may have been cut short: {brief(query)}.") from None
        link = cls(given.get("preset", DEFAULT_PRESET), seed, scale, knobs, turns, tick, given.get("hash", "")[:64])
        link = link._replace(laws=tuple(text for key, text in pairs if key == "law"))
        if not 0 <= tick <= MOST_TICKS or len(turns) > MOST_TURNS or any(not 0 <= at <= tick for at in link.changes()):
            raise InputError(f"A link can reach tick {MOST_TICKS:,}, and turn {MOST_TURNS} knobs on the way.")
        recipe = link.recipe()
        rules = recipe.rules
        for changes in link.changes().values():
            rules = changed(rules, changes, recipe.declared)
        return link

    def query(self) -> str:
        pairs: list[tuple[str, object]] = [("preset", self.preset), ("seed", self.seed), ("tick", self.tick)]
        pairs += [("scale", self.scale)] * (self.scale != 1)
        pairs += [("law", law) for law in self.laws]
        pairs += [("set", f"{knob}:{value}") for knob, value in self.knobs.items()]
        pairs += [("at", turn.text()) for turn in self.turns]
        return urlencode([*pairs, ("hash", self.hash)], safe=":@")

    def recipe(self) -> Recipe:
        here = dict(zip(_named(served()), SERVED, strict=True))
        for law in (law for law in self.laws if law not in here):
            name = brief(law.partition("@")[0])
            raise InputError(
                f"The link needs the law {name}, just as its sender had it. Start Terrarium with --law FILE."
            )
        laws = [here[law] for law in self.laws]
        usual = {name: served().knobs[name].default for name in settings_of(laws)}
        return make_recipe(self.preset, self.seed, self.scale, usual | self.knobs, laws=laws)

    def changes(self) -> dict[int, dict[str, float]]:
        by_tick: dict[int, dict[str, float]] = {}
        for knob, steps in self.turns:
            for tick, value in steps:
                by_tick.setdefault(tick, {})[knob] = value
        return dict(sorted(by_tick.items()))

    def grow(self, world: "Evolution") -> Iterator[int]:
        """Take a world made from `recipe` to `tick`, telling how far it has got."""
        for stop, changes in (*self.changes().items(), (self.tick, {})):
            while world.tick < stop:
                world.step(min(stop - world.tick, 1 + _BATCH // (world.sim.pop + 100)))
                yield world.tick
            world.apply(SetRules(rules=changes), "link")


def link_of(world: "Evolution") -> Link:
    """Refused unless its past follows from its seed and its knobs, as far as the world remembers."""
    from ...sim.archive import unpack
    from ...sim.archive.state_hash import state_hash
    from ...sim.engine import Simulation

    sim, timeline = world.sim, world.timeline
    first = Simulation(unpack(timeline.keyframes[0].body, sim.laws)) if timeline.keyframes else sim
    if first.tick and any(event.source or event.kind == "law" for event in first.event_log.events):
        raise InputError(f"This world was changed before its timeline begins, {_SEND_A_SAVE}")

    turns = _turns(first.rules, sim.declared, [edit for edit in timeline.log if edit.tick <= sim.tick])
    if len(turns) > MOST_TURNS or sim.tick > MOST_TICKS:
        raise InputError(f"This world is past {MOST_TICKS:,} ticks or {MOST_TURNS} turns of a knob, {_SEND_A_SAVE}")

    scale, knobs = departures(sim.preset, first.rules, sim.declared)
    link = Link(
        sim.preset, sim.seed, scale, knobs, turns, sim.tick, state_hash(sim, sim.creatures()), _named(sim.declared)
    )
    if len(link.query()) > MOST_CHARACTERS:
        raise InputError(f"This world's knobs have been dragged through too many values, {_SEND_A_SAVE}")
    if not first.tick:
        twin = Simulation.create(link.recipe())
        if state_hash(twin, twin.creatures()) != state_hash(first, first.creatures()):
            raise InputError(f"This world did not begin from its seed alone, {_SEND_A_SAVE}")
    return link


def _turns(rules: Rules, declared: Declared, log: list["Logged"]) -> list[Turn]:
    """Names change no future, so a link does without them."""
    values: dict[tuple[int, str], tuple[int, float]] = {}  # within a tick, only the last matters
    for tick, command, *_ in log:
        if isinstance(command, SetRules):
            drag = command.gesture or -tick
            values |= {(tick, knob): (drag, value) for knob, value in command.rules.items() if rules[knob] != value}
            rules = changed(rules, command.rules, declared)
        elif not isinstance(command, Name):
            raise InputError(f"This world has been changed by hand, {_SEND_A_SAVE}")
    turns: dict[tuple[int, str], Turn] = {}
    for (tick, knob), (drag, value) in values.items():
        turns.setdefault((drag, knob), Turn(knob, [])).steps.append((tick, value))
    return list(turns.values())


def _named(declared: Declared) -> tuple[str, ...]:
    return tuple(f"{law.name}@{law.digest}" for law in declared.manifests)
