"""One creature's family: its parents, its living children, and its line of mothers back to a founder."""

from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np

from ..replies import Ancestor, FamilyReport

if TYPE_CHECKING:
    from ..engine import Simulation

_MOST_CHILDREN = 60


Story: TypeAlias = list[Ancestor]  # a creature, and then its ancestors on record, the nearest first


def story(sim: "Simulation", creature: int) -> Story:
    """Of someone alive, or dead but still in the pedigree."""
    rows = sim.state.life.pedigree[: sim.tally["pedigree_rows"]]
    place = int(np.searchsorted(rows["id"], creature))
    places = [place] if place < len(rows) and rows["id"][place] == creature else []
    parent_rows = rows["parent_row"]
    while places and parent_rows[places[-1]] >= 0:
        places.append(int(parent_rows[places[-1]]))
    names = ["id", "sire", "generation", "born", "species", "diet", "radius"]
    return [cast(Ancestor, dict(zip(names, values, strict=True))) for values in rows[places][names].tolist()]


def family(sim: "Simulation", creature: int, remembered: Story | None = None) -> FamilyReport:
    people, creatures = story(sim, creature) or remembered or [], sim.creatures()
    alive = np.isin([each["id"] for each in people], creatures["id"]).tolist()
    species = sim.taxonomy.line(people[0]["species"]) if people else []
    children = creatures["id"][(creatures["parent"] == creature) | (creatures["sire"] == creature) & (creature > 0)]
    sire = people[0]["sire"] if people else 0
    return {
        "sire": sire,
        "sireAlive": bool((creatures["id"] == sire).any()),
        "ancestors": [{**each, "alive": lives} for each, lives in zip(people[1:], alive[1:], strict=True)],
        "children": children[-_MOST_CHILDREN:].tolist(),
        "childCount": len(children),
        "species": [{"id": each.id, "name": each.name, "born": each.born} for each in species],
    }
