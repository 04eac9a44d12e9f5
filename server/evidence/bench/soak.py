"""A million ticks in a live server, with viewers coming and going and commands at random."""

import random
import time
from typing import Any

import psutil

from ..live import Viewer, serving
from .trial import Figures, Trial

_SPANS = 10


def measure(trial: Trial) -> Figures:
    span, chance = (3000 if trial.quick else 1_000_000) // _SPANS, random.Random(trial.seed)
    memory, commands = [], 0
    costs: list[float] = []
    with serving(trial.folder / "soak", "--preset", "wild", "--seed", trial.seed) as server:
        process, tick = psutil.Process(server.ready().process.pid), 0
        for number in range(1, _SPANS + 1):
            work, seconds, sizes = 0, 0.0, [process.memory_info().rss]
            while tick < number * span:
                with server.viewer() as viewer, server.viewer():  # the second never reads
                    viewer.command("speed", speed="max")
                    for _ in range(chance.randrange(1, 8)):
                        _meddle(viewer, chance)
                        commands += 1
                    viewer.command("rewind")  # back to the present
                    tick, started = server.status()["tick"], time.perf_counter()
                    while time.perf_counter() - started < trial.seconds / 6:
                        now, pop, *_, earliest, _ = viewer.until(bool)["counts"]
                        tick, work = max(tick, now), work + max(now - tick, 0) * pop
                    seconds += time.perf_counter() - started
                sizes.append(process.memory_info().rss)
            memory.append(max(sizes) / 1e6)
            costs.append(1e9 * seconds / work if work else costs[-1])
    yield "soak: the timeline reaches back", "ticks", tick - earliest
    yield "soak: commands", "count", commands
    for number in (2, 4, 6, 8, _SPANS):
        yield f"soak: most memory, up to tick {number * span:,}", "MB", max(memory[number - 2 : number])
    for number in (2, 4, 6, 8, _SPANS):
        yield f"soak: time, up to tick {number * span:,}", "ns/creature-tick", sum(costs[number - 2 : number]) / 2


def _meddle(viewer: Viewer, chance: random.Random) -> None:
    """Many are refused, as when a creature has just died; none may fail."""
    frame = viewer.until(lambda frame: "ids" in frame)
    someone = int.from_bytes(frame["ids"][-4:], "little")
    place: dict[str, Any] = {"x": chance.uniform(0, 2560), "y": chance.uniform(0, 1600)}
    name, details = chance.choice(
        [
            ("set", {"rules": {"food.spawnPerTick": chance.uniform(6, 8)}}),
            ("set", {"rules": {"mutation.weightRate": chance.uniform(0.05, 0.2)}}),
            *((name, place) for name in ("sow", "clear", "cull")),
            ("move", place | {"id": someone}),
            *((name, {"id": someone}) for name in ("clone", "family", "reflexes")),
            *((name, {}) for name in ("species", "causes", "knobs")),
            ("export", {"what": chance.choice(["history", "tree"])}),
            ("rewind", {"tick": max(frame["counts"][0] - chance.randrange(500), 0)}),
        ]
    )
    viewer.tell("select", id=someone)
    if "internal" in (error := viewer.command(name, **details).get("error", "")):
        raise RuntimeError(error)
