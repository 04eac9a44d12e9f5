"""The tools that are made from the terrarium's one set of commands and queries, so that a new one needs no tool."""

import asyncio
import inspect
import time
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import to_jsonable_python

from ..common.commands import Change, Command, Query
from ..common.errors import InputError, unknown
from ..habitats import HOME
from ..habitats.evolution.commands import COMMANDS, TrialResults
from ..habitats.evolution.trials import TrialNumber
from ..sim.control.inquiries import Why
from ..sim.control.queries import InspectCreature, ListCreatures
from ..sim.control.species_queries import InspectSpecies, ListSpecies
from .tool import Caller, Reply, Tool, Toolbox, compact, parsed, schema_of
from .world_client import WorldClient

DERIVED = Toolbox(
    "terrarium_why finds causes by experiment. terrarium_ask and terrarium_apply reach all else that the page can do."
)

QUERIES = {each.name: each for each in COMMANDS if issubclass(each, Query)}
CHANGES = {each.name: each for each in COMMANDS if issubclass(each, Change)}
WAIT = 50  # seconds; under the minute after which many clients give up
_POLL = 0.2

Arguments = Annotated[dict[str, Any] | None, Field(description="See terrarium_help.")]


def command_of(name: object, arguments: Mapping[str, Any] | None, known: Mapping[str, type[Command]]) -> Any:
    if not isinstance(name, str) or name not in known:
        raise unknown("query" if known is QUERIES else "command", name, known)
    try:
        return parsed(known[name], name, arguments or {})
    except InputError as error:
        raise InputError(f"{error} terrarium_help describes {name}.") from None


async def answer(caller: Caller, query: Query) -> Reply:
    """One that starts a trial is answered with the trial's results."""
    client = await WorldClient.of(caller, HOME)
    result = query.number if isinstance(query, TrialResults) else await client.send(query)
    if isinstance(query, TrialResults) or isinstance(result, TrialNumber):
        result = await _finished(caller, client, int(result))
    return _plain(result)


async def _finished(caller: Caller, client: WorldClient, number: int) -> Reply:
    deadline, told = time.monotonic() + WAIT, 0
    while (results := await client.send(TrialResults(number=number)))["progress"] < 1:
        if time.monotonic() > deadline:
            advice = f'It is not done. Call terrarium_ask with query "trial" and arguments {{"number": {number}}}.'
            return {"trial": number, "progress": round(results["progress"], 2), "next": advice}
        if (percent := int(100 * results["progress"])) > told:
            await caller.progress(told := percent, 100, f"{percent}% of the replays")
        await asyncio.sleep(_POLL)
    return dict(results)


def _plain(result: object) -> Reply:
    value = to_jsonable_python(result, bytes_mode="base64", inf_nan_mode="null")
    return value if isinstance(value, dict) else {"result": value}


def _meaning(command: type[Command]) -> str:
    return " ".join(inspect.cleandoc(vars(command)["__doc__"] or "").split())


for _query in (ListCreatures, InspectCreature, ListSpecies, InspectSpecies, Why):
    DERIVED.tools[f"terrarium_{_query.name.replace('-', '_')}"] = Tool(_query, answer, _meaning(_query), True)


@DERIVED.reading
async def terrarium_ask(
    caller: Caller,
    query: Annotated[str, Field(description=", ".join(QUERIES))],
    arguments: Arguments = None,
    most: Annotated[int, Field(ge=1, description="Characters; a longer reply is refused.")] = 20_000,
) -> Reply:
    """Ask the terrarium any query."""
    reply = await answer(caller, command_of(query, arguments, QUERIES))
    if (length := len(compact(reply))) > most:
        raise InputError(f"That reply has {length:,} characters. Ask for less, or raise `most`.")
    return reply


@DERIVED.changing
async def terrarium_apply(
    caller: Caller, command: Annotated[str, Field(description=", ".join(CHANGES))], arguments: Arguments = None
) -> Reply:
    """Send the terrarium any command."""
    client = await WorldClient.of(caller, HOME)
    result = await client.send(command_of(command, arguments, CHANGES))
    return _plain({"result": result}) | await client.read(lambda world: {"tick": world.tick, "pop": world.sim.pop})


@DERIVED.reading
async def terrarium_help(caller: Caller, name: str | None = None) -> Reply:
    """The arguments of one query or command; without a name, what each is for."""
    if name is None:
        sorts: dict[str, Mapping[str, type[Command]]] = {"queries": QUERIES, "commands": CHANGES}
        return {sort: {key: _meaning(each) for key, each in known.items()} for sort, known in sorts.items()}
    known: dict[str, type[Command]] = {**QUERIES, **CHANGES}
    if name not in known:
        raise unknown("query or command", name, known)
    return {"meaning": _meaning(known[name]), "arguments": schema_of(known[name])}
