"""The creatures that viewers have selected: what each is thinking, or how it died and who is left."""

from collections.abc import Set
from typing import Any

import numpy as np

from ...native.arrays import Array, Record, Records
from ...sim.brain.perception import Minds
from ...sim.brain.weights import read_weights
from ...sim.core.constants import Cause
from ...sim.core.state import living
from ...sim.engine import Simulation
from ...sim.genes import GENES
from ...sim.records.kinship import Story, family, story
from ...sim.replies import FamilyReport
from ...sim.rules import capacity_of, lifespan_of
from .scenery import ID_MASK
from .view import Portrait

_PLAIN = "x y heading energy age generation offspring kills parent founder level"
_COMPARED = 2000  # brains, when looking for the likest


class Inspector:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._portraits: dict[int, Portrait] = {}
        self._stories: dict[int, Story] = {}

    def portraits(self, wanted: Set[int], creatures: Records) -> dict[int, Portrait]:
        portraits, minds = {}, Minds(self._sim.state)
        for number in wanted:
            found = np.flatnonzero(creatures["id"] & ID_MASK == number & ID_MASK)
            if len(found):
                portraits[number] = self._alive(creatures[found[0]], int(living(self._sim.state)[found[0]]), minds)
            else:
                portraits[number] = self._dead(number, creatures)
        self._portraits = portraits
        self._stories = {
            each: self._stories.get(each) or story(self._sim, portraits[each].facts["id"]) for each in wanted
        }
        return portraits

    def family(self, creature: int) -> FamilyReport:
        """A watched creature keeps its ancestors, though the pedigree drops them once its line has died out."""
        return family(self._sim, creature, self._stories.get(creature, self._stories.get(creature & ID_MASK)))

    def _facts(self, creature: Record) -> dict[str, Any]:
        rules = self._sim.rules
        return {name: creature[name].item() for name in ("id", *_PLAIN.split(), *GENES)} | {
            "species": self._sim.taxonomy.name_of(int(creature["species"])),
            "speciesId": int(creature["species"]),
            "name": self._sim.taxonomy.names.get(int(creature["id"]), ""),
            "steered": bool(creature["id"] == self._sim.state.life.helm["id"][0]),
            "capacity": float(capacity_of(rules, creature)),
            "lifespan": float(lifespan_of(rules, creature)),
        }

    def _alive(self, creature: Record, slot: int, minds: Minds) -> Portrait:
        thought = {name: values.tobytes() for name, values in minds.next_thought(slot)._asdict().items()}
        return Portrait(self._facts(creature) | {"thought": thought}, read_weights(self._sim.state, slot).tobytes())

    def _dead(self, number: int, creatures: Records) -> Portrait:
        last = self._portraits.get(number, Portrait({"id": number}))
        facts = last.facts
        if "death" not in facts:
            obituaries = self._sim.state.statistics.obituaries
            found = obituaries[(obituaries["id"] & ID_MASK == number & ID_MASK) & (obituaries["id"] > 0)]
            facts = facts | {"death": {"cause": "unborn" if number >= self._sim.tally["next_id"] else "unknown"}}
            for obituary in found[:1]:
                death = {"cause": Cause(obituary["cause"]).name.lower(), "tick": int(obituary["died"])}
                facts |= self._facts(obituary) | {"death": death | {"killer": int(obituary["killer"])}}
        kin = facts.get("kin")
        if not kin or not (creatures["id"] == kin["id"]).any():
            facts = facts | {"kin": self._closest_kin(facts, np.frombuffer(last.weights, np.float32), creatures)}
        return Portrait(facts, last.weights)

    def _closest_kin(self, dead: dict[str, Any], weights: Array, creatures: Records) -> dict[str, Any] | None:
        parent = dead.get("parent") or -1
        for relation, related in (
            ("child", creatures["parent"] == dead["id"]),
            ("parent", creatures["id"] == parent),
            ("sibling", creatures["parent"] == parent),
        ):
            if dead["id"] and related.any():
                kin = creatures[related]
                return {"id": int(kin["id"][kin["energy"].argmax()]), "relation": relation}
        if not len(weights) or not len(creatures):
            return None
        # Weights mutate at every birth, so the likest brain belongs to the closest relative.
        candidates = np.argsort(abs((creatures["hue"] - dead["hue"] + 180) % 360 - 180))[:_COMPARED]
        theirs = read_weights(self._sim.state, living(self._sim.state)[candidates])
        return {
            "id": int(creatures["id"][candidates[abs(theirs - weights).sum(axis=1).argmin()]]),
            "relation": "likest",
        }
