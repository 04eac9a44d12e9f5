"""A snapshot as a row of a table."""

from typing import Any


def flattened(snapshot: dict[str, Any]) -> dict[str, Any]:
    """A list becomes a column for each item: `dietHist0` and so on."""
    row = {name: value for name, value in snapshot.items() if not isinstance(value, list)}
    for name, items in snapshot.items():
        if isinstance(items, list):
            row |= {f"{name}{number}": item for number, item in enumerate(items)}
    return row
