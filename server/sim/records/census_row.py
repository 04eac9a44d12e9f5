"""A snapshot as a row of a table."""

from typing import Any


def flattened(snapshot: dict[str, Any]) -> dict[str, Any]:
    """A list becomes a column for each item: `dietHist0` and so on."""
    flat: dict[str, Any] = {}
    for name in _released_order(snapshot):
        value = snapshot[name]
        flat |= {f"{name}{k}": item for k, item in enumerate(value)} if isinstance(value, list) else {name: value}
    return flat


def _released_order(snapshot: dict[str, Any]) -> list[str]:
    """The histogram has always followed the hash, and newer fields must not move it."""
    names = [name for name in snapshot if name != "dietHist"]
    if "dietHist" in snapshot:
        names.insert(names.index("hash") + 1 if "hash" in names else len(names), "dietHist")
    return names
