"""The `terrarium` command."""

import io
import os
import sys

import typer

from ..common.errors import InputError
from ..common.startup import spare_the_collector
from .agent import agent
from .bench import bench
from .classroom import classroom
from .experiments import experiments
from .forager import forager
from .game import game
from .knobs import knobs
from .laws import laws
from .lessons import lessons
from .life import life
from .mcp import mcp
from .pen import pen
from .run import run
from .serve import serve
from .sweep import sweep
from .worlds import worlds

app = typer.Typer(
    help="A live terrarium of evolving creatures. With no command, it serves.",
    add_completion=False,
    rich_markup_mode=None,  # the boxed help shows a flag as if it took a value
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (serve, worlds, lessons, run, knobs, laws, sweep, experiments, bench, mcp, agent):
    app.command()(_command)
app.command("class")(classroom)
for _name, _group in {"game": game, "life": life, "forager": forager, "pen": pen}.items():
    app.add_typer(_group, name=_name)


def main() -> None:
    spare_the_collector()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr is: a pipe on Windows has no "√"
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
