"""What both encodings share: the header, the checksum, and how arrays stand in a body."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from ..common.errors import InputError, brief, first_problem

Body = TypeVar("Body", bound=BaseModel)

MAGIC = "terrarium"
FORMAT = 1
VIVARIUM = "vivarium"  # the kind given to that program's saves, which have no envelope
MAX_BYTES = 2 * 2**30  # of a file, and of what it unpacks to
MAX_DEPTH = 12
MAX_LIST = 2**16  # values in a list that is not an array
DTYPES = ("f4", "f8", "u1", "i1", "i2", "i4", "i8")

NOT_A_SAVE = "This is not a Terrarium save: it begins like neither a .terrarium file nor a JSON object."
CUT_SHORT = "The save is cut short: its end is missing."


class NotASave(InputError):
    """It may be another sort of file, and whole."""


@dataclass(frozen=True)
class Save:
    kind: str
    engine: int
    body: dict[str, Any]  # dicts, lists, strings, numbers and numpy arrays

    def expect(self, kind: str, engine: int) -> None:
        if self.kind != kind:
            raise InputError(f"This save holds a world of kind {brief(self.kind)}, not {kind!r}.")
        if self.engine > engine:
            raise InputError(f"This save is from a newer Terrarium (engine {brief(self.engine)}); upgrade to open it.")

    def read_as(self, model: type[Body], kind: str, engine: int) -> Body:
        self.expect(kind, engine)
        try:
            return model.model_validate(self.body)
        except ValidationError as error:
            raise damaged(first_problem(error)) from None


def header_of(save: Save) -> dict[str, Any]:
    return {"magic": MAGIC, "kind": save.kind, "format": FORMAT, "engine": save.engine, "checksum": checksum(save)}


def check_header(header: object) -> dict[str, Any]:
    if not isinstance(header, dict) or header.get("magic") != MAGIC:
        raise InputError(NOT_A_SAVE)
    if type(header.get("format")) is int and header["format"] > FORMAT:
        raise InputError(f"This save is from a newer Terrarium (format {brief(header['format'])}); upgrade to open it.")
    for name in ("format", "engine"):
        if type(header.get(name)) is not int or header[name] < 1:
            raise damaged(f"its {name} version is {brief(header.get(name))}")
    if not isinstance(header.get("kind"), str):
        raise damaged("it does not say what kind of world it holds")
    return header


def damaged(reason: str) -> InputError:
    return InputError(f"The save is damaged: {reason}.")


def too_large(limit: int = MAX_BYTES) -> InputError:
    return InputError(f"The save is too large: the limit is {limit // 2**20:,} MiB, packed or unpacked.")


def describe(array: NDArray[Any]) -> dict[str, Any]:
    return {"dtype": array.dtype.str[1:], "shape": list(array.shape)}


def is_described(node: object) -> bool:
    return isinstance(node, dict) and "dtype" in node and "shape" in node


def size_of(description: dict[str, Any]) -> int:
    """The bytes of a described array, once the description proves sound."""
    dtype, shape = description["dtype"], description["shape"]
    sound = isinstance(shape, list) and 1 <= len(shape) <= 3 and all(type(side) is int and side >= 0 for side in shape)
    if not sound or not isinstance(dtype, str) or dtype not in DTYPES:
        raise damaged(f"an array claims type {brief(dtype)} and shape {brief(shape)}")
    if math.prod(max(side, 1) for side in shape) > MAX_BYTES:
        raise too_large()
    return int(math.prod(shape)) * np.dtype(dtype).itemsize


def rebuilt(node: Any, change: Callable[[Any], Any], depth: int = 0) -> Any:
    """A copy of a body, with `change` applied to each array, array description and plain value in turn."""
    if depth > MAX_DEPTH:
        raise damaged("it is nested too deeply")
    if isinstance(node, dict) and not is_described(node):
        return {key: rebuilt(value, change, depth + 1) for key, value in node.items()}
    if isinstance(node, list):
        if len(node) > MAX_LIST:
            raise damaged(f"it holds a list of {len(node):,} values, and the limit is {MAX_LIST:,}")
        return [rebuilt(value, change, depth + 1) for value in node]
    return change(node)


def array_bytes(save: Save) -> int:
    sizes: list[int] = []
    rebuilt(save.body, lambda value: sizes.append(value.nbytes if isinstance(value, np.ndarray) else 0))
    return sum(sizes)


def raw(array: NDArray[Any]) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def checksum(save: Save) -> str:
    """Over the content rather than the bytes, so that a JSON save survives being reformatted."""

    def canonical(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return [describe(value), _sha256([raw(value)])]
        return int(value) if isinstance(value, float) and value.is_integer() else value

    try:
        text = json.dumps([save.kind, save.engine, rebuilt(save.body, canonical)], sort_keys=True)
    except TypeError:
        raise damaged("it holds a value of an unknown type") from None
    return _sha256([text.encode()])


def _sha256(parts: Iterable[bytes | memoryview]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
