"""What a sweep runs. Written out, this is its manifest."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ... import saves
from ...common.errors import InputError
from ...common.numbers import MAX_SEED
from ...saves.worldfile import from_save
from ...sim.archive import ENGINE
from ...sim.custom.law import Law, manifest_of, settings_of
from ...sim.custom.manifest import Declared
from ...sim.presets import DEFAULT_PRESET
from ...sim.recipe import make_recipe
from ...sim.rules import changed, make_rules
from ..experiment import Experiment, Resumption, every
from ..runner import MAX_RUNS, Document

MAX_ROWS = 20_000_000


class Run(NamedTuple):
    number: int
    cell: dict[str, float]
    seed: int

    @property
    def name(self) -> str:
        return f"{self.number:06}"

    @property
    def settings(self) -> Document:
        return {"cell": self.cell, "seed": self.seed}


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    format: Literal[1] = 1
    engine: int = ENGINE
    preset: str | None  # None when it starts from a save
    scale: float = 1
    start: str | None = None  # the SHA-256 of that save, which lies beside the manifest
    laws: dict[str, str] = {}  # by name, a digest of each user's law; no manifest holds code
    set: dict[str, float] = {}
    vary: dict[str, Annotated[list[float], Field(min_length=1)]] = {}
    seeds: Annotated[list[Annotated[int, Field(ge=0, le=MAX_SEED)]], Field(min_length=1)]
    ticks: Annotated[int, Field(ge=1, le=MAX_SEED)]
    every: Annotated[int, Field(ge=1)] = 250

    @property
    def size(self) -> int:
        return len(self.seeds) * math.prod(map(len, self.vary.values()))

    def cells(self) -> Iterator[dict[str, float]]:
        return (dict(zip(self.vary, values, strict=True)) for values in itertools.product(*self.vary.values()))

    def runs(self) -> Iterator[Run]:
        pairs = itertools.product(self.cells(), self.seeds)
        return (Run(number, cell, seed) for number, (cell, seed) in enumerate(pairs, 1))

    def experiment(self, run: Run, file: bytes | None, laws: Sequence[Law] = ()) -> Experiment:
        changes = self.set | run.cell
        start = (
            Resumption(file, run.seed, changes, laws)
            if file
            else make_recipe(self.preset, run.seed, self.scale, changes, laws=laws)
        )
        return Experiment(start, every(self.every, self.ticks))

    def check(self, file: bytes | None, laws: Sequence[Law] = ()) -> None:
        """Every cell, before any runs."""
        if self.engine != ENGINE:
            raise InputError(
                f"This sweep was planned for engine {self.engine}; this is {ENGINE}, whose results differ."
            )
        if self.size > MAX_RUNS:
            raise InputError(f"A sweep can have {MAX_RUNS:,} runs, and this one has {self.size:,}.")
        if self.size * (self.ticks // self.every + 2) > MAX_ROWS:
            raise InputError(f"A sweep can have {MAX_ROWS:,} rows; sample less often with --every.")
        lists: dict[str, Sequence[float]] = {"--seeds": self.seeds, **self.vary}
        for name, values in lists.items():
            if len(set(values)) < len(values):
                raise InputError(f"{name} has the same value twice, which would count one run as two.")
            if name in self.set:
                raise InputError(f"{name} cannot be both set and varied.")
        if self.start != (digest_of(file) if file is not None else None):
            raise InputError("The saved world beside the manifest is missing, or is not the one that it names.")
        if list(self.laws.items()) != list(named(laws).items()):
            raise InputError(
                f"This sweep's laws are {', '.join(self.laws) or 'none'}; give just those with --law, unchanged."
            )
        if file is None:
            declared, saved = Declared(map(manifest_of, laws)), None
        else:
            saved = from_save(saves.read_stream(BytesIO(file)), lambda note: None, laws)
        for cell in self.cells():
            if saved:
                changed(saved.rules, self.set | cell, saved.declared)
            else:
                make_rules(self.preset or DEFAULT_PRESET, self.scale, self.set | cell, declared)


def named(laws: Sequence[Law]) -> dict[str, str]:
    """Unlike a save's, these digests cover the values of their knobs too."""
    texts = {law.name: f"{manifest_of(law).model_dump_json()} {settings_of([law])}" for law in laws}
    return {name: digest_of(text.encode())[:16] for name, text in texts.items()}


def digest_of(file: bytes) -> str:
    return hashlib.sha256(file).hexdigest()
