"""A snapshot as a row of a table."""

from typing import Any


def flattened(snapshot: dict[str, Any]) -> dict[str, Any]:
    """A list becomes a column for each item: `dietHist0` and so on."""
    flat: dict[str, Any] = {}
    for name, value in snapshot.items():
        flat |= {f"{name}{k}": item for k, item in enumerate(value)} if isinstance(value, list) else {name: value}
    return flat
