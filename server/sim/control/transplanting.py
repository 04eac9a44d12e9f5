"""Moving living creatures between worlds. A move is no treatment: each goes on with the life that it had."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...common.errors import InputError, unknown
from ..brain.genome import Genome
from ..core.columns import CREATURES
from ..core.state import living, with_room
from ..founders import Founders
from .interventions import Patch, on_torus, release, sides_of

if TYPE_CHECKING:
    from ..engine import Simulation

_CARRIED = "heading speed energy body age longevity phase generation offspring kills level fed fatigue"


class Life(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)

    place: Annotated[
        list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)
    ]  # shares of the sides
    columns: dict[str, float]
    law_columns: dict[str, float] = {}  # a world without their law leaves them out
    memory: Annotated[list[Annotated[float, Field(ge=-1, le=1)]], Field(max_length=64)]


def life_of(sim: "Simulation", creature: int) -> Life:
    body, own = sim.creature(creature), (*sim.declared.names("column"), *sim.declared.names("muscle"))
    return Life(
        place=(np.array([body["x"], body["y"]], float) / sides_of(sim)[:, 0]).clip(0, 1).tolist(),
        columns={name: float(body[name]) for name in _CARRIED.split()},
        law_columns={name: float(body[name]) for name in own},
        memory=sim.state.life.hidden[sim.slot_of(creature), : sim.brain.memory].tolist(),
    )


def transplant(
    sim: "Simulation", arrivals: Sequence[tuple[Genome, str]], lives: Sequence[Life], patch: Patch | None
) -> list[int]:
    """Each is released under its species' name. Returns their new ids."""
    _check(sim, arrivals, lives, patch)
    sim.state = with_room(sim.state, sim.rules, sim.declared, len(arrivals))
    first = int(sim.tally["next_id"])
    for genome, name in arrivals:
        release(sim, genome, name, patch or (0, 0, 1), 1, alike=False)
    for slot, life in zip(living(sim.state)[sim.pop - len(lives) :], lives, strict=True):
        _go_on(sim, slot, life, in_place=patch is None)
    return list(range(first, first + len(arrivals)))


def _check(
    sim: "Simulation", arrivals: Sequence[tuple[Genome, str]], lives: Sequence[Life], patch: Patch | None
) -> None:
    Founders(len(arrivals)).check(sim.rules, sim.pop, sim.declared)
    if len(lives) != len(arrivals) and (lives or patch is None):
        raise InputError("Give a life for each creature, or else x, y and radius.")
    for genome, _ in arrivals:
        genome.weights_for(sim.brain)
    for name, value in (pair for life in lives for pair in life.columns.items()):
        if name not in _CARRIED.split():
            raise unknown("column of a life", name, _CARRIED.split())
        low, high = CREATURES.columns[name].bounds({})
        if not low <= value <= float(np.float32(high)):
            raise InputError(f"A creature's {name} must be from {low:g} to {high:g}, not {value:g}.")


def _go_on(sim: "Simulation", slot: int, life: Life, in_place: bool) -> None:
    state = sim.state
    body = state.life.creatures[slot]
    sim.tally["from_founders"] -= body["energy"]
    for name, value in life.columns.items():
        body[name] = value
    sim.tally["from_founders"] += float(body["energy"]) + float(body["body"])
    state.life.pedigree["generation"][body["row"]] = body["generation"]
    for part in sim.declared.traits:
        if part.kind != "gene" and part.name in life.law_columns:
            sim.column(part.name)[slot] = np.clip(life.law_columns[part.name], part.low, part.high)
    memory = life.memory[: sim.brain.memory]
    state.life.hidden[slot, : len(memory)] = memory
    if in_place:
        body["x"], body["y"] = on_torus(sim, np.array(life.place)[:, None] * sides_of(sim))[:, 0]


def warn_of_losses(sim: "Simulation", files: Sequence[Mapping[str, Any]], warn: Callable[[str], None]) -> None:
    """Say what these creature files, already accepted, have that this world has no place for."""
    here = {*sim.declared.genes, *sim.brain.added_senses, *sim.brain.muscle_names}
    theirs = {name for file in files for kind in ("lawGenes", "senses", "muscles") for name in file.get(kind, ())}
    if lacking := sorted(theirs - here):
        warn(f"The newcomers arrive without what this world lacks: {', '.join(map(repr, lacking))}.")
    least, most = sim.rules["creature.minRadius"], sim.rules["creature.maxRadius"]
    if any(not least - 1e-4 <= file["genes"]["radius"] <= most + 1e-4 for file in files):
        warn(f"A radius here is from {least:g} to {most:g}, so a newcomer's was changed to fit.")
