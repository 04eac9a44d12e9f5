"""A lesson's file. docs/lessons.md describes it. Every refusal names a line."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import regex
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..common.commands import parse_command
from ..common.errors import InputError, unknown
from ..common.names import checked_name, name_key
from ..common.numbers import MAX_SEED
from ..common.text import encoding_of
from ..habitats.evolution.measures import MEASURES
from ..habitats.evolution.served_laws import SERVED, served
from ..sim.brain.genome import Genome
from ..sim.control import interventions
from ..sim.control.commands import EDITS, Edit
from ..sim.founders import Founders
from ..sim.recipe import Recipe, make_recipe
from ..sim.rules import make_rules

if TYPE_CHECKING:
    from ..sim.engine import Simulation

MAX_BYTES = 64 * 1024
MOST_GROUPS = 6
_TRIAL_TICKS = 1000

Place = Sequence[str | int]  # keys, and places in lists, from the top of the file


def _dotted(knobs: Any) -> Any:
    """TOML reads `food.energy = 5` as a table within a table."""
    if not isinstance(knobs, dict):
        return knobs
    flat: dict[str, Any] = {}
    for key, value in knobs.items():
        flat |= {f"{key}.{inner}": each for inner, each in value.items()} if isinstance(value, dict) else {key: value}
    return flat


Text = Annotated[str, Field(min_length=1, max_length=2000)]
Knobs = Annotated[dict[str, float], BeforeValidator(_dotted)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Group(_Part):
    name: str
    knobs: Knobs = {}
    edits: Annotated[list[dict[str, Any]], Field(max_length=50)] = []  # made before the first tick


class _World(_Part):
    preset: str
    scale: float = 1
    knobs: Knobs = {}
    founders: Annotated[list[dict[str, float]], Field(max_length=20)] = []
    clones: Annotated[int, Field(ge=0, le=1000)] = 0  # of one ancestor, in place of the founders
    edits: Annotated[list[dict[str, Any]], Field(max_length=50)] = []
    locked: list[str] = []


class _Predict(_Part):
    question: Text
    choices: Annotated[list[Text], Field(max_length=8)] = []


class _Run(_Part):
    text: Text
    ticks: Annotated[int, Field(ge=100, le=200_000)]
    speed: Annotated[float, Field(ge=0.1, le=40)] = 1


class _Look(_Part):
    text: Text
    measure: str


class _Explain(_Part):
    questions: Annotated[list[Text], Field(min_length=1, max_length=6)]
    notes: str = ""  # for the teacher, or for someone alone once they have answered


class _Effect(_Part):
    higher: str
    lower: str
    by: Annotated[float, Field(ge=0)] = 0


class Lesson(_Part):
    title: Annotated[str, Field(min_length=1, max_length=80)]
    summary: Text
    world: _World
    groups: Annotated[list[Group], Field(min_length=1, max_length=MOST_GROUPS)]
    predict: _Predict
    run: _Run
    look: _Look
    explain: _Explain
    effect: _Effect | None = None

    def recipe(self, group: Group, seed: int) -> Recipe:
        world = self.world
        founders = [_founders(each) for each in world.founders]
        return make_recipe(
            world.preset, seed % (MAX_SEED + 1), world.scale, world.knobs | group.knobs, founders, SERVED
        )

    def create(self, group: Group, seed: int) -> "Simulation":
        sim = self._founded(group, seed)
        if self.world.clones:
            ancestor = self._ancestor(seed)
            everywhere = 0, 0, 20 * sim.rules["world.width"]  # a disc that wraps round many times
            interventions.release(sim, ancestor, "Ancestors", everywhere, self.world.clones)
            sim.cull(np.arange(sim.pop) < sim.pop - self.world.clones)
        self._shape(sim, group)
        return sim

    def _founded(self, group: Group, seed: int) -> "Simulation":
        from ..sim.engine import Simulation

        return Simulation.create(self.recipe(group, seed))

    def _shape(self, sim: "Simulation", group: Group) -> None:
        for edit in (*self.world.edits, *group.edits):
            _edit(edit).apply(sim, "lesson")

    def _ancestor(self, seed: int) -> Genome:
        """The most fertile creature of a short trial, since most random brains cannot feed themselves."""
        trial = self._founded(self.groups[-1], seed)
        self._shape(trial, self.groups[-1])
        trial.step(_TRIAL_TICKS)
        if not trial.pop:
            raise InputError(
                f"Nobody in this lesson's world lives to tick {_TRIAL_TICKS}, so there is nobody to clone."
            )
        creatures = trial.creatures()
        return interventions.genome_of(trial, int(creatures["id"][creatures["offspring"].argmax()]))

    def locked(self) -> list[str]:
        """What it names, and whatever tells its groups apart."""
        return sorted({*self.world.locked, *(knob for group in self.groups for knob in group.knobs)})

    def told(self, with_notes: bool) -> dict[str, Any]:
        """What a page shows of it."""
        hidden: Any = {"world": True, "groups": True, "effect": True} | ({} if with_notes else {"explain": {"notes"}})
        return self.model_dump(exclude=hidden) | {"groups": [group.name for group in self.groups]}


def read_lesson(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is too large for a lesson: the limit is {MAX_BYTES // 1024} KiB.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise InputError(f"{path.name}, line {line}: this is not UTF-8; save the file again as UTF-8.") from None
    return parse_lesson(text, path.name)


def parse_lesson(text: str, name: str) -> Lesson:
    text = re.sub(r"\r\n?", "\n", text)
    try:
        lesson = Lesson.model_validate(tomllib.loads(text))
        _check(lesson)
    except tomllib.TOMLDecodeError as error:
        if (plain := regex.sub(r"\p{Zs}", " ", text)) != text:  # as pasted from a page or a word processor
            return parse_lesson(plain, name)
        raise InputError(f"{name}, {_slip_in(text, error)}.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply.") from None
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is what to point at.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = next((key for key in reversed(problem["loc"]) if isinstance(key, str)), "")
        causes = {"missing": f"{key} is missing", "extra_forbidden": f"a lesson has no {key!r} here"}
        cause = causes.get(problem["type"], f"{key}: {problem['msg'][0].lower()}{problem['msg'][1:]}")
        raise InputError(f"{name}, line {_line_of(text, problem['loc'])}: {cause}.") from None
    except _Misplaced as error:
        raise InputError(f"{name}, line {_line_of(text, error.place)}: {error}") from None
    return lesson


def _slip_in(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Its line and its cause. The parser says only what it expected, so the usual slips are put in a writer's words."""
    cause, _, where = str(error).partition(" (at ")
    lines = text.split("\n")
    found = re.match(r"line (\d+), column (\d+)", where)
    number, column = (int(found[1]), int(found[2])) if found else (text.rstrip().count("\n") + 1, 0)
    line = lines[number - 1]
    if re.search("=.*[“”„«»]", line):
        cause += "; use straight quotes"
    elif line.startswith("```"):
        cause = "this line of backquotes is no part of a lesson; take it out, with the one that closes it"
    elif comma := re.search(r"=\s*(-?\d+[, ]\d+)", line):
        cause = f"{comma[1]} is not a number here; write one as 0.6 or 8000, with no comma or space"
    elif not (odd := line[column - 1 : column]).isascii():
        cause = f"the character U+{ord(odd):04X} ({unicodedata.name(odd, 'unnamed').lower()}) cannot stand here"
    return f"line {number}: {cause}"


class _Misplaced(Exception):
    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def _at(*place: str | int, knobs: Sequence[str] = ()) -> Iterator[None]:
    """If the refusal names one of `knobs`, that is the place."""
    try:
        yield
    except InputError as error:
        named = sorted((str(error).find(knob), knob) for knob in knobs if knob in str(error))
        raise _Misplaced(str(error), (*place, *(knob for _, knob in named[:1]))) from None


def _check(lesson: Lesson) -> None:
    world = lesson.world
    with _at("world", "preset"):
        make_rules(world.preset)
    with _at("world", "scale"):
        make_rules(world.preset, world.scale)
    with _at("world", "knobs", knobs=list(world.knobs)):
        rules = make_rules(world.preset, world.scale, world.knobs, served())
    for number, founders in enumerate(world.founders):
        with _at("world", "founders", number):
            _founders(founders).check(rules, 0, served())
    with _at("world", "locked"):
        if strangers := [knob for knob in world.locked if knob not in served().knobs]:
            raise unknown("knob", strangers[0], served().knobs)
    _check_edits(world.edits, "world")
    names: list[str] = []
    for number, group in enumerate(lesson.groups):
        with _at("groups", number, "name"):
            if name_key(checked_name(group.name, "A group's name")) in names:
                raise InputError(f"Two groups are called {group.name}.")
            names.append(name_key(group.name))
        with _at("groups", number, "knobs", knobs=list(group.knobs)):
            lesson.recipe(group, 0)
        _check_edits(group.edits, "groups", number)
    with _at("look", "measure"):
        if lesson.look.measure not in MEASURES:
            raise unknown("measure", lesson.look.measure, MEASURES)
    for side in ("higher", "lower") if lesson.effect else ():
        with _at("effect", side):
            if (name := getattr(lesson.effect, side)) not in (known := [group.name for group in lesson.groups]):
                raise unknown("group", name, known)


def _check_edits(edits: list[dict[str, Any]], *place: str | int) -> None:
    for number, edit in enumerate(edits):
        with _at(*place, "edits", number):
            _edit(edit)


def _edit(message: dict[str, Any]) -> Edit:
    return parse_command(message, EDITS)


def _founders(genes: dict[str, float]) -> Founders:
    if not float(count := genes.get("count", 0.5)).is_integer():
        raise InputError("Founders need a count, which is a whole number.")
    founders = Founders(int(count))
    founders.genes = {name: value for name, value in genes.items() if name != "count"}
    return founders


def _line_of(text: str, place: Place) -> int:
    """Where the statement begins that gives the most of `place`. The parser keeps no lines, so it reads ever more."""
    keys = [part for key in place for part in (key.split(".") if isinstance(key, str) else [key])]
    lines = text.split("\n")
    wanted = _depth(tomllib.loads(text), keys)
    start = 1
    for end in range(1, len(lines) + 1):
        try:
            document = tomllib.loads("\n".join(lines[:end]))
        except tomllib.TOMLDecodeError:  # in the middle of a long string or list
            continue
        if _depth(document, keys) == wanted:
            break
        start = end + 1
    return start


def _depth(node: Any, keys: Sequence[str | int]) -> int:
    if not keys:
        return 0
    if isinstance(node, list) and isinstance(keys[0], int) and keys[0] < len(node):
        return 1 + _depth(node[keys[0]], keys[1:])
    if isinstance(node, dict):
        for length in (1, 2):  # a knob's name may be one quoted key
            if (key := ".".join(map(str, keys[:length]))) in node:
                return length + _depth(node[key], keys[length:])
    return 0
