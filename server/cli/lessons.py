"""`terrarium lessons`."""

import json
import math
import shutil
from pathlib import Path
from typing import Annotated

import typer

from ..common.errors import InputError
from ..common.names import cleaned_name
from .options import Json, parse_seeds, say

_Name = Annotated[str | None, typer.Option(metavar="NAME", help="Copy a lesson to where you can edit it.")]
_Checked = Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Count how often it shows its effect.")]


def lessons(
    copy: _Name = None,
    check: _Checked = None,
    seeds: Annotated[str, typer.Option(help="For --check.")] = "1-20",
    as_json: Json = False,
) -> None:
    """List the lessons, copy one to edit, or check that one works."""
    from ..lessons.shelf import listing
    from ..saves.store import data_folder

    if copy is not None:
        _copy(data_folder(), copy)
    elif check is not None:
        _check(data_folder(), check, parse_seeds(seeds), as_json)
    elif as_json:
        print(json.dumps({"lessons": listing(data_folder())}))
    else:
        for lesson in listing(data_folder()):
            print(f"{cleaned_name(lesson['name']):<15} {cleaned_name(lesson.get('error') or lesson['title'])}")
            if "aloneOnly" in lesson:
                print(f"{'':<15} It can only be done alone. {lesson['aloneOnly']}")
        print(f"Your own go in {data_folder() / 'lessons'}")


def _copy(data: Path, name: str) -> None:
    from ..lessons.shelf import lesson_file

    source, target = lesson_file(data, name), data / "lessons" / f"my-{name}.toml"
    if target.exists():
        raise InputError(f"{target} is there already; edit it, or rename it to make another copy.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    print(target)


def _check(data: Path, name: str, seeds: list[int], as_json: bool) -> None:
    from ..lessons.effect import is_shown, outcomes
    from ..lessons.lesson import read_lesson
    from ..lessons.shelf import lesson_named

    lesson = read_lesson(Path(name).expanduser()) if Path(name).suffix else lesson_named(data, name)
    runs = []
    for seed in seeds:
        found = outcomes(lesson, seed)
        known = {group: None if math.isnan(value) else value for group, value in found.items()}
        runs.append({"seed": seed, "outcomes": known, "shown": is_shown(lesson, found)})
        say(f"Seed {seed}: " + ", ".join(f"{group} {value:.3g}" for group, value in found.items()))
    shown = sum(bool(run["shown"]) for run in runs)
    if as_json:
        print(json.dumps({"measure": lesson.look.measure, "shown": shown, "runs": runs}))
    elif lesson.effect:
        print(f"“{cleaned_name(lesson.title)}” showed its effect on {shown} of {len(seeds)} seeds.")
    else:
        print("It has no [effect] to count.")
