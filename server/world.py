"""`World`: the evolving terrarium, for Python programs."""

import contextlib
import operator
import os
import warnings
import webbrowser
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import saves
from .common.commands import parse_command
from .common.errors import InputError, brief, unknown
from .common.numbers import is_whole
from .native.arrays import Array
from .research import columns
from .research.brains import Brain
from .research.columns import Columns
from .research.lives import Lives
from .research.recorder import recording
from .research.showing import LivePage
from .saves.worldfile import from_save, to_save
from .sim.archive.amending import with_laws
from .sim.brain.genome import to_document
from .sim.control.commands import EDITS
from .sim.control.inquiries import Experiment
from .sim.control.interventions import genome_of
from .sim.control.queries import QUERIES
from .sim.control.timeline import Timeline
from .sim.control.transplanting import life_of, warn_of_losses
from .sim.custom.law import Law, checked_laws, settings_of
from .sim.engine import Simulation
from .sim.recipe import make_recipe, recipe_of
from .sim.records.edit_log import PROGRAM
from .sim.records.provenance import in_words, provenance
from .sim.records.snapshot import snapshot
from .sim.replies import Provenance
from .sim.rules import changed

_PAST_BUDGET = 64 * 2**20  # bytes of keyframes, from which `why` replays


class World:
    """A world of evolving creatures. Use each one from one thread at a time.

    `rules` maps knob names to values, and applies after `scale`. Without a `seed` a fresh one is drawn.
    `threads` never changes a result; None measures and takes whatever is fastest. `laws` are your own.
    """

    def __init__(
        self,
        preset: str | None = None,
        seed: int | None = None,
        rules: Mapping[str, float] | None = None,
        *,
        scale: float = 1,
        threads: int | None = 1,
        laws: Sequence[Law] = (),
    ) -> None:
        self._begin(Simulation.create(make_recipe(preset, seed, scale, rules, laws=laws), threads), threads)

    def _begin(self, sim: Simulation, threads: int | None, past: Timeline | None = None) -> Self:
        self._sim = sim
        self._timeline = past.copy(sim) if past else Timeline(sim, _PAST_BUDGET)
        self._threads = threads
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, threads: int | None = 1, laws: Sequence[Law] = ()) -> Self:
        """`laws` must include those that it was saved with. Any others come into force."""
        laws = checked_laws(laws)
        world = cls.__new__(cls)._begin(Simulation(from_save(saves.read(path), _warn, laws), threads), threads)
        world.set_rules(settings_of(laws))
        return world

    @classmethod
    def from_origin(cls, origin: Mapping[str, Any], *, threads: int | None = 1, laws: Sequence[Law] = ()) -> Self:
        """The world at tick 0 that an `origin` tells of. To go on as it did, `replay` its log."""
        if "logSince" in origin or not {"preset", "seed", "knobs", "scale"} <= set(origin):
            raise InputError("This origin does not say how its world began, so only a save can bring that world back.")
        laws = checked_laws(laws)
        named = origin.get("laws", [])
        if [law["name"] for law in named] != [law.name for law in laws]:
            theirs = ", ".join(law["name"] for law in named) or "none"
            raise InputError(f"That world's laws were {theirs}. Give the same, as laws=[...].")
        world = cls.__new__(cls)._begin(Simulation.create(recipe_of(origin, laws), threads), threads)
        if world.origin.get("laws", []) != named:
            raise InputError("A law has changed since that world ran, so it would not be the same world.")
        return world

    def copy(self, seed: int | None = None, *, laws: Sequence[Law] | None = None) -> Self:
        """The same present, with the same future; or, given a seed, with other luck; or with further laws."""
        if laws is not None and not laws and self._sim.laws:
            raise InputError("A copy keeps its world's laws. For a control, set a law's knobs so that it does nothing.")
        sim, laws = self._sim.copy(self._threads), checked_laws(laws or ())
        if laws:
            kept = [law for law in sim.laws if law.name not in {each.name for each in laws}]
            sim.adopt(with_laws(sim.parts(), [*kept, *laws], _warn))
        twin = type(self).__new__(type(self))._begin(sim, self._threads, None if laws else self._timeline)
        twin.set_rules(settings_of(laws))
        if seed is not None:
            twin.apply("reseed", seed=seed)
        return twin

    def __getstate__(self) -> tuple[bytes, int | None, list[dict[str, Any]], tuple[Law, ...]]:
        """A pickle holds a save file, so that it opens in later releases too."""
        file = BytesIO()
        saves.write_stream(to_save(self._sim.parts()), file)
        return file.getvalue(), self._threads, [], self._sim.laws

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        file, threads, log, *laws = state
        parts = from_save(saves.read_stream(BytesIO(file)), _warn, *laws)
        for entry in log:  # stored beside a save that has none
            parts.edit_log.since = min(parts.edit_log.since or 0, entry["tick"])
            parts.edit_log.add(entry["tick"], entry, PROGRAM)
        self._begin(Simulation(parts, threads), threads)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole world, atomically: as JSON if the name ends in `.json`."""
        saves.write(to_save(self._sim.parts()), path)

    def step(self, n: int = 1) -> None:
        if not is_whole(n) or n < 0:
            raise InputError(f"A world steps a whole number of ticks, 0 or more, not {brief(n)}.")
        self._timeline.step(operator.index(n))

    def snapshot(self) -> dict[str, Any]:
        return snapshot(self._sim)

    # Looking. None of it changes a future.

    @property
    def tick(self) -> int:
        return self._sim.tick

    @property
    def rules(self) -> dict[str, float]:
        """A copy of every knob's value."""
        return dict(self._sim.rules)

    @property
    def origin(self) -> Provenance:
        """Terrarium's version, the preset, the seed, the scale, the knobs that differ from the preset's, and more."""
        return provenance(self._sim)

    @property
    def creatures(self) -> Columns:
        """The living, in order of birth."""
        return columns.creatures(self._sim)

    @property
    def plants(self) -> Columns:
        """What stands, the oldest first. Carrion is among them, with `meat` above 0."""
        return columns.plants(self._sim)

    @property
    def species(self) -> Columns:
        """Every species on record, with the means of its members: now, or when it was last counted alive."""
        return columns.species(self._sim)

    @property
    def events(self) -> Columns:
        return columns.events(self._sim)

    @property
    def history(self) -> Columns:
        """Samples of the world's whole life, and last the present."""
        return columns.history(self._sim)

    @property
    def ground(self) -> Columns:
        """Maps that span the world, with a row for each band: `zone`, `rock`, `flavour`, and the laws' fields."""
        return columns.ground(self._sim)

    @property
    def wires(self) -> Columns:
        """Every wire of every living creature, with its identity and the tick at which it arose."""
        return columns.wires(self._sim)

    @property
    def fossils(self) -> Columns:
        """A few creatures from each age of the world, whose ids `genome` still takes."""
        return columns.fossils(self._sim)

    def brain(self, id: int) -> Brain:
        [creature] = _ids([id])
        return Brain.of(self._sim, creature)

    def genome(self, id: int) -> dict[str, Any]:
        """A creature, living or fossil, as a creature file for `release`."""
        return dict(self.ask("genome", id=id))

    def ask(self, query: str, **arguments: object) -> Any:
        """Ask anything that the page or an agent could, such as `ask("family", id=12)`."""
        asked = parse_command(_plain(arguments) | {"type": query}, QUERIES)
        return asked.answer(self._timeline) if isinstance(asked, Experiment) else asked.answer(self._sim)

    # Intervening. Each happens whole and is logged, or raises `InputError` and changes nothing.

    def apply(self, command: str, **arguments: object) -> Any:
        """Send any command that the page or an agent could, such as `apply("cull", guild="hunters")`."""
        return self._timeline.edit(parse_command(_plain(arguments) | {"type": command}, EDITS), PROGRAM)

    def set_rules(self, changes: Mapping[str, float]) -> None:
        """Change knobs from the next tick on: all of them or, after an error, none."""
        after = changed(self._sim.rules, changes, self._sim.declared)
        self.apply("set", rules={name: after[name] for name in changes})

    def cull(self, ids: ArrayLike) -> int:
        """Kill these creatures. Returns how many."""
        return int(self.apply("remove", ids=_ids(ids)))

    def sow(self, x: float, y: float, radius: float = 60, count: int = 30) -> None:
        self.apply("sow", x=x, y=y, radius=radius, count=count)

    def release(
        self,
        creature: Mapping[str, Any],
        count: int = 10,
        x: float | None = None,
        y: float | None = None,
        radius: float | None = None,
    ) -> Array:
        """Copies of a creature file, in a disc that is by default the largest in the middle. Returns their ids."""
        first = self._sim.totals()["next_id"]
        self.apply("release", creature=creature, count=count, **self._disc(x, y, radius))
        warn_of_losses(self._sim, [creature], _warn)
        return np.arange(first, first + count)

    def transplant(
        self, ids: ArrayLike, into: "World", x: float | None = None, y: float | None = None, radius: float | None = None
    ) -> Array:
        """Move creatures to another world, just as they are: to the same places, or a disc. Returns their ids there."""
        if not isinstance(into, World) or into is self:
            raise InputError("Creatures are transplanted into another World.")
        sim, given = self._sim, _ids(ids)
        eldest_first = np.argsort(sim.places_of(given))
        leaving = [given[place] for place in eldest_first]
        names = (sim.taxonomy.name_of(int(sim.creature(creature)["species"])) for creature in leaving)
        files = [to_document(genome_of(sim, creature), name) for creature, name in zip(leaving, names, strict=True)]
        lives = [life_of(sim, creature).model_dump() for creature in leaving]
        disc = {} if (x, y, radius) == (None, None, None) else into._disc(x, y, radius)
        arrived = np.empty(len(leaving), int)
        arrived[eldest_first] = into.apply("transplant", creatures=files, lives=lives, **disc)
        self.cull(leaving)
        warn_of_losses(into._sim, files, _warn)
        return arrived

    def edit(self, ids: ArrayLike, **genes: ArrayLike) -> None:
        """Give living creatures other genes, such as `edit(ids, range=55)`: one value for all, or one for each."""
        self.apply("edit-genes", ids=_ids(ids), genes={name: np.asarray(values) for name, values in genes.items()})

    def freeze(self, *genes: str) -> None:
        """Stop these genes mutating, by setting the knobs of their mutation to 0. "brain" stands for the weights."""
        knobs = {name: (gene.step, gene.relative_step, gene.jump) for name, gene in self._sim.declared.genes.items()}
        knobs["brain"] = ("mutation.weightRate", "", "")
        for name in genes:
            if not isinstance(name, str) or name not in knobs:
                raise unknown("gene", name, knobs)
        self.set_rules({knob: 0 for name in genes for knob in knobs[name] if knob})

    def silence(self, senses: Iterable[str] = (), neurons: Iterable[int] = ()) -> None:
        """Make just these read 0 in every brain from now on. "threat" stands for all six sectors of that sense."""
        self.apply("silence", senses=[senses] if isinstance(senses, str) else senses, neurons=neurons)

    @property
    def log(self) -> list[dict[str, Any]]:
        """Every intervention that this world has had, each with its tick, as data for JSON."""
        return self._sim.edit_log.entries()

    def replay(self, log: Iterable[Mapping[str, Any]]) -> None:
        """Step to each intervention's tick and make it again. On an earlier state of that world, this is exact."""
        if self._sim.on_deaths:
            raise InputError("A world cannot replay a log while it is being recorded.")
        twin = self.copy()  # so that a bad entry changes nothing
        entries, made = list(log), self.log
        for entry in entries[len(made) if entries[: len(made)] == made else 0 :]:
            if not isinstance(entry, Mapping) or type(entry.get("tick")) is not int or entry["tick"] < twin.tick:
                raise InputError(f"Each entry of a log needs a tick from {twin.tick} on, and {brief(entry)} has none.")
            twin.step(entry["tick"] - twin.tick)
            twin.apply(entry.get("type", ""), **{key: entry[key] for key in entry.keys() - {"tick", "type"}})
        self._begin(twin._sim, self._threads, twin._timeline)

    # Recording and seeing.

    @contextlib.contextmanager
    def record(self, folder: str | os.PathLike[str]) -> Iterator[Lives]:
        """Within `with world.record(folder) as lives:`, every life goes to disk as it ends. Read `lives` afterwards."""
        with recording(self._sim, Path(folder)):
            yield Lives(folder)

    def show(self, browser: bool = True) -> LivePage:
        """Open the live page on a copy of this world, paused."""
        page = LivePage(to_save(self._sim.parts()), self._sim.laws)
        if browser and page.url.startswith("http"):  # under JupyterHub the browser is elsewhere
            webbrowser.open(page.url)
        return page

    def _repr_png_(self) -> bytes:
        from .research.picture import Scene, paint

        return paint(Scene.of(self._sim), None, None, 1, 900)[1]

    def __repr__(self) -> str:
        return f"<World: {in_words(self.origin)}, tick {self.tick:,}, {self._sim.pop:,} creatures>"

    def _disc(self, x: float | None, y: float | None, radius: float | None) -> dict[str, float]:
        width, height = self._sim.rules["world.width"], self._sim.rules["world.height"]
        whole = {"x": width / 2, "y": height / 2, "radius": min(width, height) / 2}
        return whole | {name: given for name, given in {"x": x, "y": y, "radius": radius}.items() if given is not None}


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)


def _plain(value: Any) -> Any:
    """NumPy's numbers and any sequence as Python's own, which is what commands take."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [item if type(item) in (int, float) else _plain(item) for item in value]
    return value


def _ids(ids: object) -> list[int]:
    plain = _plain(ids)
    listed = plain if isinstance(plain, list) else [plain]
    for each in listed:
        if type(each) is not int:
            hint = '; for a mask, give creatures["id"][mask]' if type(each) is bool else ""
            raise InputError(f"Ids are whole numbers, not {brief(each)}{hint}.")
    return listed
