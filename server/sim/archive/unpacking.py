"""From a body to a world: the checks that stand between a file and the kernels."""

from typing import Any

import numpy as np
from pydantic import ValidationError

from ...common.errors import InputError, first_problem
from ...common.numbers import MAX_SEED
from ..anatomy import STOCK, WEIGHT_LIMIT, weight_count
from ..events import Event, EventLog
from ..rules import CLASSIC, checked, most_creatures, most_plants
from ..state import ANCESTOR, CENSUS_EVERY, CREATURE, HISTORY_ROWS, PLANT, RATE_WINDOW, RECENT, SAMPLE, TALLY, allocate
from ..taxonomy import MAX_LIVING, Species, Taxonomy
from .packing import Parts
from .schema import MOST, TALLIED, Body, Limits, limits


def unpack(packed: dict[str, Any]) -> Parts:
    try:
        body = Body.model_validate(packed)
    except ValidationError as error:
        raise _refusal(first_problem(error)) from None
    rules = checked(CLASSIC | body.rules)  # a knob newer than the save starts at its classic value
    tally, hidden = _checked_tally(body.tally), int(rules["brain.hidden"])
    columns = limits(rules, tally)
    pop, food, ancestors, recent, samples = (
        _check_table(table, getattr(body, table), dtype, columns[table], most)
        for table, dtype, most in (
            ("creatures", CREATURE, most_creatures(rules)),
            ("plants", PLANT, most_plants(rules)),
            ("pedigree", ANCESTOR, MOST // 2),
            ("recent", RECENT, RATE_WINDOW),
            ("history", SAMPLE, HISTORY_ROWS),
        )
    )
    _check_array("weights", body.weights, np.dtype("f4"), (pop, weight_count(hidden)), -WEIGHT_LIMIT, WEIGHT_LIMIT)
    _check_array("hidden", body.hidden, np.dtype("f4"), (pop, hidden), -1, 1)
    for table, name in (("creatures", "id"), ("pedigree", "id"), ("history", "tick")):
        if (np.diff(getattr(body, table)[name]) <= 0).any():
            raise _refusal(f"{table}.{name} must rise from each row to the next")
    rows, taxonomy = _rows_in_pedigree(body), _checked_taxonomy(body)

    state = allocate(rules, pop, food, ancestors)
    for name, value in (
        tally | {"pop": pop, "food": food, "history_rows": samples, "pedigree_rows": ancestors}
    ).items():
        state.tally[name] = value
    life, statistics = state.life, state.statistics
    for table, records in {
        "creatures": life.creatures[:pop],
        "plants": state.plants[:food],
        "pedigree": life.pedigree[:ancestors],
        "recent": statistics.recent[:recent],
        "history": statistics.history[:samples],
    }.items():
        for name in columns[table]:
            records[name] = getattr(body, table)[name]
    state.plants["eater"][:food] = -1
    life.creatures["row"][:pop] = rows
    life.weights[:pop, : weight_count(hidden)], life.hidden[:pop, :hidden] = body.weights, body.hidden
    life.helm[0] = tuple(value for _, value in body.helm)
    return Parts(body.preset, rules, state, EventLog(Event(**dict(event)) for event in body.events), taxonomy)


def _rows_in_pedigree(body: Body) -> Any:
    ids = body.pedigree["id"]
    if (body.pedigree["parent_row"] >= np.arange(len(ids))).any():
        raise _refusal("in the pedigree a parent must come before its child")
    rows = np.searchsorted(ids, body.creatures["id"])
    if (np.append(ids, 0)[rows] != body.creatures["id"]).any():
        raise _refusal("a creature is missing from the pedigree")
    return rows


def _checked_taxonomy(body: Body) -> Taxonomy:
    known = [STOCK]
    for species in body.species:
        if species.parent not in known or not known[-1] < species.id < body.next_species:
            raise _refusal("species must rise in number, each after its parent")
        known.append(species.id)
    if any(
        len(survey.species) != len(survey.counts) or not set(survey.species) <= set(known) for survey in body.surveys
    ):
        raise _refusal("a survey must have one count for each of some known species")
    alive = [STOCK, *(species.id for species in body.species if species.extinct is None)]
    if len(alive) > MAX_LIVING + 1 or not np.isin(body.creatures["species"], alive).all():
        raise _refusal(f"every creature must be of a living species, of which there are at most {MAX_LIVING}")
    surveys = ((survey.tick, dict(zip(survey.species, survey.counts, strict=True))) for survey in body.surveys)
    return Taxonomy((Species(**dict(species)) for species in body.species), surveys, body.next_species)


def _checked_tally(given: dict[str, int | float]) -> dict[str, Any]:
    special = {"next_id": (1, MAX_SEED), "growth_due": (0, 1), "history_every": (CENSUS_EVERY, MAX_SEED)}
    for name in TALLIED:
        whole = TALLY[name].kind == "i"
        low, high = special.get(name, (0, MAX_SEED) if whole else (-1e100, 1e100))
        if name not in given:
            raise _refusal(f"tally.{name} is missing")
        if not low <= given[name] <= high or (whole and given[name] % 1):
            raise _refusal(f"tally.{name} must be a {'whole ' * whole}number from {low} to {high}")
    return {name: given[name] for name in TALLIED}


def _check_table(table: str, columns: dict[str, Any], dtype: Any, bounds: Limits, most: int) -> int:
    """Returns the number of rows."""
    for name in bounds:
        if not isinstance(columns.get(name), np.ndarray):
            raise _refusal(f"the array {table}.{name} is missing")
    rows = len(columns[next(iter(bounds))])
    if rows > most:
        raise _refusal(f"it has {rows} rows of {table}, and there is room for {most}")
    for name, (low, high) in bounds.items():
        _check_array(f"{table}.{name}", columns[name], dtype[name].base, (rows, *dtype[name].shape), low, high)
    return rows


def _check_array(name: str, array: object, dtype: Any, shape: tuple[int, ...], low: float, high: float) -> None:
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.shape != shape:
        raise _refusal(f"{name} should be an array of {dtype.name} with shape {list(shape)}")
    if not array.size:
        return
    least, most = array.min(), array.max()
    if not np.isfinite([least, most]).all():
        raise _refusal(f"{name} holds a number that is not finite")
    if least < dtype.type(low) or most > dtype.type(high):
        raise _refusal(f"{name} must be from {low:g} to {high:g}, not {least if least < low else most:g}")


def _refusal(clause: str) -> InputError:
    return InputError(f"The save is not a valid world: {clause}.")
