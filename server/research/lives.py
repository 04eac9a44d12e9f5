"""A record of lives, read back: its table, selection gradients and a phylogeny."""

import csv
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import InputError, unknown
from ..native.arrays import Array
from ..sim.core.constants import Cause
from ..sim.genes import GENES
from ..sim.records.provenance import as_columns
from ..sim.rules import in_guild
from .columns import Columns
from .recorder import ABOUT, FORMAT, ROWS

_CAUSES = np.array([cause.name.lower() for cause in Cause])
_CHUNK = 50_000  # rows that are turned into text at a time


class Lives(Mapping[str, Array]):
    """The folder that `World.record` wrote, as a table with a row for each life. A column is read when asked for.

    For those who outlived the record, `died` is its last tick and `cause` is "alive".
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)

    def _open(self) -> tuple[dict[str, Any], Array]:
        """A record that was cut off opens with the lives that reached the disk."""
        try:
            about = json.loads((self.folder / ABOUT).read_bytes())
            if about["format"] > FORMAT:
                raise InputError(f"{self.folder} is from a newer Terrarium; upgrade to read it.")
            dtype = np.dtype([(name, np.dtype(kind).str) for name, kind in about["columns"]])
            count = (self.folder / ROWS).stat().st_size // dtype.itemsize
            if dtype.hasobject or not {"version", "preset", "seed", "knobs", "start", "end"} <= about.keys():
                raise ValueError
            return about, np.memmap(self.folder / ROWS, dtype, "r", shape=count) if count else np.zeros(0, dtype)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{self.folder} is not a record of lives: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, ZeroDivisionError):
            raise InputError(f"{self.folder} is not a whole record of lives: its {ABOUT} is damaged.") from None

    @property
    def origin(self) -> dict[str, Any]:
        """The version, preset, seed and changed knobs, and the ticks at which the record starts and ends."""
        return {name: value for name, value in self._open()[0].items() if name not in ("format", "columns")}

    def __iter__(self) -> Iterator[str]:
        return iter(self._open()[1].dtype.names or ())

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Array:
        rows = self._open()[1]
        if name not in (rows.dtype.names or ()):
            raise KeyError(name)
        return _CAUSES.take(rows[name], mode="clip") if name == "cause" else np.array(rows[name])

    def table(self) -> Columns:
        """All of it in memory, for `pandas.DataFrame`."""
        return Columns(dict(self), self.origin)

    def gradients(self, genes: Sequence[str], born: tuple[int, int] | None = None, guild: str | None = None) -> Columns:
        """Lande and Arnold's selection gradients: relative lifetime offspring, regressed on standardised genes.

        It counts those born within `born`, by default the first half of the record, whose lives have ended.
        """
        for gene in [genes] if isinstance(genes, str) else genes:
            if gene not in GENES:
                raise unknown("gene", gene, GENES)
        if guild not in (None, "grazers", "hunters"):
            raise unknown("guild", guild, ("grazers", "hunters"))
        names, origin, births = [genes] if isinstance(genes, str) else list(genes), self.origin, self["born"]
        first, last = born or (origin["start"] + 1, (origin["start"] + self["died"].max(initial=0)) // 2)
        cohort = (first <= births) & (births <= last) & (in_guild(self["diet"], guild) if guild else True)
        chosen = cohort & (self._open()[1]["cause"] != Cause.ALIVE)
        fitness, traits = self["offspring"][chosen], [self[name][chosen].astype(float) for name in names]
        if len(fitness) < len(names) + 10 or not fitness.any():
            raise InputError(f"Too few of those born from tick {first} to {last} lived out a life and bred.")
        for name, trait in zip(names, traits, strict=True):
            if not trait.std():
                raise InputError(f"The gene {name} does not vary among them, so nothing can select it.")

        design = np.column_stack([np.ones(len(fitness)), *((trait - trait.mean()) / trait.std() for trait in traits)])
        inverse = np.linalg.pinv(design.T @ design)
        slopes = inverse @ design.T @ (fitness / fitness.mean())
        scores = design * (fitness / fitness.mean() - design @ slopes)[:, None]
        errors = np.sqrt(np.diag(inverse @ scores.T @ scores @ inverse))  # White's, as offspring are far from normal
        columns = {"gene": np.array(names), "gradient": slopes[1:], "error": errors[1:]}
        counts = {"lives": chosen.sum(), "unfinished": (cohort & ~chosen).sum()}
        return Columns(columns | {name: np.full(len(names), count) for name, count in counts.items()}, origin)

    def write_phylogeny(self, path: str | os.PathLike[str], *, survivors_only: bool = True) -> int:
        """A CSV file in the ALife Data Standard, of the survivors' descent or of everyone. Returns its rows."""
        about, rows = self._open()
        order = np.argsort(rows["id"])
        ids, parents, alive = rows["id"][order], rows["parent"][order], rows["cause"][order] == Cause.ALIVE
        above = np.searchsorted(ids, parents)
        rooted = np.append(ids, -1)[above] != parents
        kept = alive.copy() if survivors_only else np.ones(len(ids), bool)
        front = np.flatnonzero(kept)
        while len(front):
            front = np.unique(above[front[~rooted[front]]])
            front = front[~kept[front]]
            kept[front] = True

        extras, origin = ("species", "offspring", "level", *GENES), as_columns(about)  # type: ignore[arg-type]
        try:
            with Path(path).open("w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file)
                writer.writerow(["id", "ancestor_list", "origin_time", "destruction_time", *extras, *origin])
                for part in np.array_split(np.flatnonzero(kept), kept.sum() // _CHUNK + 1):
                    for life, is_root in zip(rows[order[part]], rooted[part], strict=True):
                        ancestors = "[NONE]" if is_root else f"[{life['parent']}]"
                        times = life["born"], "inf" if life["cause"] == Cause.ALIVE else life["died"]
                        writer.writerow([life["id"], ancestors, *times, *(life[n] for n in extras), *origin.values()])
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        return int(kept.sum())
