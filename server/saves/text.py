"""The `.json` encoding: the same header and body, with each array's values written out."""

import json
import math
from io import BufferedIOBase
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from ..common.errors import InputError
from ..common.text import decoded
from .envelope import (
    MAGIC,
    NOT_A_SAVE,
    VIVARIUM,
    NotASave,
    Save,
    check_header,
    checksum,
    damaged,
    describe,
    header_of,
    is_described,
    rebuilt,
    size_of,
    too_large,
)

MAX_JSON_BYTES = 128 * 2**20
_MAX_CONTAINERS = 1_000_000  # an empty list costs twenty times its text
_BYTES_A_VALUE = 13
_MAX_VALUES = 11_000_000  # a little over what `encode` writes; a short number costs sixteen times its text
_CHUNK = 2**20
_OPENING = 4096  # bytes, which hold a header
_OTHER_FILES = {
    "terrarium-creature": "This is a creature file, not a save; release it from the terrarium's page.",
    "terrarium-recording": "This is a forager's recording, not a save; open it with Replay on the forager's page.",
}


def encode(save: Save, file: BufferedIOBase) -> None:
    counts: list[int] = []
    rebuilt(save.body, lambda value: counts.append(np.size(value)))
    refusal = InputError(f"This world is too large for JSON ({MAX_JSON_BYTES // 2**20} MiB); save it as .terrarium.")
    if sum(counts) * _BYTES_A_VALUE > MAX_JSON_BYTES:
        raise refusal
    document = header_of(save) | {"body": rebuilt(save.body, _written_out)}
    lines = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in document.items())
    if file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode()) > MAX_JSON_BYTES:
        raise refusal


def _written_out(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    numbers = value.ravel().tolist()
    if value.dtype == np.float32:
        numbers = [float(f"{number:.9g}") for number in numbers]  # nine digits pin down a float32
    return describe(value) | {"values": numbers}


def read_within_limits(file: BufferedIOBase) -> bytes:
    """The file's bytes. It is refused as soon as they show that parsing them would take too much memory."""
    chunks: list[bytes] = []
    size = containers = values = 0
    while chunk := file.read(_CHUNK):
        if not chunks and not decoded(chunk, errors="ignore").lstrip().startswith("{"):
            raise NotASave(NOT_A_SAVE)
        chunks.append(chunk)
        size += len(chunk)
        containers += chunk.count(b"[") + chunk.count(b"{")
        values += chunk.count(b",")
        if size > MAX_JSON_BYTES:
            raise too_large(MAX_JSON_BYTES)
        if containers > _MAX_CONTAINERS:
            raise InputError(f"The file is too large: the limit is {_MAX_CONTAINERS:,} JSON lists and objects.")
        if values > _MAX_VALUES:
            raise InputError(f"The file is too large: the limit is {_MAX_VALUES:,} JSON values.")
    data = b"".join(chunks)
    _check_both_ends(data)
    return data


def _check_both_ends(data: bytes) -> None:
    """What they show need not wait for all that lies between."""
    if data[-_CHUNK:].rstrip(b"\0 \t\r\n")[-1:] not in (b"}", b""):
        raise InputError("The save is cut short, or something follows its end: JSON must end with a }.")
    try:
        opening = from_json(decoded(data[:_OPENING], errors="ignore"), allow_partial=True)
    except ValueError:
        return  # `decode` will say where
    whole = dict(list(opening.items())[:-1]) if isinstance(opening, dict) else {}  # the last may be cut
    if whole.get("magic") == MAGIC and {"kind", "format", "engine"} <= whole.keys():
        check_header(whole)


def _parsed(data: bytes) -> Any:
    text = decoded(data)
    try:
        return from_json(text)
    except ValueError as error:
        problem, _, place = str(error).rpartition(" at ")
        if problem.startswith("EOF"):
            raise InputError("The save is cut short, or one of its brackets or quotes is never closed.") from None
        if problem.startswith(("recursion", "number out of range")):
            raise damaged("its JSON is nested too deeply or has a number thousands of digits long") from None
        raise damaged(f"its JSON breaks at {place.replace(' column', ', column')}") from None


def decode(data: bytes) -> Save:
    """Of what `read_within_limits` gave, which begins as an object."""
    document = _parsed(data)
    if "magic" not in document and {"version", "creatures"} <= document.keys():
        return Save(VIVARIUM, 1, document)
    if (magic := document.get("magic")) != MAGIC:
        unmarked = f'This is not a Terrarium save: it is JSON, but without "magic": "{MAGIC}".'
        raise InputError(_OTHER_FILES.get(magic, unmarked) if isinstance(magic, str) else unmarked)
    header = check_header(document)
    if not isinstance(header.get("body"), dict) or is_described(header["body"]):
        raise damaged("its body is not an object")
    body = rebuilt(header["body"], lambda node: _array(node) if is_described(node) else node)
    save = Save(header["kind"], header["engine"], body)
    if "checksum" in header and header["checksum"] != checksum(save):
        raise damaged('its checksum does not match (if you edited it on purpose, delete the "checksum" line)')
    return save


def _array(description: dict[str, Any]) -> NDArray[Any]:
    size_of(description)
    dtype, values = np.dtype(description["dtype"]), description.get("values")
    if not isinstance(values, list) or len(values) != math.prod(description["shape"]):
        raise damaged("an array is not the size that it claims")
    if not set(map(type, values)) <= ({int, float} if dtype.kind == "f" else {int}):
        raise damaged(f"an array of {dtype.name} holds something else")
    try:
        with np.errstate(over="ignore"):
            array = np.array(values, dtype).reshape(description["shape"])
    except OverflowError:
        raise damaged(f"an array holds a number out of range for {dtype.name}") from None
    if not np.isfinite(array).all():
        raise damaged("an array holds a number that is not finite")
    return array
