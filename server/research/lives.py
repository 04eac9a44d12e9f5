"""A record of lives, read back."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import InputError
from ..native.arrays import Array, Records
from ..sim.core.constants import Cause
from . import phylogeny, selection
from .columns import Columns
from .recorder import ABOUT, ANCESTOR, ANCESTORS, CHECKPOINT, FORMAT, LIVING, ROWS

_CAUSES = np.array([cause.name.lower() for cause in Cause])


class _Record(NamedTuple):
    origin: dict[str, Any]
    parts: list[Records]  # the rows, in order
    whole: bool  # whether it has everyone who lived from its start to its end


class Lives(Mapping[str, Array]):
    """The folder that `World.record` wrote, as a table with a row for each life. A column is read when asked for.

    For those who outlived the record, `died` is its last tick and `cause` is "alive".
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)

    def _open(self) -> _Record:
        """A record that was cut off ends at its last checkpoint or, with none, has the lives that reached the disk."""
        try:
            about = json.loads((self.folder / ABOUT).read_bytes())
            if about["format"] > FORMAT:
                raise InputError(f"{self.folder} is from a newer Terrarium; upgrade to read it.")
            dtype = np.dtype([(name, np.dtype(kind).str) for name, kind in about["columns"]])
            if dtype.hasobject or not {"version", "preset", "seed", "knobs", "start", "end"} <= about.keys():
                raise ValueError
            origin = {name: value for name, value in about.items() if name not in ("format", "columns", "lives")}
            count, rest = divmod((self.folder / ROWS).stat().st_size, dtype.itemsize)
            rows = np.memmap(self.folder / ROWS, dtype, "r", shape=count) if count else np.zeros(0, dtype)
            if about["end"] is None and (self.folder / LIVING).exists():
                data = (self.folder / LIVING).read_bytes()
                tick, dead = np.frombuffer(data, CHECKPOINT, 1)[0].item()
                living = np.frombuffer(data, dtype, offset=CHECKPOINT.itemsize)
                return _Record(origin | {"end": tick}, [rows[:dead], living], count >= dead)
            return _Record(origin, [rows], about["end"] is not None and not rest and count == about.get("lives", count))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{self.folder} is not a record of lives: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, ZeroDivisionError):
            raise InputError(f"{self.folder} is not a whole record of lives: it is damaged.") from None

    @property
    def origin(self) -> dict[str, Any]:
        """The version, preset, seed and changed knobs, and the ticks at which the record starts and ends."""
        return self._open().origin

    def __iter__(self) -> Iterator[str]:
        return iter(self._open().parts[0].dtype.names or ())

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Array:
        if name not in list(self):
            raise KeyError(name)
        origin, parts, _ = self._open()
        column = np.concatenate([np.asarray(part[name]) for part in parts])
        return np.array(origin.get("causes", _CAUSES)).take(column, mode="clip") if name == "cause" else column

    def table(self) -> Columns:
        """All of it in memory, for `pandas.DataFrame`."""
        return Columns(dict(self), self.origin)

    def gradients(self, genes: Sequence[str], born: tuple[int, int] | None = None, guild: str | None = None) -> Columns:
        """Lande and Arnold's selection gradients: relative lifetime offspring, regressed on standardised genes.

        It counts everyone born within `born`, and refuses unless the record follows all of them from birth to death.
        By default that is everyone born so early that even the longest life on record would have ended.
        """
        if not self._open().whole:
            raise InputError(f"{self.folder} was cut off and lacks its longest lives, which would bias a gradient.")
        return selection.gradients(self, self.origin, genes, born, guild)

    def write_phylogeny(
        self, path: str | os.PathLike[str], *, survivors_only: bool = True, alive: str = "none", sires: bool = True
    ) -> int:
        """One tree in the ALife Data Standard's CSV, of the survivors' descent or of everyone. Returns its rows.

        `alive` is the `destruction_time` of the living. The standard's own tools want "none", and phylotrackpy "inf".
        Without `sires` it has only mothers, and so is a tree even where children have two parents.
        """
        origin, parts, whole = self._open()
        if survivors_only and not whole:
            raise InputError(f"{self.folder} was cut off before its survivors; survivors_only=False writes the rest.")
        earlier = self.folder / ANCESTORS
        ancestors = np.fromfile(earlier, ANCESTOR) if earlier.exists() else np.zeros(0, ANCESTOR)
        lives = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return phylogeny.write(Path(path), lives, ancestors, origin, survivors_only, alive, sires)
