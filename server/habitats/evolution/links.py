"""A world as a link: how it began, the knobs that were turned since, and the tick that it has reached."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from ...common.errors import InputError, brief
from ...sim.control.commands import SetRules
from ...sim.presets import DEFAULT_PRESET, PRESETS
from ...sim.recipe import Recipe, make_recipe
from ...sim.rules import changed, make_rules

if TYPE_CHECKING:
    from .habitat import Evolution

MOST_TICKS = 2_000_000
MOST_TURNS = 100
_BATCH = 500_000  # creature-ticks between reports of progress
_SEND_A_SAVE = "so a link cannot carry it. Save it, and send the file."


class Turn(NamedTuple):
    tick: int
    knob: str
    value: float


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
        pairs = parse_qsl(query)
        given = dict(pairs)
        if "seed" not in given:
            raise InputError("The link has no seed; it may have been cut short.")
        try:
            knobs = {knob: float(value) for knob, value in (text.split(":") for key, text in pairs if key == "set")}
            turned = (text.split(":") for key, text in pairs if key == "at")
            turns = sorted((Turn(int(t), knob, float(value)) for t, knob, value in turned), key=lambda turn: turn.tick)
            seed, scale, tick = int(given["seed"]), float(given.get("scale", 1)), int(given.get("tick", 0))
        except ValueError:
            raise InputError(f"The link cannot be read; it may have been cut short: {brief(query)}.") from None
        link = cls(given.get("preset", DEFAULT_PRESET), seed, scale, knobs, turns, tick, given.get("hash", "")[:64])
        if not 0 <= tick <= MOST_TICKS or len(turns) > MOST_TURNS or any(not 0 <= t.tick <= tick for t in turns):
            raise InputError(f"A link can reach tick {MOST_TICKS:,}, and turn {MOST_TURNS} knobs on the way.")
        rules = link.recipe().rules
        for changes in link.changes().values():
            rules = changed(rules, changes)
        return link

    def query(self) -> str:
        pairs: list[tuple[str, object]] = [("preset", self.preset), ("seed", self.seed), ("tick", self.tick)]
        pairs += [("scale", self.scale)] * (self.scale != 1)
        pairs += [("set", f"{knob}:{value}") for knob, value in self.knobs.items()]
        pairs += [("at", ":".join(map(str, turn))) for turn in self.turns]
        return urlencode([*pairs, ("hash", self.hash)], safe=":")

    def recipe(self) -> Recipe:
        return make_recipe(self.preset, self.seed, self.scale, self.knobs)

    def changes(self) -> dict[int, dict[str, float]]:
        by_tick: dict[int, dict[str, float]] = {}
        for tick, knob, value in self.turns:
            by_tick.setdefault(tick, {})[knob] = value
        return by_tick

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

    rules = first.rules
    turns: dict[tuple[int, str], float] = {}
    for edit in (edit for edit in timeline.log if edit.tick <= sim.tick):
        if not isinstance(edit.command, SetRules):
            raise InputError(f"This world has been changed by hand, {_SEND_A_SAVE}")
        turns |= {(edit.tick, knob): value for knob, value in edit.command.rules.items() if rules[knob] != value}
        rules = changed(rules, edit.command.rules)
    if len(turns) > MOST_TURNS or sim.tick > MOST_TICKS:
        raise InputError(f"This world is past {MOST_TICKS:,} ticks or {MOST_TURNS} turns of a knob, {_SEND_A_SAVE}")

    scale, knobs = _departures(sim.preset, first.rules)
    made = [Turn(tick, knob, value) for (tick, knob), value in turns.items()]
    link = Link(sim.preset, int(sim.tally["seed"]), scale, knobs, made, sim.tick, state_hash(sim, sim.creatures()))
    if not first.tick:
        twin = Simulation.create(link.recipe())
        if state_hash(twin, twin.creatures()) != state_hash(first, first.creatures()):
            raise InputError(f"This world did not begin from its seed alone, {_SEND_A_SAVE}")
    return link


def _departures(preset: str, rules: Mapping[str, float]) -> tuple[float, dict[str, float]]:
    """The scale, and the knobs that differ from the preset's at that scale."""
    usual = PRESETS[preset]
    scale = round(rules["world.width"] / usual.rules["world.width"], 6)
    scale = scale if usual.smallest_scale <= scale <= usual.largest_scale else 1
    scaled = make_rules(preset, scale)
    return scale, {knob: value for knob, value in rules.items() if value != scaled[knob]}
