"""The evolving world in the save envelope."""

from collections.abc import Callable, Sequence
from typing import Any

from ..sim.archive import ENGINE, Parts, pack, unpack
from ..sim.archive.amending import with_laws
from ..sim.archive.vivarium import convert
from ..sim.custom.law import Law
from . import Save
from .envelope import VIVARIUM

KIND = "evolution"
_OLDER_ENGINE = "This world was saved by an older engine: it is all here, but its future will differ."


def to_save(parts: Parts) -> Save:
    return save_of(pack(parts))


def save_of(body: dict[str, Any]) -> Save:
    return Save(KIND, ENGINE, body)


def from_save(save: Save, warn: Callable[[str], object], laws: Sequence[Law] = (), adding: bool = True) -> Parts:
    """It must be given every law that it names. With `adding`, any others come into force."""
    return with_laws(read_parts(save, warn), laws, warn, adding)


def read_parts(save: Save, warn: Callable[[str], object]) -> Parts:
    """Without the code of any law."""
    if save.kind == VIVARIUM and "version" in save.body:
        return unpack(convert(save.body))
    save.expect(KIND, ENGINE)
    parts = unpack(save.body)
    if save.engine < ENGINE:
        parts.event_log.record(parts.tick, "engine", _OLDER_ENGINE)
        warn(_OLDER_ENGINE)
    return parts
