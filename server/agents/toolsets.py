"""The sets of tools that a client may ask for. Importing this loads none of them."""

from ..common.errors import unknown

TOOLSETS = ("terrarium", "game", "life", "library")


def chosen_toolsets(text: str | None) -> tuple[str, ...]:
    """From names with commas between them. With none, all."""
    names = [name.strip() for name in text.split(",")] if text else TOOLSETS
    for name in names:
        if name not in TOOLSETS:
            raise unknown("set of tools", name, TOOLSETS)
    return tuple(name for name in TOOLSETS if name in names)
