"""A world as a link: how it began, the knobs that were turned since, and the tick that it has reached."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from ...common.errors import InputError, brief
from ...sim.control.commands import Name, SetRules
from ...sim.presets import DEFAULT_PRESET, PRESETS, Rules
from ...sim.recipe import Recipe, make_recipe
from ...sim.rules import changed, make_rules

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
        if not 0 <= tick <= MOST_TICKS or len(turns) > MOST_TURNS or any(not 0 <= at <= tick for at in link.changes()):
            raise InputError(f"A link can reach tick {MOST_TICKS:,}, and turn {MOST_TURNS} knobs on the way.")
        rules = link.recipe().rules
        for changes in link.changes().values():
            rules = changed(rules, changes)
        return link

    def query(self) -> str:
        pairs: list[tuple[str, object]] = [("preset", self.preset), ("seed", self.seed), ("tick", self.tick)]
        pairs += [("scale", self.scale)] * (self.scale != 1)
        pairs += [("set", f"{knob}:{value}") for knob, value in self.knobs.items()]
        pairs += [("at", turn.text()) for turn in self.turns]
        return urlencode([*pairs, ("hash", self.hash)], safe=":")

    def recipe(self) -> Recipe:
        return make_recipe(self.preset, self.seed, self.scale, self.knobs)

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
    first = Simulation(unpack(timeline.keyframes[0].body)) if timeline.keyframes else sim
    if first.tick and any(event.source for event in first.event_log.events):
        raise InputError(f"This world was changed before its timeline begins, {_SEND_A_SAVE}")

    turns = _turns(first.rules, [edit for edit in timeline.log if edit.tick <= sim.tick])
    if len(turns) > MOST_TURNS or sim.tick > MOST_TICKS:
        raise InputError(f"This world is past {MOST_TICKS:,} ticks or {MOST_TURNS} turns of a knob, {_SEND_A_SAVE}")

    scale, knobs = _departures(sim.preset, first.rules)
    link = Link(sim.preset, int(sim.tally["seed"]), scale, knobs, turns, sim.tick, state_hash(sim, sim.creatures()))
    if len(link.query()) > MOST_CHARACTERS:
        raise InputError(f"This world's knobs have been dragged through too many values, {_SEND_A_SAVE}")
    if not first.tick:
        twin = Simulation.create(link.recipe())
        if state_hash(twin, twin.creatures()) != state_hash(first, first.creatures()):
            raise InputError(f"This world did not begin from its seed alone, {_SEND_A_SAVE}")
    return link


def _turns(rules: Rules, log: list["Logged"]) -> list[Turn]:
    """Names change no future, so a link does without them."""
    values: dict[tuple[int, str], tuple[int, float]] = {}  # within a tick, only the last matters
    for tick, command, *_ in log:
        if isinstance(command, SetRules):
            drag = command.gesture or -tick
            values |= {(tick, knob): (drag, value) for knob, value in command.rules.items() if rules[knob] != value}
            rules = changed(rules, command.rules)
        elif not isinstance(command, Name):
            raise InputError(f"This world has been changed by hand, {_SEND_A_SAVE}")
    turns: dict[tuple[int, str], Turn] = {}
    for (tick, knob), (drag, value) in values.items():
        turns.setdefault((drag, knob), Turn(knob, [])).steps.append((tick, value))
    return list(turns.values())


def _departures(preset: str, rules: Mapping[str, float]) -> tuple[float, dict[str, float]]:
    """The scale, and the knobs that differ from the preset's at that scale."""
    usual = PRESETS[preset]
    scale = round(rules["world.width"] / usual.rules["world.width"], 6)
    scale = scale if usual.smallest_scale <= scale <= usual.largest_scale else 1
    scaled = make_rules(preset, scale)
    return scale, {knob: value for knob, value in rules.items() if value != scaled[knob]}
