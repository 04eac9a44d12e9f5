"""Reading a save by its content, and writing one whole or not at all."""

import contextlib
import gzip
import hashlib
import os
import secrets
import zlib
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from . import binary, text
from .envelope import CUT_SHORT, MAX_BYTES, Save, array_bytes, damaged, too_large

_GZIP = b"\x1f\x8b"
_MSGPACK_MAPS = range(0x80, 0x90)
_WORTH_PACKING = 16 * 2**20  # bytes of arrays; more would take over half a second


def read(path: str | os.PathLike[str]) -> Save:
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_stream(file)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_stream(file: BufferedIOBase, from_json: Callable[[bytes], Save] = text.decode) -> Save:
    if file.seek(0, os.SEEK_END) > MAX_BYTES:
        raise too_large()
    try:
        if _opening(file).startswith(_GZIP):
            file = gzip.GzipFile(fileobj=file, mode="rb")
        opening = _opening(file)
        if not opening:
            raise InputError("The file is empty.")
        if opening[0] in _MSGPACK_MAPS:
            return binary.decode(file)
        return from_json(text.read_within_limits(file))
    except EOFError:
        raise InputError(CUT_SHORT) from None
    except (gzip.BadGzipFile, zlib.error):
        raise damaged("it does not decompress") from None


def _opening(file: BufferedIOBase) -> bytes:
    file.seek(0)
    opening = file.read(len(_GZIP))
    file.seek(0)
    return opening


def write(save: Save, path: str | os.PathLike[str]) -> None:
    """As JSON if the name ends in `.json`."""
    encode = text.encode if Path(path).suffix.lower() == ".json" else write_stream
    write_atomically(path, lambda file: encode(save, file))


def write_stream(save: Save, file: BufferedIOBase) -> None:
    # Weights are close to noise, so a harder squeeze would buy nothing, and a large world is better saved soon.
    level = 1 if array_bytes(save) < _WORTH_PACKING else 0
    with gzip.GzipFile(filename="", fileobj=file, mode="wb", compresslevel=level, mtime=0) as packed:
        binary.encode(save, packed)


def digest(save: Save) -> bytes:
    """Of all that it holds, which is more than decides its future: names and records too."""
    sink = _Hashing()
    binary.encode(save, sink)
    return sink.hash.digest()


class _Hashing(BufferedIOBase):
    def __init__(self) -> None:
        self.hash = hashlib.sha256()

    def write(self, data: Any) -> int:
        self.hash.update(data)
        return len(data)


def write_atomically(path: str | os.PathLike[str], fill: Callable[[BufferedIOBase], object]) -> None:
    """Whatever goes wrong, even a power cut, the path holds the old file or the whole new one."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():  # a device or pipe must be written to, never replaced
        with target.open("wb") as file:
            fill(file)
        return
    target = target.resolve()
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            fill(file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
        sync_folder(target.parent)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_bytes(data: bytes, path: Path) -> None:
    write_atomically(path, lambda file: file.write(data))


def discard(path: Path) -> None:
    """Windows deletes no file that is open, as in a backup program. It is then left for the next time."""
    with contextlib.suppress(FileNotFoundError, PermissionError):
        path.unlink()


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and does not need to."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
