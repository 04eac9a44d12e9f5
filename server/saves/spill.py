"""Moving a body's arrays out of memory, into a nameless file that goes when they do."""

import mmap
import shutil
import tempfile
from typing import Any

import numpy as np

from .envelope import raw, rebuilt
from .store import data_folder

_SPARE = 2**30  # bytes, beyond three times its own size; the disk is the autosaves' first
_ALIGNMENT = 64


def spilled(body: dict[str, Any], size: int) -> dict[str, Any] | None:
    """None if the disk has no room. It is the data folder's, since a temporary folder may itself be in memory."""
    starts: list[int] = []
    try:
        (folder := data_folder()).mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < 3 * size + _SPARE:
            return None
        with tempfile.TemporaryFile(dir=folder) as file:

            def write(value: Any) -> None:
                if isinstance(value, np.ndarray):
                    starts.append(file.tell())
                    file.write(raw(value))
                    file.write(bytes(_ALIGNMENT - file.tell() % _ALIGNMENT))

            rebuilt(body, write)
            file.flush()
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:
        return None
    places = iter(starts)

    def view(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        return np.frombuffer(mapped, value.dtype, value.size, next(places)).reshape(value.shape)

    return dict(rebuilt(body, view))
