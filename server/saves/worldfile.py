"""The evolving world in the save envelope."""

from collections.abc import Callable
from typing import Any

from ..sim.archive import ENGINE, Parts, pack, unpack
from ..sim.archive.vivarium import convert
from . import Save
from .envelope import VIVARIUM

KIND = "evolution"
_OLDER_ENGINE = "This world was saved by an older engine: it is all here, but its future will differ."


def to_save(parts: Parts) -> Save:
    return save_of(pack(parts))


def save_of(body: dict[str, Any]) -> Save:
    return Save(KIND, ENGINE, body)


def from_save(save: Save, warn: Callable[[str], object]) -> Parts:
    if save.kind == VIVARIUM and "version" in save.body:
        return unpack(convert(save.body))
    save.expect(KIND, ENGINE)
    parts = unpack(save.body)
    if save.engine < ENGINE:
        parts.event_log.record(int(parts.state.tally["tick"][0]), "engine", _OLDER_ENGINE)
        warn(_OLDER_ENGINE)
    return parts
