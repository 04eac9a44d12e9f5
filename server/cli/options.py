"""The options that commands share."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError, brief
from ..sim.presets import DEFAULT_PRESET, PRESETS

if TYPE_CHECKING:
    from ..sim.archive import Parts
    from ..sim.custom.law import Law

_MOST_SEEDS = 100_000

Preset = Annotated[
    str | None, typer.Option(help=f"{', '.join(PRESETS)}. Default: {DEFAULT_PRESET}.", show_default=False)
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same world. Default: a fresh one.")]
Scale = Annotated[float | None, typer.Option(help="Sides this many times as long, up to 16; counts grow with area.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KNOB=VALUE", help="See `terrarium knobs`.")]
Load = Annotated[Path | None, typer.Option(metavar="FILE", help="Go on from a saved world.")]
LawFiles = Annotated[
    list[Path] | None,
    typer.Option("--law", metavar="FILE", help="Run the laws of this Python file too. Repeat it for more."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def parse_settings(settings: list[str] | None) -> dict[str, float]:
    changes = {}
    for setting in settings or []:
        name, _, value = setting.partition("=")
        try:
            changes[name.strip()] = float(value)
        except ValueError:
            raise InputError(f"--set takes KNOB=NUMBER, such as food.spawnPerTick=5, not {brief(setting)}.") from None
    return changes


def parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,16})\s*(?:[-–]\s*(\d{1,16})\s*)?", part)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise InputError(
                f"--seeds takes whole numbers and rising ranges, such as 1-10 or 1,4,9, not {brief(text)}."
            )
        first, last = int(span[1]), int(span[2] or span[1])
        if len(seeds) + last - first >= _MOST_SEEDS:
            raise InputError(f"The limit is {_MOST_SEEDS:,} runs, and these seeds alone are more.")
        seeds += range(first, last + 1)
    return seeds


def laws_in(files: list[Path] | None) -> list["Law"]:
    if not files:
        return []
    from ..sim.custom.loading import load_laws

    return load_laws(*files)


def loaded(
    path: Path, preset: str | None, seed: int | None, scale: float | None, laws: Sequence["Law"] = ()
) -> "Parts":
    from .. import saves
    from ..saves.worldfile import from_save

    if (preset, seed, scale) != (None, None, None):
        raise InputError("--load brings its own world, so it cannot go with --preset, --seed or --scale.")
    return from_save(saves.read(path), say, laws)
