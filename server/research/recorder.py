"""Writing down every life as it ends, in memory that does not grow."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..common.errors import InputError
from ..native.arrays import Records, zeros
from ..sim.core.columns import CREATURES
from ..sim.core.constants import Cause
from ..sim.engine import Simulation
from ..sim.genes import GENES
from ..sim.records.provenance import provenance

FORMAT = 1
ABOUT, ROWS = "about.json", "lives.bin"
_COPIED = ("id", "parent", "killer", "died", "generation", "species", "offspring", "kills", "level", *GENES, "cause")
LIFE = np.dtype([("born", "<i8"), *((name, CREATURES.dtype[name].newbyteorder("<")) for name in _COPIED)])


@contextlib.contextmanager
def recording(sim: Simulation, folder: Path) -> Iterator[None]:
    """Those who are still alive at the end are written then, with the cause "alive"."""
    if sim.on_deaths:
        raise InputError("This world is being recorded already.")
    if (folder / ROWS).exists():
        raise InputError(f"{folder} holds a record already; choose another folder.")
    about = {"format": FORMAT, **provenance(sim), "start": sim.tick, "end": None, "columns": LIFE.descr}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ABOUT).write_text(json.dumps(about), "utf-8")
        file = (folder / ROWS).open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from error
    with file:
        sim.on_deaths = _Scribe(sim, file)
        try:
            yield
        finally:
            sim.on_deaths = None
            alive = sim.creatures()
            alive["died"] = sim.tick
            file.write(_lives(alive).data)
            (folder / ABOUT).write_text(json.dumps(about | {"end": sim.tick}), "utf-8")


class _Scribe:
    def __init__(self, sim: Simulation, file: BinaryIO) -> None:
        self._sim = sim
        self._file = file
        self._written = int(sim.tally["obituary_count"])

    def __call__(self) -> None:
        sim, count = self._sim, int(self._sim.tally["obituary_count"])
        statistics = sim.state.statistics
        if count > self._written:
            self._file.write(_lives(statistics.obituaries.take(np.arange(self._written, count), mode="wrap")).data)
            self._written = count
        if len(statistics.obituaries) < sim.pop:  # everyone could die in one tick
            ring = zeros(2 * sim.pop, CREATURES.dtype)
            sim.state = sim.state._replace(statistics=statistics._replace(obituaries=ring))


def _lives(creatures: Records) -> Records:
    lives = np.empty(len(creatures), LIFE)
    for name in _COPIED:
        lives[name] = creatures[name]
    # The killed die before the tick that would have aged them.
    lives["born"] = creatures["died"] - creatures["age"] - (creatures["cause"] == Cause.PREYED)
    return lives
