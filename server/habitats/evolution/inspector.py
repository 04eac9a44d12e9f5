"""The creatures that viewers have selected: what each is thinking, or how it died and who is left."""

from collections.abc import Set
from typing import Any

import numpy as np

from ...native.arrays import Array, Record, Records
from ...sim.brain.perception import Thought
from ...sim.engine import Simulation
from ...sim.genes import GENES
from ...sim.records.kinship import Story, family, story
from ...sim.replies import FamilyReport
from ...sim.rules import capacity_of, lifespan_of
from .messages import Death, Kin
from .scenery import ID_MASK
from .view import Portrait

_PLAIN = "x y heading energy age generation offspring kills parent sire founder level wires"
_COMPARED = 2000  # brains, when looking for the likest
_COMPARED_WIRED = 100


class Inspector:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._portraits: dict[int, Portrait] = {}
        self._stories: dict[int, Story] = {}

    def portraits(self, wanted: Set[int], creatures: Records) -> dict[int, Portrait]:
        found = {number: creatures[creatures["id"] & ID_MASK == number & ID_MASK] for number in wanted}
        alive = {number: rows[0] for number, rows in found.items() if len(rows)}
        ids = [int(creature["id"]) for creature in alive.values()]
        minds = zip(alive.items(), self._sim.thoughts(ids), self._sim.weights_of(ids), strict=True) if ids else ()
        portraits = {number: self._alive(creature, thought, weights) for (number, creature), thought, weights in minds}
        portraits |= {number: self._dead(number, creatures) for number in found.keys() - alive.keys()}
        self._portraits = portraits
        self._stories = {
            each: self._stories.get(each) or story(self._sim, portraits[each].facts["id"]) for each in wanted
        }
        return portraits

    def family(self, creature: int) -> FamilyReport:
        """A watched creature keeps its ancestors, though the pedigree drops them once its line has died out."""
        return family(self._sim, creature, self._stories.get(creature, self._stories.get(creature & ID_MASK)))

    def _facts(self, creature: Record) -> dict[str, Any]:
        rules, own = self._sim.rules, (part.name for part in self._sim.declared.traits)
        return {name: creature[name].item() for name in ("id", *_PLAIN.split(), *GENES, *own)} | {
            "species": self._sim.taxonomy.name_of(int(creature["species"])),
            "speciesId": int(creature["species"]),
            "name": self._sim.taxonomy.names.get(int(creature["id"]), ""),
            "steered": bool(creature["id"] == self._sim.steered),
            "capacity": float(capacity_of(rules, creature)),
            "lifespan": float(lifespan_of(rules, creature)),
        }

    def _alive(self, creature: Record, thought: Thought, weights: Array) -> Portrait:
        packed = {name: values.tobytes() for name, values in thought._asdict().items()}
        return Portrait(self._facts(creature) | {"thought": packed}, self._sim.dense(weights)[1].tobytes())

    def _dead(self, number: int, creatures: Records) -> Portrait:
        last = self._portraits.get(number, Portrait({"id": number}))
        facts = last.facts
        if "death" not in facts:
            obituaries, born = self._sim.obituaries(), self._sim.totals()["next_id"]
            facts = facts | {"death": Death(cause="unborn" if number >= born else "unknown")}
            for dead in obituaries[obituaries["id"] & ID_MASK == number & ID_MASK][:1]:
                cause = self._sim.declared.cause_names()[dead["cause"]]
                facts |= self._facts(dead) | {
                    "death": Death(cause=cause, tick=int(dead["died"]), killer=int(dead["killer"]))
                }
        kin = facts.get("kin")
        if not kin or not (creatures["id"] == kin["id"]).any():
            facts = facts | {"kin": self._closest_kin(facts, np.frombuffer(last.weights, np.float32), creatures)}
        return Portrait(facts, last.weights)

    def _closest_kin(self, dead: dict[str, Any], weights: Array, creatures: Records) -> Kin | None:
        parent = dead.get("parent") or -1
        for relation, related in (
            ("child", (creatures["parent"] == dead["id"]) | (creatures["sire"] == dead["id"])),
            ("parent", (creatures["id"] == parent) | (creatures["id"] == dead.get("sire"))),
            ("sibling", creatures["parent"] == parent),
        ):
            if dead["id"] and related.any():
                kin = creatures[related]
                return {"id": int(kin["id"][kin["energy"].argmax()]), "relation": relation}
        if not len(weights) or not len(creatures):
            return None
        # Weights mutate at every birth, so the likest brain belongs to the closest relative.
        candidates = np.argsort(abs((creatures["hue"] - dead["hue"] + 180) % 360 - 180))[:_COMPARED]
        theirs = self._sim.weights_of(creatures["id"][candidates].tolist())
        if self._sim.brain.wired:
            theirs = np.array([self._sim.dense(brain)[1] for brain in theirs[:_COMPARED_WIRED]])
        return {
            "id": int(creatures["id"][candidates[abs(theirs - weights).sum(axis=1).argmin()]]),
            "relation": "likest",
        }
