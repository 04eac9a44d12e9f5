"""The `.terrarium` encoding, inside its gzip: msgpack values for the header, the body, then each array in pieces.

Pieces let a large world stream to and from disk with no second copy in memory.
"""

from io import BufferedIOBase
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from ..common.errors import InputError
from .envelope import (
    CUT_SHORT,
    MAX_BYTES,
    MAX_LIST,
    NOT_A_SAVE,
    Save,
    check_header,
    checksum,
    damaged,
    describe,
    header_of,
    is_described,
    raw,
    rebuilt,
    size_of,
    too_large,
)

PIECE = 2**20
MAX_OUTLINE = 4 * 2**20  # the body without its arrays
_READ = 2**16


def encode(save: Save, file: BufferedIOBase) -> None:
    arrays = []

    def set_aside(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        arrays.append(raw(value))
        return describe(value)

    file.write(msgpack.packb(header_of(save)) + msgpack.packb(rebuilt(save.body, set_aside)))
    for data in arrays:
        for start in range(0, len(data), PIECE):
            file.write(msgpack.packb(data[start : start + PIECE]))


def decode(file: BufferedIOBase) -> Save:
    values = _Values(file)
    header = check_header(values.take(_READ, InputError(NOT_A_SAVE)))
    outline = values.take(MAX_OUTLINE, damaged("its body cannot be read"))
    if not isinstance(outline, dict) or is_described(outline):
        raise damaged("its body is not a map")

    sizes: list[int] = []
    rebuilt(outline, lambda node: sizes.append(size_of(node) if is_described(node) else 0))
    if sum(sizes) > MAX_BYTES:
        raise too_large()
    body = rebuilt(outline, lambda node: _array(node, values) if is_described(node) else node)
    save = Save(header["kind"], header["engine"], body)
    if not values.at_end():
        raise damaged("something follows its end")
    if header.get("checksum") != checksum(save):
        raise damaged("its checksum does not match")
    return save


def _array(description: dict[str, Any], values: "_Values") -> NDArray[Any]:
    array = np.empty(description["shape"], description["dtype"])
    data = raw(array)
    for start in range(0, len(data), PIECE):
        refusal = damaged("an array is not the size that it claims")
        piece = values.take(PIECE + _READ, refusal)
        if not isinstance(piece, bytes) or len(piece) != min(PIECE, len(data) - start):
            raise refusal
        data[start : start + PIECE] = piece
    return array


class _Values:
    """The msgpack values of a stream, each within a budget of bytes."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file
        self._unpacker = msgpack.Unpacker(max_buffer_size=MAX_OUTLINE + 2 * _READ, max_array_len=MAX_LIST)
        self._fed = 0

    def take(self, budget: int, refusal: InputError) -> Any:
        limit = self._fed + budget
        while self._fed <= limit:
            try:
                return self._unpacker.unpack()
            except msgpack.OutOfData:
                pass
            except (ValueError, msgpack.UnpackException):
                break
            if not (data := self._file.read(_READ)):
                raise InputError(CUT_SHORT)
            self._unpacker.feed(data)
            self._fed += len(data)
        raise refusal

    def at_end(self) -> bool:
        return self._unpacker.tell() == self._fed and not self._file.read(1)
