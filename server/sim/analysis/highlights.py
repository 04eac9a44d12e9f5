"""What is worth a person's attention: in the time that they were away, in the records, and right now."""

from typing import TYPE_CHECKING

import numpy as np

from ..core.constants import HUNTER_ABOVE, LEVEL_CUTS
from ..records.statistics import RECORDS
from ..records.taxonomy import Species
from ..replies import Highlight, RecordRow, Spectacle
from .descriptions import describe

if TYPE_CHECKING:
    from ..engine import Simulation

MOST = 5
_WEIGHTS: dict[str, float] = {
    "extinction": 100,
    "hunters": 50,
    "no-hunters": 50,
    "genesis": 20,
    "habit": 15,
    "hand": 6,
    "rule": 8,
}


def since(sim: "Simulation", tick: int) -> list[Highlight]:
    """The few things after this tick that mattered most, in order of time."""
    taxonomy = sim.taxonomy
    hunters = [each for each in taxonomy.species.values() if each.diet > HUNTER_ABOVE]
    found: list[tuple[float, Highlight]] = []
    latest = {each.kind: each for each in sim.event_log.events if each.kind in _WEIGHTS and each.tick > tick}
    for event in sorted(latest.values(), key=lambda each: each.number):
        nearest = min(hunters, key=lambda each: abs(each.born - event.tick), default=None)
        about = nearest if event.kind == "hunters" else None
        if event.kind == "habit":
            about = taxonomy.species.get(int(event.subject)) if event.subject.isdecimal() else None
        found.append((_WEIGHTS[event.kind], _highlight(event.tick, event.text, about)))

    surveys = [(when, counts) for when, counts in taxonomy.surveys if counts]
    for species in taxonomy.species.values():
        share = max((counts.get(species.id, 0) / sum(counts.values()) for _, counts in surveys), default=0)
        weight = 60 * share * (4 if species.diet > HUNTER_ABOVE else 1)  # hunters are always few
        words = describe(taxonomy, sim.rules, species)
        if species.extinct is None and species.born > tick and species.parent:
            weight += 10 * (species.traits.get("level", 0) >= LEVEL_CUTS[1])
            found.append(
                (
                    weight,
                    _highlight(
                        species.born, f"{species.name} arose. Today it is {words[0].lower()}{words[1:]}", species
                    ),
                )
            )
        elif species.extinct is not None and species.extinct > tick:
            text = f"{species.name} died out, having once been {share:.0%} of all creatures."
            found.append((weight / 2, _highlight(species.extinct, text, species)))
    chosen = sorted(found, key=lambda each: -each[0])[:MOST]
    in_turn = (each[1] for each in found if each in chosen and each[0] >= 1)  # which settles a tie of ticks
    return sorted(in_turn, key=lambda each: each["tick"])


def _highlight(tick: int, text: str, species: Species | None) -> Highlight:
    traits = {"diet": species.diet, "radius": species.radius} | species.traits if species else None
    return {"tick": tick, "text": text, "traits": traits, "species": species.id if species else 0}


def records(sim: "Simulation") -> list[RecordRow]:
    creatures, rows = sim.creatures(), list[RecordRow]()
    for name in RECORDS:
        most, holder, alive = float(sim.tally[f"most_{name}"]), int(sim.tally[f"most_{name}_id"]), False
        if len(creatures) and (best := creatures[creatures[name].argmax()])[name] >= most:
            most, holder, alive = float(best[name]), int(best["id"]), True
        if most > 0:
            called = sim.taxonomy.names.get(holder, "")
            rows.append({"of": name, "most": round(most, 1), "id": holder, "alive": alive, "name": called})
    return rows


def spectacle(sim: "Simulation", turn: int) -> Spectacle | None:
    """A creature worth watching. Each turn looks for another sort."""
    creatures, taxonomy = sim.creatures(), sim.taxonomy
    if not len(creatures):
        return None
    hunters = creatures["diet"] > HUNTER_ABOVE
    newest = taxonomy.living()[-1].id if taxonomy.living() else -1
    sorts = (
        (hunters * creatures["kills"] * creatures["speed"] / (creatures["age"] + 200), "a hunter that is on a run"),
        ((creatures["species"] == newest) * creatures["energy"], "one of the newest species"),
        (hunters * creatures["level"] * (creatures["kills"] > 0), "the top of the food web"),
        (~hunters * creatures["offspring"], "the grazer with the most offspring"),
        (creatures["radius"], "the largest creature alive"),
    )
    scores, why = next(sort for step in range(len(sorts)) if (sort := sorts[(turn + step) % len(sorts)])[0].any())
    chosen = creatures[np.argmax(scores)]
    name = taxonomy.name_of(int(chosen["species"]))
    return {"id": int(chosen["id"]), "x": float(chosen["x"]), "y": float(chosen["y"]), "why": f"{name}: {why}"}
