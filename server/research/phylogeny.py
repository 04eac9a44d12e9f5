"""Who descends from whom, as one tree in the ALife Data Standard."""

import csv
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import writing
from ..native.arrays import Array, Records
from ..sim.core.constants import Cause
from ..sim.genes import GENES
from ..sim.records.provenance import as_columns

ROOT = 0  # no creature: the founders' common ancestor, without which most readers refuse the file as a forest


def write(
    path: Path,
    lives: Records,
    ancestors: Records,
    origin: Mapping[str, Any],
    survivors_only: bool,
    alive: str,
    sires: bool,
) -> int:
    """`ancestors` holds the descent of those who were alive when the record began. Returns the rows written."""
    ids, first = np.unique(np.concatenate([[ROOT], ancestors["id"], lives["id"]]), return_index=True)
    mothers = np.concatenate([[ROOT], ancestors["parent"], lives["parent"]])[first]
    above = np.where(np.isin(mothers, ids), np.searchsorted(ids, mothers), 0)
    life = np.full(len(ids), -1)
    life[np.searchsorted(ids, lives["id"])] = np.arange(len(lives))
    beside = above.copy()  # each one's sire, where that is on record, or else its mother again
    if sires and "sire" in (lives.dtype.names or ()):
        sired = lives[np.isin(lives["sire"], ids[1:])]
        beside[np.searchsorted(ids, sired["id"])] = np.searchsorted(ids, sired["sire"])
    tips = lives["id"][lives["cause"] == Cause.ALIVE] if survivors_only else lives["id"]
    kept = np.flatnonzero(_with_ancestors(np.isin(ids, tips) | (ids == ROOT), np.stack([above, beside], axis=1)))
    traits = [
        name
        for name in ("species", "offspring", "level", *GENES, *origin.get("lawGenes", ()))
        if name in (lives.dtype.names or ())
    ]

    def rows() -> Iterator[dict[str, object]]:
        yield {"id": ROOT, "ancestor_list": "[NONE]", "origin_time": 0, "destruction_time": 0}
        for node in kept[1:]:
            known = lives[life[node]] if life[node] >= 0 else ancestors[first[node] - 1]
            parents = ",".join(str(ids[each]) for each in dict.fromkeys((above[node], beside[node])))
            row = {"id": ids[node], "ancestor_list": f"[{parents}]", "origin_time": known["born"]}
            if life[node] >= 0:
                row["destruction_time"] = alive if known["cause"] == Cause.ALIVE else known["died"]
            yield row | {name: known[name] for name in traits if name in known.dtype.names}

    source = as_columns(origin)  # type: ignore[arg-type]
    with writing(path), path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "ancestor_list", "origin_time", "destruction_time", *traits, *source])
        writer.writeheader()
        writer.writerows(row | source for row in rows())
    return len(kept)


def _with_ancestors(kept: Array, above: Array) -> Array:
    front = np.flatnonzero(kept)
    while len(front):
        front = np.unique(above[front])
        front = front[~kept[front]]
        kept[front] = True
    return kept
