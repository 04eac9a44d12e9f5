"""A pen, with its history, in the save envelope."""

import itertools
import zlib
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from ...common.errors import InputError, first_problem
from ...saves import Save
from ...saves.envelope import damaged
from .decision import MAX_LINE, Edits, parse_decision
from .edits import Edit
from .history import KEPT, History
from .world import ENGINE, BrainName, Model, Pen

KIND = "pen"


class Parts(NamedTuple):
    pen: Pen
    brain: BrainName
    edits: list[Edit]  # since the last step
    history: History


class _Body(Model):
    pen: Pen
    brain: BrainName
    edits: Edits
    history: Any
    sizes: Any


def to_save(parts: Parts) -> Save:
    pieces = [piece for entry in parts.history.entries for piece in (entry.line, entry.pen)]
    body = _Body(pen=parts.pen, brain=parts.brain, edits=parts.edits, history=None, sizes=None)
    arrays = {
        "history": np.frombuffer(b"".join(pieces), np.uint8),
        "sizes": np.array([len(piece) for piece in pieces], np.int32).reshape(-1, 2),
    }
    return Save(KIND, ENGINE, body.model_dump(by_alias=True) | arrays)


def from_save(save: Save) -> Parts:
    body = save.read_as(_Body, KIND, ENGINE)
    try:
        history = _history(_pieces(body.history, body.sizes), body.pen.step)
    except ValidationError as error:
        raise damaged(first_problem(error)) from None
    return Parts(body.pen, body.brain, body.edits, history)


def _pieces(data: object, sizes: object) -> list[bytes]:
    if not isinstance(data, np.ndarray) or data.dtype != np.uint8 or data.ndim != 1:
        raise damaged("its history is not an array of bytes")
    if not isinstance(sizes, np.ndarray) or sizes.dtype != np.int32 or sizes.shape[1:] != (2,) or len(sizes) > KEPT:
        raise damaged(f"its sizes are not up to {KEPT:,} pairs of whole numbers")
    if ((sizes < 1) | (sizes > MAX_LINE)).any() or sizes.sum(dtype=np.int64) != len(data):
        raise damaged("its sizes do not add up to its history")
    ends = itertools.accumulate(sizes.ravel().tolist(), initial=0)
    return [data[start:end].tobytes() for start, end in itertools.pairwise(ends)]


def _history(pieces: list[bytes], end: int) -> History:
    history = History()
    for step, line, pen in zip(range(end - len(pieces) // 2, end), pieces[::2], pieces[1::2], strict=True):
        try:
            decision = parse_decision(_unpacked(line))
            if not decision.step == Pen.model_validate_json(_unpacked(pen)).step == step:
                raise InputError("is out of order")
        except InputError as error:
            raise damaged(f"the record of step {step:,} {error}") from None
        history.restore(decision, line, pen)
    return history


def _unpacked(piece: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(piece, MAX_LINE)
    except zlib.error:
        raise InputError("does not decompress") from None
    if not unpacker.eof or unpacker.unused_data:
        raise InputError("is not the size that it claims")
    return data
