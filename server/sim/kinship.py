"""One creature's family: its parent, its living children, and its line of descent back to a founder."""

from typing import TYPE_CHECKING, cast

import numpy as np

from .replies import Ancestor, FamilyReport

if TYPE_CHECKING:
    from .engine import Simulation

_MOST_CHILDREN = 60


def family(sim: "Simulation", creature: int) -> FamilyReport:
    """Of someone alive, or dead but still in the pedigree."""
    rows, creatures = sim.state.life.pedigree[: sim.tally["pedigree_rows"]], sim.creatures()
    place = int(np.searchsorted(rows["id"], creature))
    places = [place] if place < len(rows) and rows["id"][place] == creature else []
    parent_rows = rows["parent_row"]
    while places and parent_rows[places[-1]] >= 0:
        places.append(int(parent_rows[places[-1]]))

    line = rows[places]
    columns = {name: line[name].tolist() for name in ("id", "generation", "born", "species", "diet", "radius")}
    columns["alive"] = np.isin(line["id"], creatures["id"]).tolist()
    people = [cast(Ancestor, dict(zip(columns, values, strict=True))) for values in zip(*columns.values(), strict=True)]
    species = sim.taxonomy.line(people[0]["species"]) if people else []
    children = creatures["id"][creatures["parent"] == creature]
    return {
        "ancestors": people[1:],
        "children": children[-_MOST_CHILDREN:].tolist(),
        "childCount": len(children),
        "species": [{"id": each.id, "name": each.name, "born": each.born} for each in species],
    }
