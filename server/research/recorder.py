"""Writing down every life as it ends, in memory that does not grow."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..common.errors import InputError, writing
from ..native.arrays import Records
from ..saves.files import discard, write_bytes
from ..sim.core.columns import CREATURES
from ..sim.core.constants import Cause
from ..sim.engine import Simulation
from ..sim.genes import GENES
from ..sim.records.provenance import provenance

FORMAT = 1
ABOUT, ROWS, ANCESTORS, LIVING = "about.json", "lives.bin", "ancestors.bin", "living.bin"
_PLAIN = "id parent sire killer died generation species offspring kills level wires"
_COPIED = (*_PLAIN.split(), *GENES, "cause")
ANCESTOR = np.dtype(
    [("id", "<i8"), ("parent", "<i8"), ("born", "<i8"), ("species", "<i8"), ("diet", "<f4"), ("radius", "<f4")]
)
CHECKPOINT = np.dtype([("tick", "<i8"), ("dead", "<i8")])  # what `LIVING` begins with
_CHECKPOINT_EVERY = 250  # ticks


@contextlib.contextmanager
def recording(sim: Simulation, folder: Path) -> Iterator[None]:
    """Those who are still alive at the end are written then, with the cause "alive"."""
    if sim.on_deaths:
        raise InputError("This world is being recorded already.")
    if (folder / ROWS).exists():
        raise InputError(f"{folder} holds a record already; choose another folder.")
    for name in (ABOUT, ANCESTORS, LIVING):
        if (folder / name).exists():
            raise InputError(f"{folder} already has a file named {name}; choose another folder.")
    about = {"format": FORMAT, **provenance(sim), "start": sim.tick, "end": None, "columns": life_type(sim).descr}
    if sim.declared:
        about |= {"causes": sim.declared.cause_names(), "lawGenes": sim.declared.names("gene")}
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / ROWS).open("xb")
    try:
        with writing(folder):
            write_bytes(json.dumps(about).encode(), folder / ABOUT)
            write_bytes(_ancestors(sim).tobytes(), folder / ANCESTORS)
        sim.on_deaths = writer = _Writer(sim, folder, file)
        try:
            yield
        finally:
            sim.on_deaths = None
            writer.finish(about)
    finally:
        with writing(folder):
            file.close()


class _Writer:
    """Now and then it writes the living aside too, so that a record which is cut off is whole up to that tick."""

    def __init__(self, sim: Simulation, folder: Path, file: BinaryIO) -> None:
        self._sim = sim
        self._folder = folder
        self._file = file
        self._first = self._written = sim.totals()["obituary_count"]
        self._type = life_type(sim)
        with writing(folder):
            self._checkpoint()

    def __call__(self) -> None:
        with writing(self._folder):
            if len(dead := self._sim.obituaries(self._written)):
                self._written += len(dead)
                self._file.write(_lives(dead, self._type).data)
            if self._sim.tick >= self._due:
                self._checkpoint()

    def finish(self, about: dict[str, object]) -> None:
        self()  # Ctrl-C may have come between some deaths and their telling
        ending = {"end": self._sim.tick, "lives": self._written - self._first + self._sim.pop}
        with writing(self._folder):
            self._file.write(self._living().data)
            self._file.flush()
            write_bytes(json.dumps(about | ending).encode(), self._folder / ABOUT)
        discard(self._folder / LIVING)

    def _checkpoint(self) -> None:
        self._due = (self._sim.tick // _CHECKPOINT_EVERY + 1) * _CHECKPOINT_EVERY
        self._file.flush()
        head = np.array((self._sim.tick, self._written - self._first), CHECKPOINT)
        write_bytes(head.tobytes() + self._living().tobytes(), self._folder / LIVING)

    def _living(self) -> Records:
        alive = self._sim.creatures()
        alive["died"] = self._sim.tick
        return _lives(alive, self._type)


def life_type(sim: Simulation) -> np.dtype[np.void]:
    own = ((part.name, "<f4") for part in sim.declared.traits)
    return np.dtype([("born", "<i8"), *((name, CREATURES.dtype[name].newbyteorder("<")) for name in _COPIED), *own])


def _lives(creatures: Records, dtype: np.dtype[np.void]) -> Records:
    lives = np.empty(len(creatures), dtype)
    for name in (dtype.names or ())[1:]:
        lives[name] = creatures[name]
    # The killed die before the tick that would have aged them.
    lives["born"] = creatures["died"] - creatures["age"] - (creatures["cause"] == Cause.PREYED)
    return lives


def _ancestors(sim: Simulation) -> Records:
    """The living and their lines of descent. Each one's `parent` is its nearest ancestor that the world remembers."""
    pedigree = sim.pedigree()
    rows = np.empty(len(pedigree), ANCESTOR)
    for name in ("id", "born", "species", "diet", "radius"):
        rows[name] = pedigree[name]
    rows["parent"] = np.where(pedigree["parent_row"] < 0, 0, pedigree["id"][pedigree["parent_row"]])
    return rows
