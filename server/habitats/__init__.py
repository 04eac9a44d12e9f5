"""The live worlds. Each is a folder here and a page in `static/`, and is imported only once someone opens it."""

import contextlib
import importlib
from typing import Any

from ..common.errors import unknown
from ..live.habitat import Builder, Kind
from ..saves import Save
from ..saves.cards import Summary
from ..saves.library import Library
from ..saves.strays import gather

HOME = "terrarium"

# By the name in its addresses: its folder, and what that calls its `Kind`.
WORLDS = {
    HOME: ("evolution", "EVOLUTION"),
    "life": ("life", "LIFE"),
    "forager": ("forager", "FORAGER"),
    "island": ("survival", "ISLAND"),
    "pen": ("pen", "PEN"),
}


def kind_of(world: str) -> Kind:
    folder, name = WORLDS[world]
    kind: Kind = getattr(importlib.import_module(f".{folder}", __name__), name)
    return kind


def world_of(kind: str) -> str:
    """The name in its addresses, from the kind in its saves."""
    world = HOME if kind == WORLDS[HOME][0] else kind
    if world not in WORLDS:
        raise unknown("kind of world", kind, WORLDS)
    return world


def listing_of(library: Library) -> dict[str, Any]:
    """With whatever lay elsewhere in the data folder brought in first."""
    if library.data.is_dir():
        gather(library, summary_of)
    listing = library.listing()
    for card in (*listing["worlds"], *listing["deleted"]):
        card["world"] = HOME if card["kind"] == WORLDS[HOME][0] else card["kind"]
    return listing


def keepsake(save: Save) -> Builder:
    """The world, only to be described and stored, which takes the code of none of its laws."""
    if (world := world_of(save.kind)) != HOME:
        return kind_of(world).opener(save)
    from ..saves.worldfile import read_parts
    from ..sim.archive.amending import dormant
    from .evolution.saving import restorer

    parts = read_parts(save, lambda note: None)
    return restorer(dormant(parts, ()) or parts, {})


def summary_of(save: Save) -> Summary:
    with contextlib.closing(keepsake(save)()) as habitat:
        return habitat.summary()
