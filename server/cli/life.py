"""`terrarium life`."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..common.errors import InputError, brief, writing
from .options import Json, say
from .outputs import RLE, check_output

life = typer.Typer(help="The Game of Life, without a page.", no_args_is_help=True)


@life.command()
def run(
    file: Annotated[Path, typer.Argument(help="RLE, .cells, Life 1.05 or Life 1.06, gzipped or not.")],
    generations: Annotated[int, typer.Option(min=0, max=10**12)],
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="Default: the file's own grid, or one that grows.")
    ] = None,
    edge: Annotated[Literal["wrap", "dead"] | None, typer.Option(help="Default: the file's own, or wrap.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the last generation as RLE.")] = None,
    as_json: Json = False,
) -> None:
    """Run a pattern from the middle of a board, under its own rule."""
    from ..habitats.life.board import run_unbounded
    from ..habitats.life.description import status
    from ..habitats.life.saving import board_for, read_pattern, to_pattern
    from ..saves import write_atomically

    sides = _sides(size) if size else None
    if out:
        check_output(out.expanduser(), RLE)
    try:
        with file.expanduser().open("rb") as stream:
            pattern = read_pattern(stream)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror or error}.") from error
    board = board_for(pattern, sides, edge)
    if pattern.grid and (size or edge) and not board.grid.is_named(pattern.grid):
        say(f"The file's rule asks for the grid {pattern.grid}; your --size or --edge takes its place.")
    bounded = bool(size or pattern.grid)
    if not bounded:
        board = run_unbounded(board, generations)
        if bounded := board.generation < generations:
            since = f"From generation {board.generation:,} the pattern reaches the edges of the largest board"
            say(f"{since} (edge {board.grid.edge}), so the result is not that of an endless plane.")
    board.leap(generations - board.generation)
    if out:
        with writing(out):
            write_atomically(out, lambda stream: stream.write(to_pattern(board, bounded).encode()))
    facts = status(board)
    line = "generation {generation}  population {population}  ({rule}, {width}x{height}, edge {edge})"
    print(json.dumps(facts) if as_json else line.format(**facts))


def _sides(size: str) -> tuple[int, int]:
    from ..habitats.life.rule import MAX_SIDE, MIN_SIDE

    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)
    if not match or not all(MIN_SIDE <= int(side) <= MAX_SIDE for side in match.groups()):
        raise InputError(
            f"--size takes WxH with sides from {MIN_SIDE} to {MAX_SIDE}, such as 160x100, not {brief(size)}."
        )
    return int(match[1]), int(match[2])
