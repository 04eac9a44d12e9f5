"""From a body to a world: the checks that stand between a file and the kernels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from ...common.errors import InputError, brief, first_problem
from ...common.numbers import MAX_SEED
from ..brain.layout import Brain
from ..brain.weights import stored_weights
from ..brain.wires import STORED, WIRE, unflattened
from ..core.columns import MOST
from ..core.constants import MOST_GRAINS, MOST_WIRES, STOCK, WEIGHT_LIMIT
from ..core.ground import MAPS, lay
from ..core.state import CENSUS_EVERY, HISTORY_ROWS, RATE_WINDOW, State, allocate, silence
from ..custom.law import Law
from ..custom.manifest import BUILT_IN, LARGEST, Declared, step_knob
from ..records.edit_log import EditLog
from ..records.events import Event, EventLog
from ..records.fossils import BODY, GUILDS, MOST_FOSSILS, Fossils
from ..records.minds import MOST_SPREAD
from ..records.statistics import OPTIONAL_SUMS, TALLY
from ..records.taxonomy import ACCOUNTS, MAX_LIVING, MAX_SPECIES, MAX_SURVEYS, Species, Taxonomy
from ..rules import checked, most_creatures, most_plants
from .packing import Parts, rows_of
from .schema import TABLES, TALLIED, Body


def unpack(packed: dict[str, Any], laws: Sequence[Law] = ()) -> Parts:
    """`laws` are the very ones that it was packed with. To open it with others, see `amending.py`."""
    try:
        body = Body.model_validate(packed)
    except ValidationError as error:
        raise _refusal(first_problem(error)) from None
    declared = _checked_laws(body)
    rules = checked({name: knob.default for name, knob in declared.knobs.items()} | body.rules, declared)
    tally = _checked_tally(dict.fromkeys((*OPTIONAL_SUMS, "wires_made"), 0) | body.tally)
    bounds = rules | {"tick": tally["tick"], "last_id": tally["next_id"] - 1}
    room = {
        "creatures": most_creatures(rules, declared),
        "plants": most_plants(rules),
        "pedigree": MOST // 2,
        "recent": RATE_WINDOW,
        "history": HISTORY_ROWS,
    }
    counts = {name: _check_table(name, getattr(body, name), bounds, room[name]) for name in TABLES}
    pop, brain = counts["creatures"], declared.brain(rules)
    most = MOST_GRAINS if rules["brain.grain"] else WEIGHT_LIMIT
    _check_array("hidden", body.hidden, np.dtype("f4"), (pop, brain.memory), -1, 1)
    for table, name in (("creatures", "id"), ("pedigree", "id"), ("history", "tick")):
        if (np.diff(getattr(body, table)[name]) <= 0).any():
            raise _refusal(f"{table}.{name} must rise from each row to the next")
    pedigree_rows = _rows_in_pedigree(body)
    taxonomy = _checked_taxonomy(body, len(declared.parts["cause"]))
    taxonomy.fossils = _checked_fossils(body.fossils, brain)
    taxonomy.names = {each.id: each.name for each in body.names}

    state = allocate(rules, pop, counts["plants"], counts["pedigree"], declared)
    tally |= {"pop": pop, "food": counts["plants"]}
    tally |= {"history_rows": counts["history"], "pedigree_rows": counts["pedigree"]}
    for name, value in tally.items():
        state.tally[name] = value
    for table, records in rows_of(state).items():
        records[:] = TABLES[table].blank
        for column in TABLES[table].saved:
            records[column.name][: counts[table]] = getattr(body, table).get(column.name, column.neutral)
    life = state.life
    life.creatures["row"][:pop] = pedigree_rows
    _lay_out_brains("weights", body.weights, brain, most, stored_weights(state)[:pop])
    life.hidden[:pop, : brain.memory] = body.hidden
    life.helm[0] = tuple(value for _, value in body.helm)
    for kind, numbers in body.silenced:
        silence(state, kind, numbers)
    for name, values in body.ground.items():
        if name not in MAPS:
            raise _refusal(f"there is no map of the ground called {brief(name)}")
        dtype, most = MAPS[name]
        _check_array(f"ground.{name}", values, np.dtype(dtype), getattr(state.ground, name).shape, 0, most)
    lay(state.ground, body.ground)
    if body.laws:
        _lay_out_laws(dict(body.laws), declared, state)
    events = EventLog(Event(**dict(event)) for event in body.events)
    log = _checked_log(body, tally["tick"])
    return Parts(body.preset, rules, state, events, taxonomy, log, declared, tuple(laws))


def _checked_laws(body: Body) -> Declared:
    if not body.laws:
        return BUILT_IN
    declared = Declared(body.laws.manifests)
    for name in {*map(step_knob, declared.names("gene")), *declared.field_knobs} - declared.knobs.keys():
        raise _refusal(f"the knob {name} is missing")
    return declared


def _lay_out_laws(arrays: dict[str, Any], declared: Declared, state: State) -> None:
    tally, statistics = state.tally[0], state.statistics
    history = arrays["history"]
    known = np.nan_to_num(history, posinf=np.inf, neginf=-np.inf) if isinstance(history, np.ndarray) else history
    for name, values, target, least, most in (
        ("traits", arrays["traits"], state.life.traits[: tally["pop"]], -LARGEST, LARGEST),
        ("fields", arrays["fields"], state.fields[0], -2 * LARGEST, 2 * LARGEST),
        ("deaths", arrays["deaths"], statistics.law_deaths, 0, MAX_SEED),
        ("history", known, statistics.law_history[: tally["history_rows"]], -2 * LARGEST, 2 * LARGEST),
    ):
        _check_array(f"laws.{name}", values, target.dtype, target.shape, least, most)
        target[:] = arrays[name]
    for part, values in zip(declared.traits, arrays["traits"].T, strict=True):
        _check_array(part.name, values, values.dtype, values.shape, part.low, part.high)


def _checked_log(body: Body, tick: int) -> EditLog:
    if body.log is None:
        return EditLog(since=tick)
    _check_array("log.text", body.log.text, np.dtype("u1"), (getattr(body.log.text, "size", 0),), 0, 127)
    return EditLog(**dict(body.log))


def _rows_in_pedigree(body: Body) -> Any:
    ids = body.pedigree["id"]
    if (body.pedigree["parent_row"] >= np.arange(len(ids))).any():
        raise _refusal("in the pedigree a parent must come before its child")
    rows = np.searchsorted(ids, body.creatures["id"])
    if (np.append(ids, 0)[rows] != body.creatures["id"]).any():
        raise _refusal("a creature is missing from the pedigree")
    return rows


def _checked_taxonomy(body: Body, law_causes: int) -> Taxonomy:
    known, width = [STOCK], len(ACCOUNTS) + law_causes
    for species in body.species:
        if 2 + len(species.totals) != width:
            raise _refusal("a species must have a total for each cause of death")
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
    taxonomy = Taxonomy((Species(**dict(species)) for species in body.species), surveys, body.next_species, law_causes)
    taxonomy.flows.update({(species, other): max(amount, 0) for species, other, amount in body.flows})
    if body.accounts is not None:
        rows = min(getattr(body.accounts, "size", 0) // width, MAX_SURVEYS * MAX_SPECIES)
        _check_array("accounts", body.accounts, np.dtype("i8"), (rows, width), 0, MAX_SEED)
        taxonomy.accounts = body.accounts.copy()
    if body.spread is not None:
        rows = min(getattr(body.spread, "size", 0) // 4, MOST_SPREAD)
        _check_array("spread", body.spread, np.dtype("i8"), (rows, 4), 0, 2**62)
        taxonomy.spread = body.spread.copy()
    return taxonomy


def _checked_fossils(arrays: dict[str, Any], brain: Brain) -> Fossils:
    if not arrays:
        return {}
    rows = min(getattr(arrays.get("tick"), "size", 0), MOST_FOSSILS)
    _check_array("fossils.tick", arrays.get("tick"), np.dtype("i8"), (rows,), 0, MAX_SEED)
    _check_array("fossils.guild", arrays.get("guild"), np.dtype("u1"), (rows,), 0, len(GUILDS) - 1)
    weights = np.empty((rows, MOST_WIRES), WIRE) if brain.wired else np.empty((rows, brain.weights), "f4")
    _lay_out_brains("fossils.weights", arrays.get("weights"), brain, WEIGHT_LIMIT, weights)
    bodies = {name: arrays.get(name, np.zeros(rows, dtype)) for name, dtype in BODY.items()}
    for name, values in bodies.items():
        _check_array(
            f"fossils.{name}", values, np.dtype(BODY[name]), (rows,), 0, MOST if name == "species" else MAX_SEED
        )
    return {"tick": arrays["tick"].copy(), "guild": arrays["guild"].copy(), "weights": weights} | bodies


def _lay_out_brains(name: str, stored: Any, brain: Brain, most: float, out: Any) -> None:
    if not brain.wired:
        _check_array(name, stored, out.dtype, out.shape, -most, most)
        out[:] = stored
        return
    columns = stored if isinstance(stored, dict) else {}
    _check_array(f"{name}.count", columns.get("count"), np.dtype("u1"), (len(out),), 0, MOST_WIRES)
    for column, dtype in STORED.items():
        low, high = {"weight": (-WEIGHT_LIMIT, WEIGHT_LIMIT), "origin": (0, 2**62)}.get(column, (0, 255))
        _check_array(
            f"{name}.{column}", columns.get(column), np.dtype(dtype), (int(columns["count"].sum()),), low, high
        )
    try:
        unflattened(columns, brain, out)
    except InputError as error:
        raise _refusal(str(error)) from None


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


def _check_table(table: str, arrays: dict[str, Any], bounds: dict[str, float], most: int) -> int:
    """Returns the number of rows."""
    columns = [column for column in TABLES[table].saved if column.neutral is None or column.name in arrays]
    for column in columns:
        if not isinstance(arrays.get(column.name), np.ndarray):
            raise _refusal(f"the array {table}.{column.name} is missing")
    rows = len(arrays[columns[0].name])
    if rows > most:
        raise _refusal(f"it has {rows} rows of {table}, and there is room for {most}")
    for column in columns:
        dtype = np.dtype(column.dtype)
        name = f"{table}.{column.name}"
        _check_array(name, arrays[column.name], dtype.base, (rows, *dtype.shape), *column.bounds(bounds))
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
