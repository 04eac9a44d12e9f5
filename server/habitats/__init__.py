"""The live worlds. Each is a folder here and a page in `static/`, and is imported only once someone opens it."""

import importlib

from ..live.habitat import Kind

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
