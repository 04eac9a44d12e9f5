"""A bounded run, written to a folder of its own: events, frames for the page, a checkpoint and a summary."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ... import saves
from ...common.errors import InputError
from .frames import about, history, moment
from .life import Life
from .meadow import BANDS, SITES_MOVE_AT
from .saving import hash_of, status_of, to_save
from .terrain import PLACE

MAX_FRAMES = 10_000  # beside the first; a longer run has one every few ticks
CHECKPOINT, EVENTS, RECORDING, SUMMARY = "checkpoint.terrarium", "events.jsonl", "recording.json", "summary.json"


def observe(life: Life, ticks: int, out: Path | None) -> tuple[Path, dict[str, Any]]:
    """Returns the folder and the summary. It only ever writes into a new or empty folder."""
    start = {"startTick": life.meadow.tick, "startHash": hash_of(life)}
    folder = out.expanduser() if out else _unused(f"forager-{life.label}-from-{life.meadow.tick}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty, and a run never overwrites anything; choose another --out.")
        events, frames = _watch(life, ticks)
        recording = {"magic": "terrarium-recording", "format": 1, "about": about(life)}
        summary = status_of(life) | start | {"events": len(events), "frames": len(frames)}
        saves.write(to_save(life), folder / CHECKPOINT)
        _write(folder / EVENTS, events)
        _write(folder / RECORDING, [recording | {"history": history(life), "frames": frames}])
        _write(folder / SUMMARY, [summary])  # last, so that it marks a whole run
    except FileExistsError:
        raise InputError(f"Cannot write to {folder}: it is a file, not a folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    return folder, summary


def _unused(name: str) -> Path:
    names = (Path(f"{name}-{number}" if number > 1 else name) for number in itertools.count(1))
    return next(path for path in names if not path.exists())


def _watch(life: Life, ticks: int) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    meadow, every = life.meadow, -(-ticks // MAX_FRAMES)
    events: list[dict[str, Any]] = []
    frames = [moment(life)]
    for done in range(1, ticks + 1):
        if not meadow.alive:
            break
        eaten, band, ripe_at = meadow.eaten, life.context.band, list(meadow.ripe_at)
        sites = meadow.sites
        life.step()
        regrown = [site for site, tick in zip(sites, ripe_at, strict=True) if tick == meadow.tick]
        events += ({"tick": meadow.tick} | event for event in _happenings(life, regrown, eaten, band))
        if done % every == 0 or done == ticks or not meadow.alive:
            frames.append(moment(life))
    return events, frames


def _happenings(life: Life, regrown: list[int], eaten: int, band: int) -> Iterator[dict[str, Any]]:
    """In the tick just run. `eaten` and `band` are as they were before it."""
    meadow = life.meadow
    for site in regrown:
        yield {"event": "regrew", "place": PLACE[site]}
    if meadow.eaten > eaten:
        yield {"event": "ate", "place": PLACE[meadow.cell], "energy": meadow.energy}
    if life.context.band != band:
        yield {"event": "felt", "band": BANDS[life.context.band], "energy": meadow.energy}
    if meadow.tick == SITES_MOVE_AT:
        yield {"event": "sitesMoved", "sites": [PLACE[site] for site in meadow.sites]}
    if not meadow.alive:
        yield {"event": "starved", "place": PLACE[meadow.cell]}


def _write(path: Path, lines: list[dict[str, Any]]) -> None:
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    saves.write_atomically(path, lambda file: file.write(text.encode()))
