"""The terrarium's tools."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from pydantic import Field
from starlette.concurrency import run_in_threadpool

from ..common.errors import InputError
from ..habitats import HOME
from ..habitats.evolution.commands import NewWorld
from ..habitats.evolution.habitat import Evolution
from ..live.pace import TICKS_A_SECOND, Pause
from ..research.picture import Scene, paint
from ..saves.checkpoints import Checkpoints
from ..sim.control import queries
from ..sim.control.commands import EDITS, Cull, Found, Release, SetRules, Sow
from ..sim.fields import Coordinate, GeneName, Id, PresetName, Radius
from ..sim.records.snapshot import LAST_BUILT_IN, snapshot
from .derived import command_of
from .tool import Caller, Illustrated, Reply, Toolbox
from .world_client import SOURCE, Meter, WorldClient, legs

TERRARIUM = Toolbox(
    "terrarium_* tools steer a live world of creatures whose brains evolve; a person may be watching it, and sees "
    "each call. Begin with terrarium_status. It runs by itself until paused, so pause it for exact experiments."
)

MOST_SAMPLES = 100
_SAMPLED = ("tick", "pop", "food", "grazers", "hunters", "avgDiet", "avgRadius", "species", "hash")
_EDITS = {each.name: each for each in EDITS}
_BATCH = 150_000  # creature-ticks of a preview between chances to cancel it

Ticks = Annotated[int, Field(ge=1, le=1_000_000, description="A generation takes about 100.")]
Every = Annotated[int | None, Field(ge=1, description="Ticks between samples; by default, for 10 samples.")]
Settings = Annotated[dict[str, float], Field(description='By name, such as {"food.spawnPerTick": 5}.')]
Name = Annotated[str, Field(description="Up to 40 characters, in any script. Never a path.")]


@TERRARIUM.reading
async def terrarium_status(caller: Caller) -> Reply:
    """The terrarium now: population, diets, sizes, totals, its state hash, its latest events, and its page."""
    client = await _client(caller)
    events = await client.send(queries.LatestEvents())
    laws = [law for law in await client.send(queries.Laws()) if not law["builtIn"]]
    own = {"laws": [{name: law[name] for name in ("name", "meaning", "parts")} for law in laws]} if laws else {}
    return await _status(client) | own | {"events": events, "page": f"{caller.origin}/"}


@TERRARIUM.reading
async def terrarium_picture(
    caller: Caller,
    x: Coordinate | None = None,
    y: Coordinate | None = None,
    zoom: Annotated[float, Field(ge=1, le=200)] = 1,
    pixels: Annotated[int, Field(ge=200, le=1600, description="Along its longer side.")] = 1000,
) -> Illustrated:
    """A picture of the terrarium, centred on (x, y). Close up, creatures are labelled with their ids."""
    scene = await (await _client(caller)).read(lambda world: Scene.of(world.sim))
    return Illustrated(*await run_in_threadpool(paint, scene, x, y, zoom, pixels))


@TERRARIUM.reading
async def terrarium_get_knobs(
    caller: Caller,
    search: Annotated[str, Field(description="Explain the knobs that mention this, such as `food` or `bite`.")] = "",
) -> Reply:
    """Every rule's present value; or, with `search`, also the bounds, unit and meaning of some."""
    client = await _client(caller)
    rules = dict(await client.read(lambda world: world.sim.rules))
    if not search:
        return {"knobs": rules}
    found = [
        knob
        for knob in await client.send(queries.Knobs())
        if search.lower() in f"{knob['name']} {knob['meaning']}".lower()
    ]
    if not found:
        raise InputError("No knob mentions that; leave `search` out to list them all.")
    told = ("usual", "low", "high", "unit", "meaning", "fixed")
    return {
        "knobs": {knob["name"]: {"value": rules[knob["name"]]} | {key: knob[key] for key in told} for knob in found}
    }


@TERRARIUM.changing
async def terrarium_set_knobs(caller: Caller, knobs: Settings) -> Reply:
    """Change the terrarium's rules. If any is refused, none changes."""
    client = await _client(caller)
    await client.send(SetRules(rules=knobs))
    return await client.read(
        lambda world: {"tick": world.tick, "knobs": {name: world.sim.rules[name] for name in knobs}}
    )


@TERRARIUM.changing
async def terrarium_new_world(
    caller: Caller,
    preset: PresetName | None = None,
    seed: int | None = None,
    scale: Annotated[float | None, Field(description="Sides this many times as long, up to 16.")] = None,
    knobs: Settings | None = None,
) -> Reply:
    """Replace the terrarium with a new one, paused at tick 0. In `wild`, the default, hunters evolve and last.
    The old world is kept, and the person can bring it back."""
    client = await _client(caller)
    await client.replace(NewWorld(preset=preset, seed=seed, scale=scale, rules=knobs or {}))
    return await _status(client)


@TERRARIUM.changing
async def terrarium_advance(caller: Caller, ticks: Ticks, sample_every: Every = None) -> Reply:
    """Run the terrarium as fast as it goes, and leave it paused. Returns samples and the final snapshot."""
    client, meter, parts = await _client(caller), Meter(caller, ticks, "tick"), _legs(ticks, sample_every)

    async def leg(ticks: int) -> Reply:
        await client.step(ticks, meter)
        return await client.read(Evolution.status)

    async with client.advancing():
        return await _sampled(parts, leg)


@TERRARIUM.reading
async def terrarium_preview(
    caller: Caller,
    ticks: Ticks,
    sample_every: Every = None,
    knobs: Settings | None = None,
    commands: Annotated[
        list[dict[str, Any]] | None,
        Field(max_length=100, description='Of terrarium_apply, such as [{"type": "cull", "guild": "hunters"}].'),
    ] = None,
) -> Reply:
    """Exactly what terrarium_advance would return from this tick, worked out on a copy.
    With `knobs` or `commands`, what it would return after those."""
    meter, parts = Meter(caller, ticks, "tick"), _legs(ticks, sample_every)
    edits = [SetRules(rules=knobs)] if knobs else []
    for each in commands or ():
        edits.append(command_of(each.get("type"), {key: each[key] for key in each if key != "type"}, _EDITS))
    timeline = await (await _client(caller)).read(lambda world: world.timeline.rehearsal())
    for edit in edits:
        await run_in_threadpool(timeline.edit, edit, SOURCE)

    async def leg(ticks: int) -> Reply:
        await meter.work(timeline.step, ticks, _BATCH // (timeline.sim.pop + 500) + 1)
        return await run_in_threadpool(snapshot, timeline.sim)

    return await _sampled(parts, leg)


@TERRARIUM.changing
async def terrarium_autorun(
    caller: Caller,
    enabled: bool,
    speed: Annotated[float | None, Field(ge=0.1, le=40, description="1 is 60 ticks a second.")] = None,
) -> Reply:
    """Let the terrarium run by itself, or pause it."""
    client = await _client(caller)
    await client.autorun(enabled, speed and speed * TICKS_A_SECOND)
    return await _counts(client) | {"paused": not enabled}


@TERRARIUM.changing
async def terrarium_sow(caller: Caller, command: Sow) -> Reply:
    """Scatter plants over a disc in the terrarium."""
    client = await _client(caller)
    await client.send(command)
    return {"sown": command.count} | await _counts(client)


@TERRARIUM.changing
async def terrarium_cull(caller: Caller, command: Cull) -> Reply:
    """Kill the creatures that meet every condition given: an id, a species, a guild, or a disc at x and y."""
    client = await _client(caller)
    return {"culled": await client.send(command)} | await _counts(client)


@TERRARIUM.changing
async def terrarium_release(
    caller: Caller,
    id: Annotated[Id | None, Field(description="Copy this living creature, brain and all.")] = None,
    creature: Annotated[
        dict[str, Any] | None, Field(description="Or a genome from terrarium_inspect_creature.")
    ] = None,
    genes: Annotated[
        dict[GeneName, float] | None,
        Field(description="Or founders with random brains and these genes, anywhere in the world."),
    ] = None,
    count: Annotated[int, Field(ge=1, le=1000)] = 10,
    x: Coordinate | None = None,
    y: Coordinate | None = None,
    radius: Radius = 60,
) -> Reply:
    """Add creatures to the terrarium. Copies land in a disc, by default in the middle."""
    if [id, creature, genes].count(None) != 2 or (genes is not None and (x, y) != (None, None)):
        raise InputError("Give exactly one of id, creature and genes; x and y go only with the first two.")
    client = await _client(caller)
    if genes is not None:
        await client.send(Found(count=count, genes=genes))
    else:
        if creature is None:
            assert id is not None
            creature = await client.send(queries.Genome(id=id)) | {"name": f"Creature {id}"}
        rules = await client.read(lambda world: world.sim.rules)
        x, y = rules["world.width"] / 2 if x is None else x, rules["world.height"] / 2 if y is None else y
        await client.send(Release(creature=creature, x=x, y=y, radius=radius, count=count))
    return {"released": count} | await _counts(client)


@TERRARIUM.changing
async def terrarium_save_checkpoint(caller: Caller, name: Name, overwrite: bool = False) -> Reply:
    """Keep the terrarium as it is now, under a name. Checkpoints outlast the server."""
    save, counts = await (await _client(caller)).read(lambda world: (world.dump(), _counted(world)))
    return {"saved": await run_in_threadpool(_checkpoints(caller).save, name, save, overwrite)} | counts


@TERRARIUM.changing
async def terrarium_load_checkpoint(caller: Caller, name: Name) -> Reply:
    """Put a checkpoint in the terrarium's place, paused. Its future is the same as before, bit for bit."""
    client = await _client(caller)
    build = await run_in_threadpool(lambda: client.runner.kind.opener(_checkpoints(caller).load(name)))
    await asyncio.wrap_future(client.runner.load(build, SOURCE, then=Pause()))
    return await _status(client)


@TERRARIUM.reading
async def terrarium_list_checkpoints(caller: Caller) -> Reply:
    """The terrarium's checkpoints, newest first."""
    return {"checkpoints": await run_in_threadpool(_checkpoints(caller).listing)}


@TERRARIUM.changing
async def terrarium_delete_checkpoint(caller: Caller, name: Name) -> Reply:
    """Delete a checkpoint for good."""
    return {"deleted": await run_in_threadpool(_checkpoints(caller).delete, name)}


async def _client(caller: Caller) -> WorldClient:
    return await WorldClient.of(caller, HOME)


def _checkpoints(caller: Caller) -> Checkpoints:
    assert caller.open_worlds
    return Checkpoints(caller.open_worlds.data)


async def _status(client: WorldClient) -> Reply:
    def look(world: Evolution) -> Reply:
        size = {side: world.sim.rules[f"world.{side}"] for side in ("width", "height")}
        return world.status() | size | client.runner.pulse()

    return await client.read(look)


def _counted(world: Evolution) -> Reply:
    status = world.status()
    return {name: status[name] for name in _SAMPLED}


async def _counts(client: WorldClient) -> Reply:
    return await client.read(_counted)


def _legs(ticks: int, every: int | None) -> list[int]:
    if every and every < (finest := -(-ticks // MOST_SAMPLES)):
        raise InputError(f"That makes over {MOST_SAMPLES} samples: the smallest sample_every that fits is {finest}.")
    return legs(ticks, every or -(-ticks // 10))


async def _sampled(parts: list[int], leg: Callable[[int], Awaitable[Reply]]) -> Reply:
    snapshots = [await leg(ticks) for ticks in parts]
    names = list(snapshots[-1])
    of_laws = names[names.index(LAST_BUILT_IN) + 1 :]
    return snapshots[-1] | {"samples": [{name: each[name] for name in (*_SAMPLED, *of_laws)} for each in snapshots]}
