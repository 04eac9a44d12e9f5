"""A wired brain, as Python reads and writes it: a row of `MOST_WIRES` records, by rising target, and then zeros.

A source below `FIRST_NEURON` is a sense. A mirrored pair is one record, whose `twin` counts `sign` times its weight.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...common.errors import InputError, unknown
from ...native.arrays import Array, Records, record
from ..core.constants import MOST_WIRES
from ..laws.wiring import MUSCLE_GAIN
from ..replies import WireRow
from .layout import CHANNELS, EYES, MOST_MUSCLES, SECTOR_NAMES, SENSES, Brain

FIRST_NEURON = 64
SOURCES = FIRST_NEURON + 64 + MOST_MUSCLES
SERIAL_BITS = 24  # an origin is the tick at which a wire arose, shifted left by this, plus a serial number
WIRE = record(u1="source twin target", i1="sign", f4="weight", i8="origin")
MIRROR = record(u1="twin", i1="sign")  # of each source: what a mirror shows in its place, and with which sign
STORED = {"source": "u1", "target": "u1", "mirrored": "u1", "weight": "f4", "origin": "i8"}
_BATCH = 2000  # brains


def mirrors_of(brain: Brain) -> Records:
    """Senses pair up by the words "left" and "right" in their names."""
    mirrors = np.zeros(SOURCES, MIRROR)
    mirrors["twin"], mirrors["sign"] = np.arange(SOURCES), 1
    eyes = [f"{channel} {sector}" for sector in SECTOR_NAMES for channel in range(CHANNELS)]
    names = [*eyes, *map(str, range(EYES, SENSES)), *brain.added_senses]
    for source, name in enumerate(names):
        other = re.sub(r"\b(left|right)\b", lambda side: "right" if side[0] == "left" else "left", name)
        mirrors["twin"][source] = names.index(other) if other in names else source
    mirrors["sign"][FIRST_NEURON + 1 : FIRST_NEURON + brain.hidden : 2] = -1
    mirrors["sign"][FIRST_NEURON + brain.hidden] = -1  # the turn
    return mirrors


def neuron_names(brain: Brain) -> list[str]:
    return [*(f"neuron {number}" for number in range(brain.hidden)), *brain.muscle_names]


def source_names(brain: Brain, senses: list[str]) -> dict[int, str]:
    return dict(enumerate(senses)) | dict(enumerate(neuron_names(brain), FIRST_NEURON))


def file_names(brain: Brain) -> dict[int, str]:
    """The sources as a creature file names them, under any rules."""
    return source_names(brain, brain.sense_names({"senses.interest": 1}))


def described(wires: Records, brain: Brain, sources: Mapping[int, str]) -> list[WireRow]:
    targets = neuron_names(brain)
    return [
        {"source": sources[source], "target": targets[target], "weight": float(f"{weight:.9g}"), "mirrored": sign != 0}
        for source, _, target, sign, weight, _ in wires[wires["weight"] != 0].tolist()
    ]


def from_described(rows: Sequence[WireRow], brain: Brain) -> Records:
    """One brain. A wire with no weight is none."""
    rows = [row for row in rows if np.float32(row["weight"])]
    sources = {name: number for number, name in file_names(brain).items()}
    targets = {name: number for number, name in enumerate(neuron_names(brain))}
    for row in rows:
        if row["source"] not in sources:
            raise unknown("sense or neuron", row["source"], sources)
        if row["target"] not in targets:
            raise unknown("muscle or neuron", row["target"], targets)
    cells = [(sources[row["source"]], targets[row["target"]], row["mirrored"], row["weight"], 0) for row in rows]
    table = np.array(cells, list(STORED.items()))
    return unflattened({name: table[name] for name in STORED} | {"count": np.array([len(rows)])}, brain)[0]


def in_batches(brains: Records, rows: Array) -> Iterator[Records]:
    """Copies of these rows, a few at a time, since most of a row is empty. There is at least one batch."""
    return (brains[rows[first : first + _BATCH]] for first in range(0, max(len(rows), 1), _BATCH))


def flattened(brains: Records, rows: Array | None = None) -> dict[str, Array]:
    """Rows of wires as a save holds them: each brain's count, and then all their wires end to end."""
    parts: dict[str, list[Array]] = {name: [] for name in ("count", *STORED)}
    for batch in in_batches(brains, np.arange(len(brains)) if rows is None else rows):
        used = batch["weight"] != 0
        wires = batch[used]
        parts["count"].append(used.sum(axis=1).astype("u1"))
        for name, kind in STORED.items():
            parts[name].append((wires["sign"] != 0 if name == "mirrored" else wires[name]).astype(kind))
    return {name: np.concatenate(parts.pop(name)) for name in list(parts)}


def unflattened(stored: Mapping[str, Any], brain: Brain, out: Records | None = None) -> Records:
    """Its arrays have the right types and lengths. Raises `InputError` with a clause if they make no brains."""
    brains, start = np.empty((len(stored["count"]), MOST_WIRES), WIRE) if out is None else out, 0
    for first in range(0, len(brains), _BATCH):
        counts = stored["count"][first : first + _BATCH]
        end = start + int(counts.sum())
        brains[first : first + _BATCH] = _rows_of(counts, {name: stored[name][start:end] for name in STORED}, brain)
        start = end
    return brains


def _rows_of(counts: Array, stored: Mapping[str, Array], brain: Brain) -> Records:
    source, target = stored["source"], stored["target"]
    is_known = (source < brain.senses) | ((source >= FIRST_NEURON) & (source < FIRST_NEURON + brain.memory))
    if not (is_known.all() and (target < brain.memory).all() and stored["weight"].all()):
        raise InputError("a wire has no weight, or leads from or to something that its brain lacks")
    mirrors, wires = mirrors_of(brain), np.zeros(len(source), WIRE)
    for name in ("source", "target", "weight", "origin"):
        wires[name] = stored[name]
    paired = (stored["mirrored"] > 0) & (mirrors["twin"][source] != source)
    wires["twin"] = np.where(paired, mirrors["twin"][source], source)
    wires["sign"] = paired * mirrors["sign"][FIRST_NEURON + target.astype(int)]
    owners = np.repeat(np.arange(len(counts)), counts)
    brains = np.zeros((len(counts), MOST_WIRES), WIRE)
    brains[np.arange(MOST_WIRES) < counts[:, None]] = wires[np.lexsort((target, owners))]
    return brains


def refitted(brains: Records, old: Brain, new: Brain) -> Records:
    """The same brains in another shape. A wire of a sense or muscle that it lacks is dropped."""
    before, after = (source_names(each, [*map(str, range(SENSES)), *each.added_senses]) for each in (old, new))
    numbers, moved = {name: number for number, name in after.items()}, np.full(SOURCES, -1)
    moved[list(before)] = [numbers.get(name, -1) for name in before.values()]
    stored = flattened(brains)
    source, target = moved[stored["source"]], moved[stored["target"].astype(int) + FIRST_NEURON] - FIRST_NEURON
    kept, owners = (source >= 0) & (target >= 0), np.repeat(np.arange(len(brains)), stored["count"])
    stored |= {"source": source.astype("u1"), "target": target.astype("u1")}
    counts = np.bincount(owners[kept], minlength=len(brains))
    return unflattened({name: stored[name][kept] for name in STORED} | {"count": counts}, new)


def as_dense(wires: Records, brain: Brain) -> tuple[Brain, Array]:
    """One brain as weights that think alike, with a hidden neuron for each inner one and for each muscle."""
    dense = brain._replace(hidden=brain.memory, wired=False)
    weights, inputs = np.zeros(dense.weights, "f4"), np.zeros((SOURCES, dense.hidden), "f4")
    np.add.at(inputs, (wires["source"], wires["target"]), wires["weight"])
    np.add.at(inputs, (wires["twin"], wires["target"]), wires["weight"] * wires["sign"])
    matrices = dense.matrices(weights)
    matrices.input_weights[:] = inputs[: brain.senses]
    matrices.recurrent_weights[:] = inputs[FIRST_NEURON : FIRST_NEURON + dense.hidden]
    matrices.output_weights[brain.hidden :] = MUSCLE_GAIN * np.eye(brain.muscles)
    return dense, weights
