"""`terrarium worlds`."""

import json
from datetime import datetime

from .options import Json


def worlds(as_json: Json = False) -> None:
    """List the library: every world that was left, and every checkpoint."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from ..habitats import listing_of
    from ..saves.library import WORLD, Library
    from ..saves.store import data_folder

    library = Library(data_folder())
    listing = listing_of(library)
    if as_json:
        print(json.dumps(listing))
        return
    if not listing["worlds"]:
        print("The library is empty. A world goes there when another takes its place.")
        return
    table = Table("id", "world", "name", "tick", "alive", "last open", "why it is here", box=None, pad_edge=False)
    for card in listing["worlds"]:
        opened = f"{datetime.fromisoformat(card['lastOpen']).astimezone():%Y-%m-%d %H:%M}"
        name = card["name"] + " (pinned)" * card["pinned"]
        cells = card["id"], card["world"], name, f"{card['tick']:,}", f"{card['population']:,}", opened, card["reason"]
        table.add_row(*map(Text, cells))
    Console(width=200).print(table)
    print(f"{listing['bytes'] / 2**20:,.1f} of {listing['budget'] // 2**20:,} MiB.", end=" ")
    print(f"Each is a save file: {library.folder / 'ID' / WORLD}")
