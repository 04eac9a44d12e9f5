"""The `terrarium` command."""

import os
import sys

import typer

from ..errors import InputError
from .bench import bench
from .game import game
from .knobs import knobs
from .run import run
from .serve import serve
from .sweep import sweep

app = typer.Typer(
    help="A live terrarium of evolving creatures. With no command, it serves.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (serve, run, knobs, sweep, bench):
    app.command()(_command)
app.add_typer(game, name="game")


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="terrarium")
    except InputError as error:
        print(f"terrarium: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
